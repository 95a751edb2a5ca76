# Search the last rows of many boards at once, a vector of them at a time.
#
# Each row has a buffer of partial boards. A pass places every board's lowest untried queen, and
# packs the children that can go on into the next buffer. That loses the order, so each board
# carries a path: the number of its prefix, then for each row which of its open squares it took.
# Sorted paths are boards in lexicographic order.

from libc.stdint cimport uint32_t
from libc.stdlib cimport realloc

from puzzlecore._simd.lanes cimport Mask, mask_count


cdef enum:
    TAIL_ROWS = 10  # A choice among 10, 9, ... 1 columns takes 4, 4, 3, 3, 3, 3, 2, 2, 1, 0 bits,
    PREFIX_SHIFT = 25  # which leaves 7 bits of a path
    WAVE_PREFIXES = 128  # for the prefix.
    PASS_BOARDS = 256  # Longer passes mispredict less; shorter ones stay in the first-level cache.
    ROOM = 2 * PASS_BOARDS + 16  # `pack` writes up to 16 lanes past the end.


cdef struct Level:
    Word free[ROOM]
    Word left[ROOM]
    Word right[ROOM]
    Word untried[ROOM]
    Word path[ROOM]
    int count
    int shift, bits  # Where this row's choice lies in a path.


cdef struct Tails:
    Level levels[TAIL_ROWS]
    int rows
    const uint64_t* allowed  # From the first of these rows.
    uint32_t* paths  # Of the solutions found, followed by as much room for sorting them.
    size_t found, capacity


cdef void start_tails(Tails* tails, const Walk* walk) noexcept nogil:
    cdef int row, bits = 0, shift = 0
    tails.rows = min(walk.n, <int>TAIL_ROWS)
    tails.allowed = &walk.allowed[walk.n - tails.rows]
    for row in reversed(range(tails.rows)):
        bits += tails.rows - row > 1 << bits
        tails.levels[row].shift, tails.levels[row].bits = shift, bits
        shift += bits


cdef inline void add_prefix(Tails* tails, const Row* row) noexcept nogil:
    cdef Level* top = &tails.levels[0]
    top.free[top.count] = <Word>row.free
    top.left[top.count] = <Word>row.left
    top.right[top.count] = <Word>row.right
    top.untried[top.count] = <Word>row.untried
    top.path[top.count] = <Word>top.count << PREFIX_SHIFT
    top.count += 1


cdef inline int keep(
    Level* level, int at, Mask kept, Lanes free, Lanes left, Lanes right, Lanes untried, Lanes path
) noexcept nogil:
    pack(&level.free[at], free, kept)
    pack(&level.left[at], left, kept)
    pack(&level.right[at], right, kept)
    pack(&level.untried[at], untried, kept)
    pack(&level.path[at], path, kept)
    return at + mask_count(kept)


cdef void place_queens(Tails* tails, int row) noexcept nogil:
    """One pass: give each of the row's latest boards its next queen."""
    cdef Level* level = &tails.levels[row]
    cdef Level* below = level + 1
    cdef int end = level.count, at = max(0, end - <int>PASS_BOARDS)
    cdef int parents = at, children = below.count
    cdef Lanes allowed_next = splat(<Word>tails.allowed[row + 1])
    cdef Lanes allowed_after = splat(<Word>tails.allowed[row + 2])
    cdef Mask has_row_after = ALL_LANES if row + 2 < tails.rows else 0
    cdef Lanes next_choice = splat(<Word>1 << level.shift)
    cdef Lanes free, left, right, untried, path, queen, open_next, open_after
    cdef Mask dead
    store(&level.untried[end], splat(0))
    while at < end:
        free, left, right = load(&level.free[at]), load(&level.left[at]), load(&level.right[at])
        untried, path = load(&level.untried[at]), load(&level.path[at])
        at += LANES
        queen = both(untried, minus(splat(0), untried))
        untried = without(untried, queen)
        parents = keep(
            level, parents, disjoint(untried, untried) ^ ALL_LANES,
            free, left, right, untried, plus(path, next_choice),
        )
        free = without(free, queen)
        left, right = down(either(left, queen), 1), up(either(right, queen), 1)
        open_next = without(both(free, allowed_next), either(left, right))
        open_after = without(free, either(down(left, 1), up(right, 1)))
        dead = disjoint(queen, queen) | disjoint(open_next, open_next)
        dead |= disjoint(open_after, allowed_after) & has_row_after
        children = keep(below, children, dead ^ ALL_LANES, free, left, right, open_next, path)
    level.count, below.count = parents, children


cdef bint collect(Tails* tails, Level* last) noexcept nogil:
    """A board with an open square in its last row is a solution. False if memory ran out."""
    cdef size_t needed = tails.found + last.count
    cdef void* paths
    cdef int index
    if needed > tails.capacity:
        paths = realloc(tails.paths, 2 * 2 * needed * sizeof(uint32_t))
        if not paths:
            return False
        tails.paths, tails.capacity = <uint32_t*>paths, 2 * needed
    for index in range(last.count):
        tails.paths[tails.found + index] = <uint32_t>last.path[index]
    tails.found, last.count = needed, 0
    return True


cdef bint drain(Tails* tails, int row, int fewest) noexcept nogil:
    """Work until the row holds fewer than so many boards. False if memory ran out."""
    while tails.levels[row].count >= fewest:
        if row == tails.rows - 1:
            return collect(tails, &tails.levels[row])
        place_queens(tails, row)
        if not drain(tails, row + 1, PASS_BOARDS):
            return False
    return True


cdef void sort_by_byte(
    uint32_t* target, const uint32_t* paths, size_t count, int shift
) noexcept nogil:
    cdef size_t starts[257]
    cdef size_t index
    for index in range(257):
        starts[index] = 0
    for index in range(count):
        starts[(paths[index] >> shift & 255) + 1] += 1
    for index in range(256):
        starts[index + 1] += starts[index]
    for index in range(count):
        target[starts[paths[index] >> shift & 255]] = paths[index]
        starts[paths[index] >> shift & 255] += 1


cdef bint search_tails(Tails* tails) noexcept nogil:
    """Turn the prefixes into the sorted paths of their solutions. False if memory ran out."""
    cdef int row, shift
    tails.found = 0
    for row in range(tails.rows):
        if not drain(tails, row, 1):
            return False
    if tails.found > 1:
        for shift in range(0, 32, 16):
            sort_by_byte(tails.paths + tails.found, tails.paths, tails.found, shift)
            sort_by_byte(tails.paths, tails.paths + tails.found, tails.found, shift + 8)
    return True


cdef inline void follow(const Tails* tails, Row row, uint32_t path, uint8_t* out) noexcept nogil:
    """Write the columns that a path chose, from the row below its prefix."""
    cdef int index
    cdef uint32_t choice
    cdef uint64_t squares
    for index in range(tails.rows):
        choice = path >> tails.levels[index].shift & ((1u << tails.levels[index].bits) - 1)
        # Most choices are among the first three squares, and those take no branch.
        squares = row.untried & (row.untried - (choice > 0))
        squares &= squares - (choice > 1)
        while choice > 2:
            squares &= squares - 1
            choice -= 1
        out[index] = <uint8_t>lowest_bit(squares)
        row = row_below(&row, squares & (0 - squares), tails.allowed[index + 1])
