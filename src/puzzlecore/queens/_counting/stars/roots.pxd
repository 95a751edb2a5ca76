# The placements of a colour's outer rows, from which all its lists grow.
#
# The colour split's own search makes them, some at a time. It counts rows and columns from the
# first outer ones, so its diagonals are turned into those of the lists.

from libc.stdint cimport uint32_t

from puzzlecore._simd.bits cimport lowest_bit
from puzzlecore.queens._counting.colours.outer cimport (
    OUTER_ROOM, Outer, Roots, add_outer_set, place_outer_rows,
)
from puzzlecore.queens._counting.colours.colour_rows cimport LAST_POSITION
from puzzlecore.queens._counting.stars.lists cimport FALLING, falling_of, rising_of, rotated

cdef enum:
    MOST_ROOTS = 1 << 16  # At a time.

cdef struct RootSearch:
    Outer outer
    Roots found
    bint finished
    int first_rising  # In a list, the number of the search's diagonal 0.
    int first_falling
    uint32_t rising[MOST_ROOTS]
    uint32_t falling[MOST_ROOTS]
    uint32_t tags[MOST_ROOTS]


cdef inline void start_roots(
    RootSearch* search, const int* rows, int size, uint32_t outer_set
) noexcept nogil:
    """The rows are in the order in which to place them."""
    cdef int at, top = rows[0] if size else 0, left = lowest_bit(outer_set) if size else 0
    for at in range(size):
        top = min(top, rows[at])
    search.outer.rows.size = size
    for at in range(size):
        search.outer.rows.position[size - 1 - at] = rows[at] - top >> 1
        search.outer.rows.allowed[at] = outer_set >> left
        search.outer.levels[at + 1].size = 0  # An earlier search may have been left half done.
    search.first_rising = rising_of(top, 2 * left)
    search.first_falling = falling_of(top, 2 * left) - LAST_POSITION
    search.found = Roots(&search.rising[0], &search.falling[0], &search.tags[0], 0)
    search.finished = False
    add_outer_set(&search.outer, &search.found, outer_set >> left, 0)


cdef inline size_t next_roots(RootSearch* search, const char* stop) noexcept nogil:
    """Find some more, in place of the last, and return how many."""
    search.finished = place_outer_rows(&search.outer, &search.found, MOST_ROOTS, stop)
    cdef size_t count = search.found.size
    search.found.size = 0
    return count


cdef inline void list_roots(
    uint32_t* to, const RootSearch* search, size_t first, size_t count
) noexcept nogil:
    cdef int rising = search.first_rising, falling = search.first_falling
    cdef size_t at
    for at in range(count):
        to[at] = ~rotated(search.rising[first + at], rising)
        to[at + FALLING] = ~rotated(search.falling[first + at], falling)
