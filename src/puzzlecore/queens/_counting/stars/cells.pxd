# The cells of a slot: the sets of inner columns that fit on one of its boards.
#
# Each board of a slot starts one inner column after the last, or at the same. The cells of each
# size are in ascending order, so those of a shorter slot come first.

from libc.stdint cimport uint16_t, uint32_t

from puzzlecore._simd.bits cimport low_bits, lowest_bit, popcount

cdef enum:
    MOST_WIDTH = 16  # Inner columns of one board.
    MOST_SHIFT = 4  # Inner columns between a slot's first board and its last.
    MOST_COLUMNS = MOST_WIDTH + MOST_SHIFT
    MOST_CELLS = 38610  # Of one size: C(16, 8) + 4 C(15, 7).
    ALL_CELLS = (2 + MOST_SHIFT) << MOST_WIDTH - 1

cdef struct SlotCells:
    int width
    uint32_t first[MOST_WIDTH + 1]  # By size, where its cells start in `columns`.
    uint32_t count[MOST_SHIFT + 1][MOST_WIDTH + 1]  # By the slot's shift, and by size.
    uint32_t columns[ALL_CELLS]
    uint16_t place[1 << MOST_COLUMNS]  # Of a cell, among those of its size.


cdef inline void list_cells(SlotCells* cells, int width) noexcept nogil:
    cdef uint32_t listed[MOST_WIDTH + 1]
    cdef uint32_t columns, cell, ways = 1, start = 0, one = 1
    cdef int size, shift
    cells.width = width
    for size in range(width + 1):
        cells.first[size], listed[size] = start, 0
        start += ways + MOST_SHIFT * (ways * size // width)
        ways = ways * (width - size) // (size + 1)
    for shift in range(MOST_SHIFT + 1):
        # The cells that are new on a later board have its last column.
        for columns in range(one << width - 1 if shift else 0, one << width):
            cell, size = columns << shift, popcount(columns)
            cells.place[cell] = listed[size]
            cells.columns[cells.first[size] + listed[size]] = cell
            listed[size] += 1
        for size in range(width + 1):
            cells.count[shift][size] = listed[size]


cdef inline size_t most_cells(size_t width) noexcept nogil:
    """A bound on those of one size: each shift adds at most C(width - 1, (width - 1) / 2)."""
    return middle_binomial(width) + MOST_SHIFT * middle_binomial(width - 1)


cdef inline size_t middle_binomial(size_t width) noexcept nogil:
    cdef size_t at, ways = 1
    for at in range(width // 2):
        ways = ways * (width - at) // (at + 1)
    return ways


cdef inline uint32_t within_reach(const SlotCells* cells, uint32_t cell) noexcept nogil:
    """The columns that lie on some board with all of a cell, which has at least one."""
    cdef uint32_t beyond = cell >> cells.width  # Under 16: each column past the first board's.
    beyond |= beyond >> 1
    return low_bits(lowest_bit(cell) + cells.width) & ~(beyond | beyond >> 2)


cdef inline uint32_t lowered(uint32_t cell) noexcept nogil:
    """The cell, moved to start at column 0."""
    return cell >> lowest_bit(cell) if cell else 0
