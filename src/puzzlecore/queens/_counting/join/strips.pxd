# Tables of every way to fill a strip of a few rows, by the set of columns that it uses.
#
# A signature has one bit for each diagonal that crosses the line between two rows. Crossing j lies
# between columns j and j + 1. The low n - 1 bits are the diagonals that move right on their way
# from the board's edge to the cut, and the next n - 1 those that move left. Above those is the
# pattern: for each of the half's rows, the edge's first, whether its queen is on the left.

cimport cython
from libc.stdint cimport uint32_t, uint64_t

cdef enum:
    MAX_COLUMNS = 32
    MAX_STRIP_ROWS = 5

cdef uint32_t BINOMIAL[MAX_COLUMNS + 1][MAX_COLUMNS + 1]

cdef struct Strip:
    int n
    int rows
    uint32_t allowed[MAX_STRIP_ROWS]  # Rows count from the board's edge toward the cut.
    uint64_t pattern_bit[MAX_STRIP_ROWS]
    uint32_t* starts  # Of the fillings of each set of columns, by the set's rank.
    uint64_t* fronts  # The signature on the side of the cut.
    uint64_t* backs  # That on the side of the edge, where the strip must fit the rows before it.


@cython.final
cdef class StripTables:
    cdef Strip strip
