"""Count the boards that complete some prefixes, a vector of partial boards at a time.

A scalar search mispredicts a branch at almost every queen. Keeping a stack of partial boards for
each row turns those branches into a filter.
"""

from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport free, malloc

from puzzlecore._simd.lanes cimport (
    ALL32, LANES32, Lanes32, Mask, and32, but32, disjoint32, down32, load32, mask_count, or32,
    pack32, splat32, store32, sub32, up32,
)
from puzzlecore._simd.stop cimport stop_requested

cdef enum:
    MAX_ROWS = 32
    BATCH = 128  # Boards in one pass: more spreads its cost, fewer stays in the first-level cache.
    ROOM = 2 * BATCH + 16

# The partial boards that await a queen in one row.
cdef struct Stack:
    uint32_t free_columns[ROOM]
    uint32_t left[ROOM]
    uint32_t right[ROOM]
    uint32_t untried[ROOM]
    int size

cdef struct Search:
    Stack stacks[MAX_ROWS]
    uint32_t allowed[MAX_ROWS]
    int n
    uint64_t found  # It grows by one at a time, so it cannot overflow within centuries.
    const char* stop


cdef inline void place_queens(Search* search, int row, int start, bint last) noexcept nogil:
    """Give each board from `start` up its next queen. With `last`, one row is left after it."""
    cdef Stack* parents = &search.stacks[row]
    cdef Stack* children = parents + 1
    cdef Lanes32 next_allowed = splat32(search.allowed[row + 1])
    cdef Lanes32 later_allowed = splat32(0 if last else search.allowed[row + 2])
    cdef Lanes32 free_columns, left, right, untried, queen, later
    cdef int at = start, end = parents.size, kept = start, born = children.size
    cdef Mask keep
    while at < end:
        free_columns, untried = load32(&parents.free_columns[at]), load32(&parents.untried[at])
        left, right = load32(&parents.left[at]), load32(&parents.right[at])
        at += LANES32
        queen = and32(untried, sub32(splat32(0), untried))
        keep = ALL32 ^ disjoint32(untried, sub32(untried, queen))
        push(parents, kept, free_columns, left, right, sub32(untried, queen), keep)
        kept += mask_count(keep)

        free_columns = sub32(free_columns, queen)
        left, right = up32(or32(left, queen), 1), down32(or32(right, queen), 1)
        untried = but32(free_columns, or32(left, right))
        keep = ALL32 ^ disjoint32(untried, next_allowed)
        if not last:
            # Many children would die one row later; dropping them now spares a pass.
            later = but32(free_columns, or32(up32(left, 1), down32(right, 1)))
            keep &= ~disjoint32(later, later_allowed)
            push(children, born, free_columns, left, right, and32(untried, next_allowed), keep)
        born += mask_count(keep)
    parents.size = kept
    if last:
        search.found += born
    else:
        children.size = born


cdef inline void push(
    Stack* stack, int at, Lanes32 free_columns, Lanes32 left, Lanes32 right, Lanes32 untried,
    Mask keep,
) noexcept nogil:
    pack32(&stack.free_columns[at], free_columns, keep)
    pack32(&stack.left[at], left, keep)
    pack32(&stack.right[at], right, keep)
    pack32(&stack.untried[at], untried, keep)


cdef void shrink(Search* search, int row, int limit) noexcept nogil:
    """Work on a row until its stack is below `limit`, and those under it are below a batch."""
    cdef Stack* stack = &search.stacks[row]
    while stack.size >= limit and not stop_requested(search.stop):
        if stack.size < BATCH:
            # Fill the last vector with boards that have no children.
            store32(&stack.free_columns[stack.size], splat32(0))
            store32(&stack.untried[stack.size], splat32(0))
        if row == search.n - 2:
            place_queens(search, row, max(0, stack.size - BATCH), True)
        else:
            place_queens(search, row, max(0, stack.size - BATCH), False)
            shrink(search, row + 1, BATCH)


cdef int start_from(Search* search, tuple prefix) except -1:
    cdef uint32_t free_columns = <uint32_t>((<uint64_t>1 << search.n) - 1), left = 0, right = 0
    cdef uint32_t queen
    cdef int row = len(prefix)
    cdef Stack* stack = &search.stacks[row]
    for column in prefix:
        queen = <uint32_t>1 << <int>column
        free_columns, left, right = free_columns ^ queen, (left | queen) << 1, (right | queen) >> 1
    stack.free_columns[stack.size] = free_columns
    stack.left[stack.size], stack.right[stack.size] = left, right
    stack.untried[stack.size] = search.allowed[row] & free_columns & ~(left | right)
    stack.size += stack.untried[stack.size] != 0
    return 0


def completions(list allowed, list prefixes, bytearray stop):
    """How many boards start with one of the prefixes. Meaningless once `stop` is set.

    The prefixes are legal, of one length, and leave at least two rows.
    """
    cdef int row, first_row = len(prefixes[0]) if prefixes else 0
    if not first_row + 2 <= len(allowed) <= MAX_ROWS:
        raise ValueError("a prefix must leave two rows of a board of at most 32")
    cdef Search* search = <Search*>malloc(sizeof(Search))
    if not search:
        raise MemoryError
    try:
        search.n, search.found, search.stop = len(allowed), 0, stop
        for row in range(search.n):
            search.allowed[row], search.stacks[row].size = allowed[row], 0
        for prefix in prefixes:
            start_from(search, prefix)
            if search.stacks[first_row].size == BATCH:
                with nogil:
                    shrink(search, first_row, BATCH)
            if stop[0]:
                break
        with nogil:
            for row in range(first_row, search.n - 1):
                shrink(search, row, 1)
        return search.found
    finally:
        free(search)
