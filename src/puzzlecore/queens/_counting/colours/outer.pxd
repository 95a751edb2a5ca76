# List the ways to place a colour's outer rows on some outer sets, a vector of them at a time.
#
# A placement is only the diagonals that it takes, so the list serves any inner rows.

from libc.stdint cimport uint32_t

from puzzlecore._simd.vectors.lanes cimport (
    ALL32, LANES32, Lanes32, Mask, and32, but32, disjoint32, down_each32, load32, mask_count, or32,
    pack32, splat32, store32, sub32, up_each32,
)
from puzzlecore._simd.stop cimport stop_requested
from puzzlecore.queens._counting.colours.colour_rows cimport LAST_POSITION, MOST_ROWS, Rows

cdef enum:
    OUTER_PASS = 256  # Placements in one pass: more spreads its cost, fewer stays in the cache.
    OUTER_ROOM = 2 * OUTER_PASS + 32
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

# A row: how far its columns are shifted to give their diagonals, and those that it allows.
cdef struct Line:
    Lanes32 rising
    Lanes32 falling
    Lanes32 allowed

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


cdef inline void outer_pass(Outer* outer, int to_go) noexcept nogil:
    """Give the top placements of a level their next queen."""
    cdef OuterLevel* parents = &outer.levels[to_go]
    cdef OuterLevel* children = parents - 1
    cdef Line row = line_of(outer, to_go), next_row = line_of(outer, to_go - 1)
    cdef Lanes32 rising, falling, free_columns, untried, queen
    cdef Py_ssize_t end = parents.size, at = max(0, end - OUTER_PASS)
    cdef Py_ssize_t kept = at, born = children.size
    store32(&parents.untried[end], splat32(0))
    store32(&parents.free_columns[end], splat32(0))
    while at < end:
        rising, falling = load32(&parents.rising[at]), load32(&parents.falling[at])
        free_columns, untried = load32(&parents.free_columns[at]), load32(&parents.untried[at])
        at += LANES32
        queen = and32(untried, sub32(splat32(0), untried))
        kept += push_outer(parents, kept, rising, falling, free_columns, sub32(untried, queen))
        rising = or32(rising, up_each32(queen, row.rising))
        falling = or32(falling, up_each32(queen, row.falling))
        free_columns = sub32(free_columns, queen)
        untried = open_columns(next_row, rising, falling, free_columns)
        born += push_outer(children, born, rising, falling, free_columns, untried)
    parents.size, children.size = kept, born


cdef inline void finish(Outer* outer, int to_go, Roots* roots) noexcept nogil:
    """Place the last row or two, in each order of the free columns. Nothing is put back."""
    cdef OuterLevel* parents = &outer.levels[to_go]
    cdef Roots out = roots[0]
    cdef Line row = line_of(outer, to_go), last_row = line_of(outer, 1)
    cdef Lanes32 rising, falling, tags, untried, queen, last
    cdef Py_ssize_t end = parents.size, at = max(0, end - OUTER_PASS), size = out.size
    cdef int _order
    cdef Mask keep
    store32(&parents.untried[end], splat32(0))
    parents.size = at
    while at < end:
        untried = load32(&parents.untried[at])
        for _order in range(to_go):
            last = queen = and32(untried, sub32(splat32(0), untried))
            untried, tags = sub32(untried, queen), sub32(load32(&parents.free_columns[at]), queen)
            rising = or32(load32(&parents.rising[at]), up_each32(queen, row.rising))
            falling = or32(load32(&parents.falling[at]), up_each32(queen, row.falling))
            if to_go == 2:
                last = open_columns(last_row, rising, falling, tags)
                rising = or32(rising, up_each32(last, last_row.rising))
                falling = or32(falling, up_each32(last, last_row.falling))
            keep = ALL32 ^ (disjoint32(queen, queen) | disjoint32(last, last))
            pack32(&out.rising[size], rising, keep)
            pack32(&out.falling[size], falling, keep)
            pack32(&out.tags[size], tags, keep)
            size += mask_count(keep)
        at += LANES32
    roots.size = size


cdef inline Line line_of(const Outer* outer, int to_go) noexcept nogil:
    cdef Line line
    cdef int position = outer.rows.position[to_go - 1]
    line.rising, line.falling = splat32(position), splat32(LAST_POSITION - position)
    line.allowed = splat32(outer.rows.allowed[to_go - 1])
    return line


cdef inline Lanes32 open_columns(
    Line row, Lanes32 rising, Lanes32 falling, Lanes32 free_columns
) noexcept nogil:
    cdef Lanes32 attacked = or32(down_each32(rising, row.rising), down_each32(falling, row.falling))
    return but32(and32(free_columns, row.allowed), attacked)


cdef inline int push_outer(
    OuterLevel* level, Py_ssize_t at, Lanes32 rising, Lanes32 falling, Lanes32 free_columns,
    Lanes32 untried,
) noexcept nogil:
    cdef Mask keep = ALL32 ^ disjoint32(untried, untried)
    pack32(&level.rising[at], rising, keep)
    pack32(&level.falling[at], falling, keep)
    pack32(&level.free_columns[at], free_columns, keep)
    pack32(&level.untried[at], untried, keep)
    return mask_count(keep)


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
            to_go = min(2, top)
            while to_go < top and outer.levels[to_go].size < OUTER_PASS:
                to_go += 1
            if to_go > 2:
                outer_pass(outer, to_go)
            elif to_go == 2:
                finish(outer, 2, roots)
            else:
                finish(outer, 1, roots)
    return True
