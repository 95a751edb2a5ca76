# The placements of a colour's outer rows, from which all its lists grow.
#
# They are a small part of the work, so a plain depth-first search makes them, some at a time.

from libc.stdint cimport uint32_t, uint64_t

from puzzlecore._simd.bits cimport lowest_bit
from puzzlecore._simd.stop cimport stop_requested
from puzzlecore.queens._counting.stars.lists cimport falling_of, rising_of

cdef enum:
    MOST_ROOTS = 1 << 16
    MOST_ROWS = 17

# Some outer rows with their queens.
cdef struct OuterStep:
    uint64_t rising_taken  # By (column + row) / 2.
    uint64_t falling_taken  # By (column - row + 64) / 2.
    uint32_t rising  # As in a list.
    uint32_t falling
    uint32_t columns  # Still free.
    uint32_t untried  # In the next row.

cdef struct RootSearch:
    int rows[MOST_ROWS]
    int size
    int depth  # -1 at the end.
    OuterStep steps[MOST_ROWS + 1]
    uint32_t rising[MOST_ROOTS]
    uint32_t falling[MOST_ROOTS]


cdef inline void start_roots(RootSearch* search, uint32_t outer_set) noexcept nogil:
    """Its rows and their number must have been set."""
    search.depth = 0
    search.steps[0] = OuterStep(0, 0, 0xFFFFFFFFU, 0xFFFFFFFFU, outer_set, outer_set)


cdef inline size_t next_roots(RootSearch* search, const char* stop) noexcept nogil:
    """Find up to MOST_ROOTS more, and return how many."""
    cdef size_t found = 0
    cdef int column, row, depth = search.depth
    cdef uint32_t one = 1
    cdef OuterStep* step
    while depth >= 0 and found < MOST_ROOTS:
        step = &search.steps[depth]
        if depth == search.size:
            search.rising[found], search.falling[found] = step.rising, step.falling
            found, depth = found + 1, depth - 1
        elif not step.untried:
            depth = -1 if stop_requested(stop) else depth - 1
        else:
            column, row = lowest_bit(step.untried), search.rows[depth]
            step.untried &= step.untried - 1
            step[1].rising_taken = step.rising_taken | <uint64_t>1 << column + (row >> 1)
            step[1].falling_taken = step.falling_taken | <uint64_t>1 << column + (64 - row >> 1)
            step[1].rising = step.rising ^ one << rising_of(row, 2 * column)
            step[1].falling = step.falling ^ one << falling_of(row, 2 * column)
            step[1].columns = step.columns ^ one << column
            depth, row = depth + 1, search.rows[depth + 1]
            step[1].untried = step[1].columns & ~(
                step[1].rising_taken >> (row >> 1) | step[1].falling_taken >> (64 - row >> 1)
            )
    search.depth = depth
    return found
