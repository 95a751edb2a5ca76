"""Anneal by lifting one item out and scoring every place for it at once.

A chain with the item survives if the rest of its chain is in order and the item lands between
its two neighbours. The rests are stored in tiles, a vector's width abreast, so that a byte look-up
turns items into ranks and a subtraction finds those that go back. The same test on the tiles'
witnesses first rules most tiles out unread. tiles.pxd has the layout.
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memchr, memcpy, memset

from puzzlecore._simd.bits cimport low_bits, lowest_bit
from puzzlecore._simd.vectors.bitsets cimport (
    BLOCK_BYTES, Bits, bits_and, bits_but, bits_load, bits_or, bits_splat, bits_up,
    words_add, words_sum,
)
from puzzlecore._simd.vectors.bytes cimport (
    TABLE_BYTES, byte_sums, bytes_sub, look_up, prepare_table, sign_bits, spread_signs,
)
from puzzlecore._simd.cache cimport CACHE_LINE, prefetch
from puzzlecore._ordering.annealing.reinsert.tiles cimport (
    FIRST, LAST, WEIGHT_ROWS, WITNESS_ROWS, Shelf, Tile, Tiles,
)
from puzzlecore._ordering.annealing.walks.walk cimport (
    ORDER_BYTES, ChainWalker, Places, Walk, below, load_order, move_item, odds, open_places,
    uniform,
)

cdef enum:
    TILES_AT_ONCE = 512  # Sifted before any is scored, so that their rows can be fetched ahead.
    LOOK_AHEAD = 4  # Tiles between asking for their lines and using them.
    LINES_AHEAD = 5  # Of each tile.
    ROWS_A_LOOK = 8  # Of a long tile, between looks at whether all its chains are lost.
    HOPELESS = 6  # Temperatures below the best place: its odds are then one in 400.
    LIFTED = 0x80  # The rank of the lifted item: a sign, which no other rank has.

TILE_WIDTH = BLOCK_BYTES

cdef struct Ranks:
    uint8_t of[TABLE_BYTES]
    uint8_t table[TABLE_BYTES]  # The same, as `look_up` wants them.
    int lifted  # The item, or else the number of items.
    int size


cdef inline const uint8_t* rows_of(const Tiles* shelf, const Tile* tile) noexcept nogil:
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


cdef inline uint64_t in_order(
    const uint8_t* rows, size_t length, const uint8_t* table, int parts, uint64_t* having
) noexcept nogil:
    """A bit for each chain that is in order but for the lifted item, and each that has it."""
    cdef Bits ranks, lifted, previous = bits_splat(0), lost = previous, had = previous
    cdef size_t row
    for row in range(length):
        ranks = look_up(table, parts, rows + row * BLOCK_BYTES)
        lifted = spread_signs(ranks)
        ranks = bits_or(bits_but(ranks, lifted), bits_and(previous, lifted))
        lost, previous = bits_or(lost, bytes_sub(ranks, previous)), ranks
        had = bits_or(had, lifted)
        if row % ROWS_A_LOOK == ROWS_A_LOOK - 1 and sign_bits(lost) == low_bits(BLOCK_BYTES):
            break
    having[0] = sign_bits(had)
    return sign_bits(lost) ^ low_bits(BLOCK_BYTES)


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
    const uint8_t* rows, const Tile* tile, const Ranks* ranks, int parts, int64_t* changes
) noexcept nogil:
    cdef int64_t weight = kept_weight(
        going_back(rows, tile.length, ranks.table, parts),
        rows + tile.length * BLOCK_BYTES,
        tile.digits,
    )
    changes[ranks.of[tile.before]] += weight
    changes[ranks.of[tile.after]] -= weight


cdef inline void score_mixed(
    const uint8_t* rows, const Tile* tile, const Ranks* ranks, int parts, int64_t* changes
) noexcept nogil:
    cdef const int64_t* weights = <const int64_t*>(rows + tile.length * BLOCK_BYTES)
    cdef const uint8_t* before = rows + (tile.length + WEIGHT_ROWS) * BLOCK_BYTES
    cdef uint64_t kept = ~sign_bits(going_back(rows, tile.length, ranks.table, parts))
    cdef int64_t weight
    cdef size_t lane
    kept &= low_bits(BLOCK_BYTES)
    while kept:
        lane, kept = lowest_bit(kept), kept & (kept - 1)
        weight = weights[lane]
        changes[ranks.of[before[lane]]] += weight
        changes[ranks.of[before[BLOCK_BYTES + lane]]] -= weight


cdef inline void score_long(
    const uint8_t* rows, const Tile* tile, const Ranks* ranks, int parts, int64_t* changes
) noexcept nogil:
    cdef const int64_t* weights = <const int64_t*>(rows + tile.length * BLOCK_BYTES)
    cdef uint64_t having, kept = in_order(rows, tile.length, ranks.table, parts, &having)
    cdef int lane, row, item, before, after
    if ranks.lifted < ranks.size:
        kept &= having
    while kept:
        lane, kept = lowest_bit(kept), kept & (kept - 1)
        before, after = FIRST, LAST
        for row in range(tile.length if ranks.lifted < ranks.size else 0):
            item = rows[row * BLOCK_BYTES + lane]
            if item == ranks.lifted:
                if row + 1 < tile.length and rows[(row + 1) * BLOCK_BYTES + lane] != item:
                    after = rows[(row + 1) * BLOCK_BYTES + lane]
                break
            before = item
        changes[ranks.of[before]] += weights[lane]
        changes[ranks.of[after]] -= weights[lane]


cdef inline size_t sift(
    const Tiles* shelf, size_t start, const Ranks* ranks, int parts, bint is_long,
    const Tile** sifted,
) noexcept nogil:
    """List those of the next TILES_AT_ONCE tiles whose witnesses are in order."""
    cdef size_t first = start, count = 0
    cdef const uint8_t* witnesses
    cdef uint64_t passed, having
    while first < min(start + TILES_AT_ONCE, shelf.witnessed):
        witnesses = shelf.witnesses + first * WITNESS_ROWS
        if is_long:
            passed = in_order(witnesses, WITNESS_ROWS, ranks.table, parts, &having)
        else:
            passed = ~sign_bits(going_back(witnesses, WITNESS_ROWS, ranks.table, parts))
        passed &= low_bits(<int>min(<size_t>BLOCK_BYTES, shelf.witnessed - first))
        while passed:
            sifted[count], count = &shelf.tiles[first + lowest_bit(passed)], count + 1
            passed &= passed - 1
        first += BLOCK_BYTES
    return count


cdef inline void score_shelf(
    const Tiles* shelf, const Ranks* ranks, int parts, bint is_long, int64_t* changes
) noexcept nogil:
    cdef const Tile* sifted[TILES_AT_ONCE + LOOK_AHEAD]
    cdef size_t at, count, start = 0
    cdef int line
    while start < shelf.witnessed:
        count = sift(shelf, start, ranks, parts, is_long, sifted)
        for at in range(<size_t>LOOK_AHEAD):
            sifted[count + at] = &shelf.tiles[start]
        for at in range(count):
            for line in range(LINES_AHEAD):
                prefetch(rows_of(shelf, sifted[at + LOOK_AHEAD]) + line * CACHE_LINE)
            if is_long:
                score_long(rows_of(shelf, sifted[at]), sifted[at], ranks, parts, changes)
            else:
                score_shared(rows_of(shelf, sifted[at]), sifted[at], ranks, parts, changes)
        start += TILES_AT_ONCE
    for at in range(shelf.witnessed, 0 if is_long else shelf.count):
        score_mixed(rows_of(shelf, &shelf.tiles[at]), &shelf.tiles[at], ranks, parts, changes)


cdef inline void score_shelves(
    const Tiles* own, const Tiles* long_chains, Ranks* ranks, int parts, int64_t* changes
) noexcept nogil:
    memcpy(ranks.table, ranks.of, TABLE_BYTES)
    prepare_table(ranks.table, parts)
    score_shelf(own, ranks, parts, False, changes)
    score_shelf(long_chains, ranks, parts, True, changes)


@cython.final
cdef class ReinsertWalker(ChainWalker):
    cdef Tiles shelves[ORDER_BYTES]
    cdef list owners
    # Of the chains of one item or two: what each item keeps at the front, and gains by passing.
    cdef int64_t at_front[ORDER_BYTES]
    cdef int64_t passing[ORDER_BYTES][ORDER_BYTES]

    def __init__(self, chains, const int64_t[:, ::1] pairs, list shelves):
        """`shelves` has one for each item, one of whole short chains, and one of long chains.

        `pairs[a, b]` is the weight of the chain ab, and `pairs[a, a]` that of the chain a.
        """
        ChainWalker.__init__(self, chains)
        if len(shelves) != self.size + 2 or not pairs.shape[0] == pairs.shape[1] == self.size:
            raise ValueError("the tables are those of another problem")
        self.owners = shelves
        cdef int item, other
        for item in range(self.size):
            for other in range(self.size):
                self.at_front[item] += pairs[item, other]
                self.passing[item][other] = pairs[other, item] - pairs[item, other]
        for at, shelf in enumerate(shelves):
            self.shelves[at] = (<Shelf?>shelf).tiles

    cdef void score_places(self, const uint8_t* order, int item, int64_t* scores) noexcept nogil:
        """For each place, the weight of the chains with the item that it keeps there."""
        cdef Ranks ranks
        cdef const Tiles* own = &self.shelves[item]
        cdef const Tiles* long_chains = &self.shelves[self.size + 1]
        cdef int place, other, rank = 1, size = self.size
        cdef const int64_t* passing = self.passing[item]
        ranks.lifted, ranks.size = item, size
        memset(ranks.of, 0, TABLE_BYTES)
        scores[0], scores[size] = self.at_front[item], 0
        for place in range(size):
            other = order[place]
            ranks.of[other] = <uint8_t>rank
            scores[rank] = passing[other]
            rank += other != item
        ranks.of[item], ranks.of[LAST] = LIFTED, <uint8_t>size
        # Each size of table gets a loop of its own.
        if size <= 32:
            score_shelves(own, long_chains, &ranks, 2, scores)
        elif size <= 48:
            score_shelves(own, long_chains, &ranks, 3, scores)
        elif size <= 64:
            score_shelves(own, long_chains, &ranks, 4, scores)
        elif size <= 96:
            score_shelves(own, long_chains, &ranks, 6, scores)
        else:
            score_shelves(own, long_chains, &ranks, 8, scores)
        for place in range(1, size):
            scores[place] += scores[place - 1]

    cdef int64_t begin(self, Walk* walk) noexcept nogil:
        cdef int64_t scores[ORDER_BYTES]
        self.score_places(walk.order, self.size, scores)
        return scores[0]

    cdef void take_step(self, Walk* walk, double temperature) noexcept nogil:
        cdef int64_t scores[ORDER_BYTES]
        cdef double shares[ORDER_BYTES]
        cdef int place, item = <int>(walk.step % walk.size)
        cdef int source = <int>(<const uint8_t*>memchr(walk.order, item, walk.size) - walk.order)
        cdef Places places = open_places(walk, source)
        cdef int drawn = places.first
        cdef int64_t most = 0
        cdef double total = 0
        self.score_places(walk.order, item, scores)
        for place in range(places.first, places.last + 1):
            most = max(most, scores[place])
        for place in range(places.first, places.last + 1):
            total += odds(most - scores[place], temperature)
            shares[place] = total
        total *= uniform(walk)
        for place in range(places.first, places.last):
            drawn += shares[place] <= total
        move_item(walk.order, source, drawn)
        walk.score += scores[drawn] - scores[source]

    cdef void take_quick_step(self, Walk* walk, double temperature) noexcept nogil:
        """As `take_step`, but it does not weigh the many places that have next to no chance."""
        cdef int64_t scores[ORDER_BYTES]
        cdef double shares[ORDER_BYTES]
        cdef uint8_t likely[ORDER_BYTES]
        cdef int place, nth, count = 0, drawn = 0, item = <int>(walk.step % walk.size)
        cdef int source = <int>(<const uint8_t*>memchr(walk.order, item, walk.size) - walk.order)
        cdef Places places = open_places(walk, source)
        cdef int64_t most = 0, least
        cdef double total = 0
        self.score_places(walk.order, item, scores)
        for place in range(places.first, places.last + 1):
            most = max(most, scores[place])
        least = most - <int64_t>(HOPELESS * temperature)
        for place in range(places.first, places.last + 1):
            likely[count], count = <uint8_t>place, count + (scores[place] >= least)
        if least == most:
            drawn = below(walk, count)
        else:
            for nth in range(count):
                total += odds(most - scores[likely[nth]], temperature)
                shares[nth] = total
            total *= uniform(walk)
            for nth in range(count - 1):
                drawn += shares[nth] <= total
        move_item(walk.order, source, likely[drawn])
        walk.score += scores[likely[drawn]] - scores[source]

    def place_scores(self, bytes order, size_t source):
        """What the chains with the item at `source` score, for each place that it may move to."""
        cdef int64_t scores[ORDER_BYTES]
        cdef uint8_t items[ORDER_BYTES]
        load_order(items, order, self.size)
        self.score_places(items, items[source % self.size], scores)
        return [scores[place] for place in range(self.size)]
