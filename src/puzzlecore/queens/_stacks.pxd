# The vector search, which both counts and lists: a stack of partial boards for each row.
#
# A scalar search mispredicts a branch at almost every queen. Here a pass gives a batch of boards
# their next queens, and packs the children that can go on into the next stack, with no branch.
# Every board on a stack has an untried square.

from libc.stdint cimport uint32_t, uint64_t

from puzzlecore._simd.vectors.lanes cimport Lanes32, Mask, mask_count
from puzzlecore.queens._rows cimport NextRow
from puzzlecore.queens._vectors cimport (
    Lanes, both, either, lane_count, load, minus, moved_left, moved_right, overlap, pack, plus,
    splat, store, without,
)

cdef enum:
    BATCH = 256  # Boards in one pass: more spreads its cost, fewer stays in the first-level cache.
    ROOM = 2 * BATCH + 16  # `pack` writes up to 16 lanes past the end.

# A board is the masks of a NextRow and, where the caller wants it, a path that identifies it.
cdef enum:
    FREE, LEFTWARD, RIGHTWARD, UNTRIED, PATH, FIELDS

cdef union Fields:
    uint32_t narrow[FIELDS][ROOM]
    uint64_t wide[FIELDS][ROOM]

cdef struct Stack:
    Fields words
    int size

# What a pass does. A caller passes a constant, and gets a loop that does no more.
cdef enum:
    KEEP_CHILDREN = 1  # Otherwise they are only counted.
    LOOK_AHEAD = 2  # Drop the children that would die a row later, which spares them a pass.
    TRACK_PATHS = 4


cdef inline void* field(Lanes _width, Stack* stack, int name) noexcept nogil:
    if Lanes is Lanes32:
        return stack.words.narrow[name]
    else:
        return stack.words.wide[name]


cdef inline void push(Lanes width, Stack* stack, const NextRow* row, uint32_t path) noexcept nogil:
    """Add one board, if it has an untried square."""
    store(field(width, stack, FREE), stack.size, splat(width, row.free))
    store(field(width, stack, LEFTWARD), stack.size, splat(width, row.leftward))
    store(field(width, stack, RIGHTWARD), stack.size, splat(width, row.rightward))
    store(field(width, stack, UNTRIED), stack.size, splat(width, row.untried))
    store(field(width, stack, PATH), stack.size, splat(width, path))
    stack.size += row.untried != 0


cdef inline void pack_boards(
    Stack* stack, int at, Mask keep, Lanes free, Lanes leftward, Lanes rightward, Lanes untried,
    Lanes path, int mode,
) noexcept nogil:
    pack(field(free, stack, FREE), at, free, keep)
    pack(field(free, stack, LEFTWARD), at, leftward, keep)
    pack(field(free, stack, RIGHTWARD), at, rightward, keep)
    pack(field(free, stack, UNTRIED), at, untried, keep)
    if mode & TRACK_PATHS:
        pack(field(free, stack, PATH), at, path, keep)


cdef inline int place_queens(
    Lanes width, Stack* parents, const uint64_t* allowed_below, uint32_t next_choice, int mode
) noexcept nogil:
    """One pass over the stack's top batch. Return the number of children that can go on.

    A child inherits its parent's path, and the parent's then grows by `next_choice`.
    """
    cdef Stack* children = parents + 1
    cdef Lanes zero = splat(width, 0), next_allowed = splat(width, allowed_below[0])
    cdef Lanes later_allowed = splat(width, allowed_below[1] if mode & LOOK_AHEAD else 0)
    cdef Lanes free, leftward, rightward, untried, path, queen, later
    cdef int end = parents.size, at = max(0, end - <int>BATCH), kept = at, born = children.size
    cdef Mask keep
    if end < BATCH:
        # Fill the last vector with boards that have no children.
        store(field(width, parents, FREE), end, zero)
        store(field(width, parents, UNTRIED), end, zero)
    while at < end:
        free = load(width, field(width, parents, FREE), at)
        leftward = load(width, field(width, parents, LEFTWARD), at)
        rightward = load(width, field(width, parents, RIGHTWARD), at)
        untried = load(width, field(width, parents, UNTRIED), at)
        path = load(width, field(width, parents, PATH), at) if mode & TRACK_PATHS else zero
        at += lane_count(width)
        queen = both(untried, minus(zero, untried))
        untried = minus(untried, queen)
        keep = overlap(untried, untried)
        pack_boards(
            parents, kept, keep, free, leftward, rightward, untried,
            plus(path, splat(width, next_choice)), mode,
        )
        kept += mask_count(keep)

        free = minus(free, queen)
        leftward = moved_left(either(leftward, queen))
        rightward = moved_right(either(rightward, queen))
        untried = without(both(free, next_allowed), either(leftward, rightward))
        keep = overlap(untried, untried)
        if mode & LOOK_AHEAD:
            later = without(free, either(moved_left(leftward), moved_right(rightward)))
            keep &= overlap(later, later_allowed)
        if mode & KEEP_CHILDREN:
            pack_boards(children, born, keep, free, leftward, rightward, untried, path, mode)
        born += mask_count(keep)
    parents.size = kept
    born -= children.size
    if mode & KEEP_CHILDREN:
        children.size += born
    return born
