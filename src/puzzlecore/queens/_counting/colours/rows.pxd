# The rows of one colour, in the order in which they are placed.
#
# Bit k of a mask is column 2k in an outer row, and column 2k + 1 in an inner row. Positions count
# pairs of rows from the colour's first outer row; inner row p lies just below outer row p.

from libc.stdint cimport uint32_t
from libc.stdlib cimport abs

from puzzlecore._simd.bits cimport lowest_bit, popcount

cdef enum:
    MOST_ROWS = 16  # Of one kind, outer or inner.
    LAST_POSITION = MOST_ROWS - 1

cdef struct Rows:
    int size
    int row[MOST_ROWS]  # The one that is placed last comes first.
    int position[MOST_ROWS]
    uint32_t allowed[MOST_ROWS]


cdef inline void order_rows(
    Rows* rows, uint32_t chosen, uint32_t colour, int origin, const uint32_t* allowed
) noexcept nogil:
    """Take the `chosen` among the rows of a `colour`. Position 0 is the board's row `origin`.

    Rows with few squares, or in the thick of the others, go first: they end a dead branch soonest.
    """
    cdef int freedoms[MOST_ROWS]
    cdef int row, freedom, at
    cdef uint32_t others
    rows.size = 0
    while chosen:
        row, freedom, others = lowest_bit(chosen), 0, colour
        chosen &= chosen - 1
        while others:
            freedom += abs(lowest_bit(others) - row)
            others &= others - 1
        freedom *= popcount(allowed[row])
        at = rows.size
        while at and freedoms[at - 1] < freedom:
            freedoms[at], rows.row[at] = freedoms[at - 1], rows.row[at - 1]
            at -= 1
        freedoms[at], rows.row[at] = freedom, row
        rows.size += 1
    for at in range(rows.size):
        rows.position[at], rows.allowed[at] = rows.row[at] - origin >> 1, allowed[rows.row[at]]


cdef inline void add_last_row(Rows* rows, int position) noexcept nogil:
    """On an open board, where all rows allow the same."""
    cdef int at
    for at in range(rows.size, 0, -1):
        rows.position[at] = rows.position[at - 1]
    rows.position[0], rows.allowed[rows.size] = position, rows.allowed[0]
    rows.size += 1
