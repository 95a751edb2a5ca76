# The rows of one colour, in the order in which they are placed.
#
# Bit k of a mask is column 2k in an outer row, and column 2k + 1 in an inner row. Positions count
# pairs of rows from the colour's first outer row; inner row p lies just below outer row p.

from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport abs

from puzzlecore._simd.bits cimport low_bits, lowest_bit, popcount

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


cdef inline bint lack_diagonals(uint32_t rows, uint64_t widest_columns) noexcept nogil:
    """Whether so many queens cannot be spread widely enough to have a diagonal each, both ways.

    The spreads of the two kinds of diagonal add up to twice those of the rows and the columns.
    """
    cdef uint64_t squared = popcount(rows) * popcount(rows)
    return 3 * (spread_of(rows) + widest_columns) + squared < squared * squared


cdef inline uint64_t widest_spread(int n, int queens) noexcept nogil:
    """Of any set of so many columns. It lies at the two edges."""
    cdef uint64_t columns, widest = 0
    cdef int left
    for left in range(queens + 1):
        columns = low_bits(left) | low_bits(queens - left) << n - queens + left
        widest = max(widest, spread_of(columns))
    return widest


cdef inline uint64_t spread_of(uint32_t members) noexcept nogil:
    """The sum of the squared distances of all pairs."""
    cdef uint64_t size = popcount(members), total = 0, squares = 0, at
    while members:
        at = lowest_bit(members)
        total, squares, members = total + at, squares + at * at, members & members - 1
    return size * squares - total * total
