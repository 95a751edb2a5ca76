"""Build the tables that strips.pxd describes. No vector is needed, so all sets share this."""

cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport calloc, free, malloc

from puzzlecore._simd.bits cimport low_bits, lowest_bit
from puzzlecore._simd.cache cimport prefer_large_pages
from puzzlecore.queens._counting.join.filters cimport BURST, SLACK


cdef void fill_binomials() noexcept nogil:
    cdef int n, k
    for n in range(MAX_COLUMNS + 1):
        BINOMIAL[n][0] = 1
        for k in range(1, n + 1):
            BINOMIAL[n][k] = BINOMIAL[n - 1][k - 1] + BINOMIAL[n - 1][k]


fill_binomials()


cdef inline uint32_t rank_of(uint32_t columns) noexcept nogil:
    """The set's place among the sets of its size, in ascending order of their masks."""
    cdef uint32_t rank = 0
    cdef int nth = 0
    while columns:
        nth += 1
        rank += BINOMIAL[lowest_bit(columns)][nth]
        columns &= columns - 1
    return rank


cdef inline uint64_t crossings(
    int n, uint64_t queen, int rows_between, int rightward_at, int leftward_at
) noexcept nogil:
    return (
        (queen << rows_between & low_bits(n - 1)) << rightward_at
        | queen >> (rows_between + 1) << leftward_at
    )


cdef void file_fillings(
    Strip* strip, int row, uint32_t columns, uint64_t rightward, uint64_t leftward,
    uint64_t front, uint64_t back,
) noexcept nogil:
    """Count the fillings of each set or, once there is room for them, store them."""
    cdef uint32_t* start
    cdef uint64_t queen, untried, side
    if row == strip.rows:
        start = &strip.starts[rank_of(columns)]
        if not strip.fronts:
            start[0] += 1
            return
        start[0] -= 1
        strip.fronts[start[0]] = front
        if strip.backs:
            strip.backs[start[0]] = back
        return
    untried = strip.allowed[row] & ~(columns | rightward | leftward)
    while untried:
        queen = untried & -untried
        untried ^= queen
        side = 0 if queen >> (strip.n + 1) // 2 else strip.pattern_bit[row]
        file_fillings(
            strip, row + 1, columns | <uint32_t>queen,
            (rightward | queen) << 1, (leftward | queen) >> 1,
            front | side | crossings(strip.n, queen, strip.rows - 1 - row, 0, strip.n - 1),
            back | crossings(strip.n, queen, row, strip.n - 1, 0),
        )


cdef bint fill_strip(Strip* strip, bint at_edge) noexcept nogil:
    """Build the tables. False if memory ran out."""
    cdef uint32_t rank, sets = BINOMIAL[strip.n][strip.rows]
    strip.starts = <uint32_t*>calloc(sets + 1, sizeof(uint32_t))
    if not strip.starts:
        return False
    file_fillings(strip, 0, 0, 0, 0, 0, 0)
    for rank in range(sets):
        strip.starts[rank + 1] += strip.starts[rank]
    strip.fronts = <uint64_t*>calloc(strip.starts[sets] + BURST * SLACK // 8, sizeof(uint64_t))
    if not at_edge:
        strip.backs = <uint64_t*>malloc((strip.starts[sets] + 1) * sizeof(uint64_t))
    if not strip.fronts or not (at_edge or strip.backs):
        return False
    prefer_large_pages(strip.fronts, 8 * strip.starts[sets])
    prefer_large_pages(strip.backs, 8 * strip.starts[sets])
    file_fillings(strip, 0, 0, 0, 0, 0, 0)
    return True


@cython.final
cdef class StripTables:
    """The owner of a strip's tables. They are only read, so halves and threads share them."""

    def __init__(self, int n, tuple masks, int pattern_rows, bint at_edge):
        """`pattern_rows` counts the rows from this strip's first on that are in the pattern."""
        cdef int row
        cdef bint filled
        if not 1 <= len(masks) <= MAX_STRIP_ROWS or n > MAX_COLUMNS:
            raise ValueError("a strip has 1 to 5 rows of at most 32 columns")
        self.strip.n, self.strip.rows = n, len(masks)
        for row in range(self.strip.rows):
            self.strip.allowed[row] = masks[row]
            if row < pattern_rows:
                self.strip.pattern_bit[row] = <uint64_t>1 << (2 * n - 3 + pattern_rows - row)
        with nogil:
            filled = fill_strip(&self.strip, at_edge)
        if not filled:
            raise MemoryError("no memory for the join's tables")

    def __dealloc__(self):
        free(self.strip.starts)
        free(self.strip.fronts)
        free(self.strip.backs)
