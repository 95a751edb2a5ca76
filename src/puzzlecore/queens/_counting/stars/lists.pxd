# Lists of placements, one for each cell of some size, built a row at a time.
#
# A placement is the diagonals that it leaves open: a word of rising ones, and one of falling ones.
# They are numbered modulo 32. One colour has at most 32 of each on a board, and a cell fits on one
# board, so no two that a placement could take have the same number.

from libc.stdint cimport uint32_t

from puzzlecore._simd.bits cimport lowest_bit
from puzzlecore._simd.lanes cimport (
    LANES32, Lanes32, Mask, and32, but32, load32, mask_count, pack32, splat32, store32, top_bits32,
    up_each32,
)
from puzzlecore.queens._counting.stars.cells cimport MOST_CELLS, MOST_COLUMNS, SlotCells

cdef enum:
    LEVEL_ROOM = 1 << 22  # Placements.
    # From a rising word to its falling one. Past the room, a vector or a slice may run on.
    FALLING = LEVEL_ROOM + 528

# The lists of all cells of one size. Each is filled up to whole vectors with closed placements.
cdef struct ListLevel:
    uint32_t words[2 * FALLING]
    uint32_t start[MOST_CELLS + 16 - MOST_CELLS % 16]

cdef struct InnerSquare:
    uint32_t rising_to_top  # The shift that makes its diagonal a word's top bit.
    uint32_t falling_to_top
    uint32_t rising
    uint32_t falling

cdef struct InnerRow:
    InnerSquare squares[MOST_COLUMNS]


cdef inline int rising_of(int row, int column) noexcept nogil:
    return row + column >> 1 & 31


cdef inline int falling_of(int row, int column) noexcept nogil:
    return row - column + 64 >> 1 & 31


cdef inline void set_inner_row(InnerRow* squares, int row) noexcept nogil:
    cdef int column, rising, falling
    cdef uint32_t one = 1
    for column in range(MOST_COLUMNS):
        rising, falling = rising_of(row, 2 * column + 1), falling_of(row, 2 * column + 1)
        squares.squares[column] = InnerSquare(
            31 - rising, 31 - falling, one << rising, one << falling
        )


cdef inline uint32_t* close_vector(uint32_t* end) noexcept nogil:
    """Write a vector of closed placements, and return its end."""
    store32(end, splat32(0))
    store32(end + FALLING, splat32(0))
    return end + LANES32


cdef inline size_t whole_vectors(size_t placements) noexcept nogil:
    return (placements + LANES32 - 1) // <size_t>LANES32 * LANES32


cdef inline size_t write_list(
    uint32_t* to, ListLevel* shorter, const SlotCells* cells, uint32_t cell, InnerRow* row
) noexcept nogil:
    """A cell's list: that of each cell with a column less, with a queen in that column of the row.

    Returns its length, which is at most that of all of `shorter`.
    """
    cdef uint32_t rest = cell
    cdef size_t length = 0, place
    cdef const uint32_t* at
    cdef const uint32_t* end
    cdef const InnerSquare* square
    cdef Lanes32 rising, falling, rising_to_top, falling_to_top, rising_taken, falling_taken
    cdef Mask fits
    while rest:
        square, place = &row.squares[lowest_bit(rest)], cells.place[cell ^ rest & ~(rest - 1)]
        rest &= rest - 1
        at, end = shorter.words + shorter.start[place], shorter.words + shorter.start[place + 1]
        rising_to_top, rising_taken = splat32(square.rising_to_top), splat32(square.rising)
        falling_to_top, falling_taken = splat32(square.falling_to_top), splat32(square.falling)
        while at < end:
            rising, falling = load32(at), load32(at + FALLING)
            fits = top_bits32(
                and32(up_each32(rising, rising_to_top), up_each32(falling, falling_to_top))
            )
            pack32(to + length, but32(rising, rising_taken), fits)
            pack32(to + length + FALLING, but32(falling, falling_taken), fits)
            length += mask_count(fits)
            at += LANES32
    return length


cdef inline size_t most_in_list(
    ListLevel* shorter, const SlotCells* cells, uint32_t cell
) noexcept nogil:
    cdef uint32_t rest = cell
    cdef size_t most = 0, place
    while rest:
        place = cells.place[cell ^ rest & ~(rest - 1)]
        most += shorter.start[place + 1] - shorter.start[place]
        rest &= rest - 1
    return most


cdef inline bint write_level(
    ListLevel* level, ListLevel* shorter, const SlotCells* cells, int size, int shift, int row,
    size_t room,
) noexcept nogil:
    """Put a queen in one more inner row. False if the lists may not fit in `room`."""
    cdef InnerRow squares
    cdef const uint32_t* columns = &cells.columns[cells.first[size]]
    cdef size_t at, length, used = 0
    set_inner_row(&squares, row)
    level.start[0] = 0
    for at in range(cells.count[shift][size]):
        if used + most_in_list(shorter, cells, columns[at]) > room:
            return False
        length = write_list(level.words + used, shorter, cells, columns[at], &squares)
        close_vector(level.words + used + length)
        used += whole_vectors(length)
        level.start[at + 1] = used
    return True
