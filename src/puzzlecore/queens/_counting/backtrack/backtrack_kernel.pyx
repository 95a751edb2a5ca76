"""Count the boards that complete some prefixes, with the vector search of _stacks.pxd."""

from libc.stdint cimport uint64_t
from libc.stdlib cimport free, malloc

from puzzlecore._simd.vectors.lanes cimport splat32
from puzzlecore._simd.stop cimport stop_requested
from puzzlecore.queens._rows cimport NextRow, first_row, row_below
from puzzlecore.queens._stacks cimport BATCH, KEEP_CHILDREN, LOOK_AHEAD, Stack, place_queens, push

cdef enum:
    MAX_ROWS = 32

cdef struct Backtracking:
    Stack stacks[MAX_ROWS]
    uint64_t allowed[MAX_ROWS]
    int n
    uint64_t found  # It grows by one at a time, so it cannot overflow within centuries.
    const char* stop


cdef void drain(Backtracking* search, int row, int fewest) noexcept nogil:
    """Work until the row holds fewer than so many boards, and each row below it under a batch."""
    cdef Stack* stack = &search.stacks[row]
    while stack.size >= fewest and not stop_requested(search.stop):
        if row == search.n - 2:
            # A child with an open square in the last row is a solution.
            search.found += place_queens(splat32(0), stack, &search.allowed[row + 1], 0, 0)
        else:
            place_queens(splat32(0), stack, &search.allowed[row + 1], 0, KEEP_CHILDREN | LOOK_AHEAD)
            drain(search, row + 1, BATCH)


cdef int start_from(Backtracking* search, tuple prefix) except -1:
    cdef NextRow below = first_row(search.n, search.allowed[0])
    cdef int row, column
    for row, column in enumerate(prefix):
        below = row_below(&below, <uint64_t>1 << column, search.allowed[row + 1])
    push(splat32(0), &search.stacks[len(prefix)], &below, 0)
    return 0


def completions(list allowed, list prefixes, bytearray stop):
    """How many boards start with one of the prefixes. Meaningless once `stop` is set.

    The prefixes are legal, of one length, and leave at least two rows.
    """
    cdef int row, placed = len(prefixes[0]) if prefixes else 0
    if not placed + 2 <= len(allowed) <= MAX_ROWS:
        raise ValueError(f"a prefix must leave two rows of a board of at most {MAX_ROWS}")
    cdef Backtracking* search = <Backtracking*>malloc(sizeof(Backtracking))
    if not search:
        raise MemoryError
    try:
        search.n, search.found, search.stop = len(allowed), 0, stop
        for row in range(search.n):
            search.allowed[row], search.stacks[row].size = allowed[row], 0
        for prefix in prefixes:
            start_from(search, prefix)
            if search.stacks[placed].size == BATCH:
                with nogil:
                    drain(search, placed, BATCH)
            if stop[0]:
                break
        with nogil:
            for row in range(placed, search.n - 1):
                drain(search, row, 1)
        return search.found
    finally:
        free(search)
