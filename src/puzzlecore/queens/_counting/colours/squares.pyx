"""Go over the placements of some rows, and add the weight of each to the squares of its queens.

A queen gets the sum of all that lies below it in the search, so no placement is listed.
"""

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from puzzlecore._simd.bits cimport lowest_bit
from puzzlecore._simd.stop cimport stop_requested
from puzzlecore.queens._counting.colours.labels cimport MOST_N

cdef enum:
    POLLED_ROWS = 6  # A search of fewer is over at once.


cdef uint64_t weigh(Weighing* weighing) noexcept nogil:
    """The sum of the weights."""
    if weighing.size == 0:
        return weighing.weights[0]
    return below(weighing, weighing.size - 1, weighing.allowed[weighing.size - 1], 0, 0, 0, 0)


cdef uint64_t below(
    Weighing* weighing, int at, uint32_t untried, uint32_t columns, uint32_t cell, uint64_t rising,
    uint64_t falling,
) noexcept nogil:
    cdef int column, row = weighing.rows[at], next_row = weighing.rows[max(0, at - 1)]
    cdef uint64_t* squares = weighing.squares[row]
    cdef uint64_t queen, weight, total = 0, now_rising, now_falling
    cdef uint32_t now_cell, next_open
    if at >= POLLED_ROWS and stop_requested(weighing.stop):
        return 0
    while untried:
        column = lowest_bit(untried)
        queen = untried & -untried
        untried ^= queen
        now_cell = cell | (weighing.cell_columns >> column & 1) << (column >> 1)
        if at == 0:
            weight = weighing.weights[now_cell]
        else:
            now_rising, now_falling = rising | queen << row, falling | queen << MOST_N - row
            next_open = weighing.allowed[at - 1] & ~(
                columns | queen | now_rising >> next_row | now_falling >> MOST_N - next_row
            )
            if not next_open:
                continue
            weight = below(
                weighing, at - 1, next_open, columns | queen, now_cell, now_rising, now_falling
            )
        squares[column] += weight
        total += weight
    return total


def of_whole_board(list allowed, bytearray stop):
    """For each square, row by row, the solutions that use it. Meaningless once `stop` is set."""
    cdef Weighing weighing
    cdef uint64_t one = 1
    cdef int at, n = len(allowed)
    if n > MOST_N:
        raise ValueError(f"a board has at most {MOST_N} rows")
    memset(&weighing, 0, sizeof(weighing))
    weighing.size, weighing.weights, weighing.stop = n, &one, stop
    for at in range(n):
        weighing.rows[at], weighing.allowed[at] = n - 1 - at, allowed[n - 1 - at]
    with nogil:
        weigh(&weighing)
    return [weighing.squares[at // n][at % n] for at in range(n * n)]
