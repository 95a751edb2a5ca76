"""Anneal by lifting one letter out and scoring every place for it at once.

A word with the letter survives if the rest of its chain is in order and the letter lands between
its two neighbours. The rests are stored in tiles, a vector's width abreast, so that a byte look-up
turns letters into ranks and a subtraction finds those that go back. _tiles.py plans the tiles.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free

from puzzlecore._simd.bitsets cimport (
    BLOCK_BYTES, Bits, bits_but, bits_load, bits_or, bits_splat, bits_up, words_add, words_sum,
)
from puzzlecore._simd.bytes cimport (
    TABLE_BYTES, byte_sums, bytes_sub, look_up, prepare_table, sign_bits, spread_signs,
)
from puzzlecore._simd.bits cimport low_bits, lowest_bit
from puzzlecore._simd.cache cimport CACHE_LINE, line_aligned, prefetch

include "walk.pxi"

cdef enum:
    FIRST = 126  # Stand-ins for the neighbours of a letter that starts or ends its chain.
    LAST = 127
    TILES_AT_ONCE = 256  # Sifted before any is scored, which spares a branch for each.
    LOOK_AHEAD = 6  # Tiles between asking for their lines and using them.
    LINES_AHEAD = 4  # Of each tile.

TILE_WIDTH = BLOCK_BYTES
ENDS = (FIRST, LAST)

# A tile's rows hold a byte for each chain: `length` rows of letters, padded with the last one,
# then `digits` rows of weights in base 256. A mixed tile adds a row for each neighbour.
cdef struct Tile:
    uint32_t first_row
    uint8_t length
    uint8_t digits
    uint8_t before  # The neighbours that all its chains share, unless it is mixed.
    uint8_t after

# The tiles of one letter, the mixed ones last.
cdef struct Shelf:
    Tile* tiles
    size_t shared
    size_t count
    uint8_t* rows
    void* block

cdef struct Method:
    int size
    Shelf shelves[MAX_LETTERS + 1]  # The one after the letters' has whole chains.

cdef struct Ranks:
    uint8_t of[TABLE_BYTES]
    uint8_t table[TABLE_BYTES]


cdef inline uint8_t* rows_of(const Shelf* shelf, const Tile* tile) noexcept nogil:
    return shelf.rows + <size_t>tile.first_row * BLOCK_BYTES


cdef inline Bits going_back(
    const uint8_t* rows, size_t length, const uint8_t* table, int parts
) noexcept nogil:
    """A set sign for each chain that is out of order."""
    cdef Bits ranks, previous = look_up(table, parts, rows), lost = bits_splat(0)
    cdef size_t row
    for row in range(1, length):
        ranks = look_up(table, parts, rows + row * BLOCK_BYTES)
        lost, previous = bits_or(lost, bytes_sub(ranks, previous)), ranks
    return lost


cdef inline int64_t kept_weight(Bits lost, const uint8_t* weights, size_t digits) noexcept nogil:
    lost = spread_signs(lost)
    cdef Bits sums = byte_sums(bits_but(bits_load(weights), lost))
    cdef size_t digit
    for digit in range(1, digits):
        sums = words_add(
            bits_up(sums, 8), byte_sums(bits_but(bits_load(weights + digit * BLOCK_BYTES), lost))
        )
    return <int64_t>words_sum(sums)


cdef inline void score_shared(
    const Shelf* shelf, const Ranks* ranks, int parts, int64_t* changes
) noexcept nogil:
    cdef const Tile* sifted[TILES_AT_ONCE + LOOK_AHEAD]
    cdef const Tile* tile
    cdef const uint8_t* rows
    cdef size_t at, count, start = 0
    cdef int line
    cdef bint in_order
    cdef int64_t weight
    while start < shelf.shared:
        count = 0
        for at in range(start, min(start + TILES_AT_ONCE, shelf.shared)):
            tile = &shelf.tiles[at]
            in_order = ranks.of[tile.before] < ranks.of[tile.after]
            sifted[count], count = tile, count + in_order
        for at in range(<size_t>LOOK_AHEAD):
            sifted[count + at] = &shelf.tiles[start]
        for at in range(count):
            for line in range(LINES_AHEAD):
                prefetch(rows_of(shelf, sifted[at + LOOK_AHEAD]) + line * CACHE_LINE)
            tile = sifted[at]
            rows = rows_of(shelf, tile)
            weight = kept_weight(
                going_back(rows, tile.length, ranks.table, parts),
                rows + tile.length * BLOCK_BYTES,
                tile.digits,
            )
            changes[ranks.of[tile.before]] += weight
            changes[ranks.of[tile.after]] -= weight
        start += TILES_AT_ONCE


cdef inline void score_mixed(
    const Shelf* shelf, const Ranks* ranks, int parts, int64_t* changes
) noexcept nogil:
    cdef const Tile* tile
    cdef const uint8_t* lane
    cdef const uint8_t* rows
    cdef size_t at, digit
    cdef uint64_t kept
    cdef int64_t weight
    for at in range(shelf.shared, shelf.count):
        tile = &shelf.tiles[at]
        rows = rows_of(shelf, tile)
        kept = sign_bits(going_back(rows, tile.length, ranks.table, parts)) ^ low_bits(BLOCK_BYTES)
        while kept:
            lane, weight = rows + tile.length * BLOCK_BYTES + lowest_bit(kept), 0
            for digit in range(tile.digits):
                weight = weight << 8 | lane[digit * BLOCK_BYTES]
            changes[ranks.of[lane[tile.digits * BLOCK_BYTES]]] += weight
            changes[ranks.of[lane[(tile.digits + 1) * BLOCK_BYTES]]] -= weight
            kept &= kept - 1


cdef inline void score_shelf(
    const Shelf* shelf, Ranks* ranks, int parts, int64_t* changes
) noexcept nogil:
    memcpy(ranks.table, ranks.of, TABLE_BYTES)
    prepare_table(ranks.table, parts)
    score_shared(shelf, ranks, parts, changes)
    score_mixed(shelf, ranks, parts, changes)


cdef void score_places(
    const Method* method, const uint8_t* order, int letter, int64_t* scores
) noexcept nogil:
    """For each place, the weight of the words with the letter that are kept if it moves there."""
    cdef Ranks ranks
    cdef const Shelf* shelf = &method.shelves[letter]
    cdef int place, rank = 1
    for place in range(TABLE_BYTES):
        ranks.of[place] = 0
    for place in range(method.size):
        ranks.of[order[place]] = <uint8_t>rank
        rank += order[place] != letter
        scores[place] = 0
    ranks.of[LAST] = <uint8_t>method.size
    scores[method.size] = 0
    # Each size of table gets a loop of its own.
    if method.size <= 32:
        score_shelf(shelf, &ranks, 2, scores)
    elif method.size <= 48:
        score_shelf(shelf, &ranks, 3, scores)
    elif method.size <= 64:
        score_shelf(shelf, &ranks, 4, scores)
    else:
        score_shelf(shelf, &ranks, 8, scores)
    for place in range(1, method.size):
        scores[place] += scores[place - 1]


cdef int64_t begin(Method* method, const Walk* walk) noexcept nogil:
    cdef int64_t scores[MAX_LETTERS + 1]
    score_places(method, walk.order, method.size, scores)
    return scores[0]


cdef void take_step(Method* method, Walk* walk, double temperature) noexcept nogil:
    cdef int64_t scores[MAX_LETTERS + 1]
    cdef double shares[MAX_LETTERS]
    cdef int place, source = 0, drawn = 0, letter = <int>(walk.step % walk.size)
    cdef int64_t most = 0
    cdef double total = 0
    score_places(method, walk.order, letter, scores)
    for place in range(walk.size):
        most = max(most, scores[place])
        source += place * (walk.order[place] == letter)
    for place in range(walk.size):
        total += odds(most - scores[place], temperature)
        shares[place] = total
    total *= uniform(walk)
    for place in range(walk.size - 1):
        drawn += shares[place] <= total
    move_letter(walk.order, source, drawn)
    walk.score += scores[drawn] - scores[source]


cdef void fill_lane(
    Tile* tile, uint8_t* lane, bint mixed, const uint8_t* chain, int length, int letter,
    int64_t weight,
) noexcept nogil:
    cdef int at, row = 0
    cdef uint8_t before = FIRST, after = LAST
    for at in range(length):
        if chain[at] != letter:
            lane[row * BLOCK_BYTES] = chain[at]
            row += 1
        else:
            before = chain[at - 1] if at else FIRST
            after = chain[at + 1] if at + 1 < length else LAST
    for row in range(max(row, 1), tile.length):
        lane[row * BLOCK_BYTES] = lane[(row - 1) * BLOCK_BYTES]
    lane += tile.length * BLOCK_BYTES
    for row in range(tile.digits):
        lane[row * BLOCK_BYTES] = <uint8_t>(weight >> 8 * (tile.digits - 1 - row))
    if mixed:
        lane[tile.digits * BLOCK_BYTES], lane[(tile.digits + 1) * BLOCK_BYTES] = before, after
    tile.before, tile.after = before, after


cdef int lay_out(
    Shelf* shelf, const uint8_t[::1] lengths, const uint8_t[::1] digits, size_t shared
) except -1:
    cdef size_t at, rows = 0, count = lengths.shape[0]
    shelf.tiles = <Tile*>calloc(count + 1, sizeof(Tile))
    if shelf.tiles:
        for at in range(count):
            shelf.tiles[at] = Tile(<uint32_t>rows, lengths[at], digits[at], FIRST, LAST)
            rows += lengths[at] + digits[at] + 2 * (at >= shared)
        if rows == <uint32_t>rows:
            shelf.block = calloc(rows * BLOCK_BYTES + (LINES_AHEAD + 1) * CACHE_LINE, 1)
    if not shelf.block:
        raise MemoryError("no memory for the annealer's tables")
    shelf.rows, shelf.shared, shelf.count = <uint8_t*>line_aligned(shelf.block), shared, count
    return 0


@cython.final
cdef class Annealer(Walker):
    cdef Method method

    def __init__(self, chains, plans):
        """`plans` has the tiles of each letter, and then those of the whole chains."""
        Walker.__init__(self, chains)
        self.method.size = self.size
        for letter, plan in zip(range(self.size + 1), plans, strict=True):
            lay_out(&self.method.shelves[letter], plan.lengths, plan.digits, plan.shared)
            self.fill(letter, plan.members)

    cdef int fill(self, int letter, const int32_t[:, ::1] members) except -1:
        cdef Shelf* shelf = &self.method.shelves[letter]
        cdef size_t at, lane
        cdef int32_t chain
        with nogil:
            for at in range(shelf.count):
                for lane in range(<size_t>BLOCK_BYTES):
                    chain = members[at, lane]
                    if chain >= 0:
                        fill_lane(
                            &shelf.tiles[at], rows_of(shelf, &shelf.tiles[at]) + lane,
                            at >= shelf.shared, &self.codes[self.starts[chain]],
                            <int>(self.starts[chain + 1] - self.starts[chain]), letter,
                            self.weights[chain],
                        )
        return 0

    def __dealloc__(self):
        cdef int letter
        for letter in range(MAX_LETTERS + 1):
            free(self.method.shelves[letter].tiles)
            free(self.method.shelves[letter].block)

    def place_scores(self, bytes order, size_t source):
        """What the words with the letter at `source` score, for each place that it may move to."""
        cdef int64_t scores[MAX_LETTERS + 1]
        cdef uint8_t letters[MAX_LETTERS]
        load_order(letters, order, self.size)
        score_places(&self.method, letters, letters[source % self.size], scores)
        return [scores[place] for place in range(self.size)]

    def advance(self, state, schedule, int64_t until, bytearray stop):
        return self.walk(&self.method, state, schedule, until, stop)
