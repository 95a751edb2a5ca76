# List the ways to place a colour's outer rows on some outer sets, a vector of them at a time.
#
# A placement is only the diagonals that it takes, so the list serves any inner rows.

from libc.stdint cimport uint32_t

from puzzlecore._simd.lanes cimport (
    ALL32, LANES32, Lanes32, Mask, and32, but32, disjoint32, down32, load32, mask_count, or32,
    pack32, splat32, store32, sub32, up32,
)
from puzzlecore._simd.stop cimport stop_requested
from puzzlecore.queens._counting.colours.rows cimport LAST_POSITION, MOST_ROWS, Rows

cdef enum:
    OUTER_PASS = 256  # Placements in one pass: more spreads its cost, fewer stays in the cache.
    OUTER_ROOM = 2 * OUTER_PASS + 16
    TAG_SHIFT = 17  # The free columns lie below this bit, and the caller's tag from it up.

# Finished placements.
cdef struct Roots:
    uint32_t* rising  # By column + position.
    uint32_t* falling  # By column - position + LAST_POSITION.
    uint32_t* tags
    int size

# The placements with the same number of rows to go.
cdef struct OuterLevel:
    uint32_t rising[OUTER_ROOM]
    uint32_t falling[OUTER_ROOM]
    uint32_t free_columns[OUTER_ROOM]
    uint32_t untried[OUTER_ROOM]
    int size

cdef struct Outer:
    Rows rows
    OuterLevel levels[MOST_ROWS + 1]


cdef inline void add_outer_set(
    Outer* outer, Roots* roots, uint32_t outer_set, uint32_t tag
) noexcept nogil:
    """Up to OUTER_PASS sets may be added before `place_outer_rows`."""
    cdef OuterLevel* top = &outer.levels[outer.rows.size]
    if outer.rows.size == 0:
        roots.rising[roots.size] = roots.falling[roots.size] = 0
        roots.tags[roots.size] = tag << TAG_SHIFT
        roots.size += 1
    else:
        top.rising[top.size] = top.falling[top.size] = 0
        top.free_columns[top.size] = outer_set | tag << TAG_SHIFT
        top.untried[top.size] = outer_set & outer.rows.allowed[outer.rows.size - 1]
        top.size += top.untried[top.size] != 0


cdef inline void outer_pass(Outer* outer, int to_go, Roots* roots, bint last) noexcept nogil:
    """Give the top placements of a level their next queen. With `last`, that finishes them."""
    cdef OuterLevel* parents = &outer.levels[to_go]
    cdef OuterLevel* children = parents - 1
    cdef Roots finished = roots[0]
    cdef int position = outer.rows.position[to_go - 1]
    cdef int next_position = 0 if last else outer.rows.position[to_go - 2]
    cdef Lanes32 next_allowed = splat32(0 if last else outer.rows.allowed[to_go - 2])
    cdef Lanes32 rising, falling, free_columns, untried, queen
    cdef Py_ssize_t end = parents.size, at = max(0, end - OUTER_PASS), kept = at
    cdef Py_ssize_t born = finished.size if last else children.size
    cdef Mask keep, placed
    store32(&parents.untried[end], splat32(0))
    while at < end:
        rising, falling = load32(&parents.rising[at]), load32(&parents.falling[at])
        free_columns, untried = load32(&parents.free_columns[at]), load32(&parents.untried[at])
        at += LANES32
        queen = and32(untried, sub32(splat32(0), untried))
        placed = ALL32 ^ disjoint32(queen, queen)
        if not last:  # The last row has one free column, so nothing is left to try.
            untried = sub32(untried, queen)
            keep = ALL32 ^ disjoint32(untried, untried)
            push_outer(parents, kept, rising, falling, free_columns, untried, keep)
            kept += mask_count(keep)
        rising = or32(rising, up32(queen, position))
        falling = or32(falling, up32(queen, LAST_POSITION - position))
        free_columns = sub32(free_columns, queen)
        if last:
            pack32(&finished.rising[born], rising, placed)
            pack32(&finished.falling[born], falling, placed)
            pack32(&finished.tags[born], free_columns, placed)
            born += mask_count(placed)
        else:
            untried = but32(
                and32(free_columns, next_allowed),
                or32(down32(rising, next_position), down32(falling, LAST_POSITION - next_position)),
            )
            keep = placed & ~disjoint32(untried, untried)
            push_outer(children, born, rising, falling, free_columns, untried, keep)
            born += mask_count(keep)
    parents.size = kept
    if last:
        roots.size = born
    else:
        children.size = born


cdef inline void push_outer(
    OuterLevel* level, Py_ssize_t at, Lanes32 rising, Lanes32 falling, Lanes32 free_columns,
    Lanes32 untried, Mask keep,
) noexcept nogil:
    pack32(&level.rising[at], rising, keep)
    pack32(&level.falling[at], falling, keep)
    pack32(&level.free_columns[at], free_columns, keep)
    pack32(&level.untried[at], untried, keep)


cdef inline bint place_outer_rows(
    Outer* outer, Roots* roots, int room, const char* stop
) noexcept nogil:
    """Add to `roots` until all are listed, or return False when its `room` may run out."""
    cdef int to_go = outer.rows.size, top = to_go
    while top:
        if roots.size + OUTER_ROOM > room:
            return False
        if outer.levels[top].size == 0:
            top -= 1
        elif stop_requested(stop):
            outer.levels[top].size = 0
        else:
            # The deepest full level goes first, so that every pass has room below it.
            to_go = 1
            while to_go < top and outer.levels[to_go].size < OUTER_PASS:
                to_go += 1
            if to_go == 1:
                outer_pass(outer, 1, roots, True)
            else:
                outer_pass(outer, to_go, roots, False)
    return True
