# Search the last rows of many boards at once, and give their solutions in order.
#
# The vector search loses the order, so each board carries a path: the number of its prefix, then
# for each row which of its open squares it took. Sorted paths are boards in lexicographic order.

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.stdlib cimport realloc

from puzzlecore._simd.bits cimport lowest_bit
from puzzlecore._simd.vectors.lanes cimport Lanes32
from puzzlecore.queens._rows cimport NextRow, row_below
from puzzlecore.queens._stacks cimport (
    BATCH, KEEP_CHILDREN, LOOK_AHEAD, PATH, TRACK_PATHS, Stack, place_queens,
)
from puzzlecore.queens._vectors cimport Lanes


cdef enum:
    TAIL_ROWS = 10  # A choice among 10, 9, ... 1 columns takes 4, 4, 3, 3, 3, 3, 2, 2, 1, 0 bits,
    PREFIX_SHIFT = 25  # which leaves 7 bits of a path
    MOST_PREFIXES = 128  # for the prefix.


cdef struct Tails:
    Stack stacks[TAIL_ROWS]
    int shifts[TAIL_ROWS]  # Where each row's choice lies in a path,
    int bits[TAIL_ROWS]  # and how wide it is.
    int rows
    uint64_t allowed[TAIL_ROWS + 1]  # The row after the last allows nothing.
    uint32_t* paths  # Of the solutions found, followed by as much room for sorting them.
    size_t found, capacity
    uint64_t steps  # The queens placed. Without looking ahead, those of the plain search.


cdef inline void start_tails(Tails* tails, int n, const uint64_t* allowed) noexcept nogil:
    """Lay out zeroed memory for a board. Its owner frees `paths`."""
    cdef int row, bits = 0, shift = 0
    tails.rows = min(n, <int>TAIL_ROWS)
    for row in reversed(range(tails.rows)):
        tails.allowed[row] = allowed[n - tails.rows + row]
        bits += tails.rows - row > 1 << bits
        tails.shifts[row], tails.bits[row] = shift, bits
        shift += bits


cdef inline bint collect(Lanes _width, Tails* tails, Stack* last) noexcept nogil:
    """A board with an open square in its last row is a solution. False if memory ran out."""
    cdef size_t needed = tails.found + last.size
    cdef void* paths
    cdef int index
    if needed > tails.capacity:
        paths = realloc(tails.paths, 2 * 2 * needed * sizeof(uint32_t))
        if not paths:
            return False
        tails.paths, tails.capacity = <uint32_t*>paths, 2 * needed
    for index in range(last.size):
        if Lanes is Lanes32:
            tails.paths[tails.found + index] = last.words.narrow[PATH][index]
        else:
            tails.paths[tails.found + index] = <uint32_t>last.words.wide[PATH][index]
    tails.steps += last.size
    tails.found, last.size = needed, 0
    return True


cdef inline void extend(Lanes width, Tails* tails, int row, bint look_ahead) noexcept nogil:
    cdef Stack* stack = &tails.stacks[row]
    cdef const uint64_t* allowed = &tails.allowed[row + 1]
    cdef uint32_t next_choice = 1u << tails.shifts[row]
    tails.steps += min(stack.size, <int>BATCH)
    if look_ahead and row + 2 < tails.rows:
        place_queens(width, stack, allowed, next_choice, KEEP_CHILDREN | TRACK_PATHS | LOOK_AHEAD)
    else:
        place_queens(width, stack, allowed, next_choice, KEEP_CHILDREN | TRACK_PATHS)


cdef inline bint search_tails(Lanes width, Tails* tails, bint look_ahead) noexcept nogil:
    """Turn the first stack's boards into the paths of their solutions. False if memory ran out.

    Rows are emptied from the top. Those below the top one wait until they have a full batch.
    """
    cdef int top = 0, row = 0
    tails.found = tails.steps = 0
    while top < tails.rows:
        if tails.stacks[row].size < (1 if row == top else <int>BATCH):
            top += row == top
            row = max(top, row - 1)
        elif row + 1 < tails.rows:
            extend(width, tails, row, look_ahead)
            row += 1
        elif not collect(width, tails, &tails.stacks[row]):
            return False
    return True


cdef inline void sort_by_byte(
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


cdef inline void sort_paths(Tails* tails) noexcept nogil:
    cdef int shift
    if tails.found > 1:
        for shift in range(0, 32, 16):
            sort_by_byte(tails.paths + tails.found, tails.paths, tails.found, shift)
            sort_by_byte(tails.paths, tails.paths + tails.found, tails.found, shift + 8)


cdef inline void follow(
    const Tails* tails, NextRow row, uint32_t path, uint8_t* out
) noexcept nogil:
    """Write the columns that a path chose, from the row below its prefix."""
    cdef int index
    cdef uint32_t choice
    cdef uint64_t squares
    for index in range(tails.rows):
        choice = path >> tails.shifts[index] & ((1u << tails.bits[index]) - 1)
        # Most choices are among the first three squares, and those take no branch.
        squares = row.untried & (row.untried - (choice > 0))
        squares &= squares - (choice > 1)
        while choice > 2:
            squares &= squares - 1
            choice -= 1
        out[index] = <uint8_t>lowest_bit(squares)
        row = row_below(&row, squares & (0 - squares), tails.allowed[index + 1])
