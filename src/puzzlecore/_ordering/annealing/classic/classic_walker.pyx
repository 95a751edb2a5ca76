"""Anneal by the method published with the puzzle: four moves, and a matrix of loss bitsets.

loss[a][b] holds the chains that are lost when a stands before b. Each item caches the chains that
it loses with the items before it, and each place the union of those so far, so a move recomputes
only what it changed. Bitsets are cut into stripes that fit in registers. Chains with rare items
stand together, so that most stripes lack those items and skip their rows.
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from puzzlecore._simd.vectors.bitsets cimport (
    BLOCK_BYTES, Bits, bits_load, bits_or, bits_splat, bits_store, word_counts, words_add,
    words_sum,
)
from puzzlecore._simd.bits cimport lowest_bit
from puzzlecore._simd.cache cimport line_aligned
from puzzlecore._ordering.annealing.walks.walk cimport (
    ORDER_BYTES, Walk, ChainWalker, below, move_item, obeys, odds, uniform,
)

import numpy as np

cdef enum:
    # A longer stripe spreads the cost of its loops; a shorter one lacks more items.
    STRIPE_BYTES = 256
    STRIPE_BLOCKS = STRIPE_BYTES / BLOCK_BYTES
    STRIPE_WORDS = STRIPE_BYTES / 8
    STRIPE_CHAINS = 8 * STRIPE_BYTES

cdef struct LossRow:
    uint64_t words[STRIPE_WORDS]

cdef struct Union:
    Bits blocks[STRIPE_BLOCKS]

cdef struct Stripe:
    LossRow* loss  # size x size rows.
    uint8_t has[ORDER_BYTES]
    LossRow heavy  # The chains that do not weigh 1, which a count of bits gets wrong,
    int64_t surplus[STRIPE_CHAINS]  # by this much.

cdef struct LossBits:
    const Stripe* stripes
    size_t stripe_count
    int64_t total_weight

cdef LossRow NO_CHAINS


cdef inline void clear(Union* lost) noexcept nogil:
    cdef int block
    for block in range(STRIPE_BLOCKS):
        lost.blocks[block] = bits_splat(0)


cdef inline void unite(Union* lost, const LossRow* row) noexcept nogil:
    cdef int block
    for block in range(STRIPE_BLOCKS):
        lost.blocks[block] = bits_or(lost.blocks[block], bits_load(<const Bits*>row + block))


cdef inline void store(LossRow* row, const Union* lost) noexcept nogil:
    cdef int block
    for block in range(STRIPE_BLOCKS):
        bits_store(<Bits*>row + block, lost.blocks[block])


cdef inline int64_t added_loss(
    const Stripe* stripe, const LossRow* old, const LossRow* new
) noexcept nogil:
    cdef Bits now = bits_splat(0), was = now
    cdef int at, bit
    cdef uint64_t changed
    cdef int64_t loss
    for at in range(STRIPE_BLOCKS):
        now = words_add(now, word_counts(bits_load(<const Bits*>new + at)))
        was = words_add(was, word_counts(bits_load(<const Bits*>old + at)))
    loss = <int64_t>words_sum(now) - <int64_t>words_sum(was)
    for at in range(STRIPE_WORDS):
        changed = (old.words[at] ^ new.words[at]) & stripe.heavy.words[at]
        while changed:
            bit = lowest_bit(changed)
            loss += stripe.surplus[64 * at + bit] * (<int64_t>(new.words[at] >> bit & 1) * 2 - 1)
            changed &= changed - 1
    return loss


cdef inline int present(
    const Stripe* stripe, const uint8_t* order, int start, int stop, uint8_t* items, int count
) noexcept nogil:
    """Append the items in a range of places that the stripe has."""
    cdef int place
    for place in range(start, stop):
        items[count] = order[place]
        count += stripe.has[order[place]]
    return count


cdef int64_t try_stripe(
    const Stripe* stripe, const LossRow* cache, const uint8_t* order, int size, int left, int right
) noexcept nogil:
    """What an order loses beyond the cached one, from which it differs in left..right alone."""
    cdef uint8_t items[ORDER_BYTES]
    cdef int first = present(stripe, order, 0, left, items, 0)
    cdef int last = present(stripe, order, left, right + 1, items, first)
    cdef int at, earlier
    cdef Union lost
    cdef LossRow new
    if last - first < 2:
        return 0
    clear(&lost)
    if left:
        unite(&lost, &cache[size + left - 1])
    for at in range(first, last):
        for earlier in range(at):
            unite(&lost, &stripe.loss[items[at] * size + items[earlier]])
    for at in range(present(stripe, order, right + 1, size, items, 0)):
        unite(&lost, &cache[items[at]])
    store(&new, &lost)
    return added_loss(stripe, &cache[2 * size - 1], &new)


cdef void update_stripe(
    const Stripe* stripe, LossRow* cache, const uint8_t* order, int size, int left, int right
) noexcept nogil:
    cdef uint8_t items[ORDER_BYTES]
    cdef int place, earlier, count = present(stripe, order, 0, left, items, 0)
    cdef Union lost
    for place in range(left, right + 1):
        if stripe.has[order[place]]:
            clear(&lost)
            for earlier in range(count):
                unite(&lost, &stripe.loss[order[place] * size + items[earlier]])
            store(&cache[order[place]], &lost)
            items[count], count = order[place], count + 1
    clear(&lost)
    if left:
        unite(&lost, &cache[size + left - 1])
    for place in range(left, size):
        if stripe.has[order[place]]:
            unite(&lost, &cache[order[place]])
        store(&cache[size + place], &lost)


cdef inline LossRow* cache_of(const Walk* walk, size_t stripe) noexcept nogil:
    """`size` rows by item, then `size` running unions by place."""
    return <LossRow*>walk.scratch + 2 * walk.size * stripe


cdef void update(LossBits* matrix, const Walk* walk, int left, int right) noexcept nogil:
    cdef size_t at
    for at in range(matrix.stripe_count):
        update_stripe(&matrix.stripes[at], cache_of(walk, at), walk.order, walk.size, left, right)


cdef int64_t score_afresh(LossBits* matrix, const Walk* walk) noexcept nogil:
    cdef int64_t score = matrix.total_weight
    cdef const LossRow* lost
    cdef size_t at
    update(matrix, walk, 0, walk.size - 1)
    for at in range(matrix.stripe_count):
        lost = cache_of(walk, at) + 2 * walk.size - 1
        score -= added_loss(&matrix.stripes[at], &NO_CHAINS, lost)
    return score


cdef void random_move(Walk* walk, uint8_t* order, int left, int right) noexcept nogil:
    cdef int place, other, move = below(walk, 4)
    if move == 0:
        move_item(order, left, right)
    elif move == 1:
        move_item(order, right, left)
    elif move == 2:
        order[left], order[right] = order[right], order[left]
    else:
        for place in range(right, left, -1):
            other = left + below(walk, place - left + 1)
            order[place], order[other] = order[other], order[place]


cdef void try_move(LossBits* matrix, Walk* walk, double temperature) noexcept nogil:
    if walk.size < 2:
        return
    cdef uint8_t moved[ORDER_BYTES]
    cdef int one = below(walk, walk.size), other = below(walk, walk.size - 1)
    other += other >= one
    cdef int left = min(one, other), right = max(one, other)
    cdef int64_t loss = 0
    cdef size_t at
    memcpy(moved, walk.order, walk.size)
    random_move(walk, moved, left, right)
    if not obeys(walk, moved, left, right):
        return
    # Most moves are refused, so the caches are rewritten only after one is accepted.
    for at in range(matrix.stripe_count):
        loss += try_stripe(&matrix.stripes[at], cache_of(walk, at), moved, walk.size, left, right)
    if loss <= 0 or uniform(walk) < odds(loss, temperature):
        memcpy(walk.order, moved, walk.size)
        walk.score -= loss
        update(matrix, walk, left, right)


cdef void add_chain(
    Stripe* stripe, int size, int bit, const uint8_t* chain, int64_t length, int64_t weight
) noexcept nogil:
    cdef uint64_t mask = <uint64_t>1 << bit % 64
    cdef int64_t early, late
    stripe.surplus[bit] = weight - 1
    if weight != 1:
        stripe.heavy.words[bit // 64] |= mask
    for late in range(length):
        stripe.has[chain[late]] = True
        for early in range(late):
            # The row is the item that stands later in the order, since a cache unites a row.
            stripe.loss[chain[early] * size + chain[late]].words[bit // 64] |= mask


@cython.final
cdef class ClassicWalker(ChainWalker):
    cdef LossBits matrix
    cdef Stripe* stripes
    cdef void* rows
    cdef size_t added

    def __init__(self, chains):
        """The matrix is empty until `add_chains` has had every chain."""
        cdef size_t at, count = (len(chains) + STRIPE_CHAINS - 1) // STRIPE_CHAINS
        ChainWalker.__init__(self, chains)
        self.stripes = <Stripe*>calloc(count, sizeof(Stripe))
        self.rows = calloc(count * self.size * self.size + 1, sizeof(LossRow))
        if not self.stripes or not self.rows:
            raise MemoryError("no memory for the loss matrix")
        self.matrix.stripes, self.matrix.stripe_count = self.stripes, count
        self.scratch_bytes = 2 * self.size * count * sizeof(LossRow)
        for at in range(count):
            self.stripes[at].loss = <LossRow*>line_aligned(self.rows) + at * self.size * self.size

    def item_sets(self):
        """A column for each chain, with a bit for each of its items."""
        sets = np.zeros((ORDER_BYTES // 64, self.weights.shape[0]), np.uint64)
        cdef uint64_t[:, ::1] bits = sets
        cdef Py_ssize_t chain, at
        with nogil:
            for chain in range(self.weights.shape[0]):
                for at in range(self.starts[chain], self.starts[chain + 1]):
                    bits[self.codes[at] // 64, chain] |= <uint64_t>1 << self.codes[at] % 64
        return sets

    def add_chains(self, const int64_t[::1] ranked):
        """These chains get the next bits."""
        cdef Py_ssize_t at
        cdef int64_t chain
        with nogil:
            for at in range(ranked.shape[0]):
                chain = ranked[at]
                self.matrix.total_weight += self.weights[chain]
                add_chain(
                    &self.stripes[self.added // STRIPE_CHAINS], self.size,
                    self.added % STRIPE_CHAINS, &self.codes[self.starts[chain]],
                    self.starts[chain + 1] - self.starts[chain], self.weights[chain],
                )
                self.added += 1

    def __dealloc__(self):
        free(self.stripes)
        free(self.rows)

    cdef int64_t begin(self, Walk* walk) noexcept nogil:
        return score_afresh(&self.matrix, walk)

    cdef void take_step(self, Walk* walk, double temperature) noexcept nogil:
        try_move(&self.matrix, walk, temperature)
