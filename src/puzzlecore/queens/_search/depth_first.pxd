# The plain depth-first search, with its stack in a struct so that it can pause after any step.

from libc.stdint cimport uint8_t, uint64_t

from puzzlecore._simd.bits cimport lowest_bit
from puzzlecore.queens._rows cimport NextRow, first_row, row_below


cdef enum:
    LARGEST = 64  # A row is one word.


cdef struct DepthFirst:
    int n
    int placed
    uint64_t allowed[LARGEST + 1]  # The row after the last allows nothing.
    NextRow rows[LARGEST + 1]
    uint8_t columns[LARGEST]


cdef inline int start_walk(DepthFirst* walk, list allowed) except -1:
    if len(allowed) > LARGEST:
        raise ValueError(f"a search takes at most {LARGEST} rows")
    walk.n, walk.placed = len(allowed), 0
    for row, mask in enumerate([*allowed, 0]):
        walk.allowed[row] = mask
    walk.rows[0] = first_row(walk.n, walk.allowed[0])
    return 0


cdef inline bint take_step(DepthFirst* walk) noexcept nogil:
    """Place the next queen, after taking back as many as need be. False at the search's end."""
    cdef int row = walk.placed
    while not walk.rows[row].untried:
        if row == 0:
            return False
        row -= 1
    cdef uint64_t untried = walk.rows[row].untried
    cdef uint64_t queen = untried & (0 - untried)
    walk.rows[row].untried = untried ^ queen
    walk.rows[row + 1] = row_below(&walk.rows[row], queen, walk.allowed[row + 1])
    walk.columns[row] = <uint8_t>lowest_bit(queen)
    walk.placed = row + 1
    return True
