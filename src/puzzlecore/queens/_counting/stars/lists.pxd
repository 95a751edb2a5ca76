# Lists of placements, one for each cell of some size, built a row at a time.
#
# A placement is the diagonals that it leaves open: a word of rising ones, and one of falling ones.
# They are numbered modulo 32. One colour has at most 32 of each on a board, and a cell fits on one
# board, so no two that a placement could take have the same number.
#
# A stored list is read once for each free column of the next row, and few placements leave that
# square open. So it is stored in sheaves: column c reads sheaf c mod SHEAVES, which has only the
# placements that leave one of its columns open.

from libc.stdint cimport uint32_t

from puzzlecore._simd.bits cimport low_bits, lowest_bit
from puzzlecore._simd.vectors.lanes cimport (
    ALL32, LANES32, Lanes32, Mask, and32, but32, disjoint32, down_each32, load32, mask_count, or32,
    pack32, splat32, store32, top_bits32, up_each32,
)
from puzzlecore.queens._counting.stars.cells cimport (
    MOST_CELLS, MOST_COLUMNS, SlotCells, within_reach,
)

cdef enum:
    SHEAVES = 2  # More are shorter to read, and dearer to write.
    SHEAF_ROOM = 7 << 18  # Placements, in all the lists of a level.
    # From a rising word to its falling one. Past the room, a vector or a slice may run on.
    FALLING = SHEAF_ROOM + 176
    SHEAF_WORDS = 2 * FALLING

# The lists of all cells of one size. Closed placements fill each sheaf up to whole vectors.
cdef struct ListLevel:
    uint32_t* words  # SHEAF_WORDS for each sheaf.
    uint32_t start[MOST_CELLS + 1][SHEAVES]
    size_t longest  # No sheaf of one list has more.

cdef struct InnerSquare:
    uint32_t rising_to_top  # The shift that makes its diagonal a word's top bit.
    uint32_t falling_to_top
    uint32_t rising
    uint32_t falling
    size_t sheaf

# A vector of placements, and those that leave some square open.
cdef struct Tested:
    Lanes32 rising
    Lanes32 falling
    Mask fits

cdef struct InnerRow:
    InnerSquare squares[MOST_COLUMNS]
    uint32_t sheaves[SHEAVES]  # The columns of each.
    int first_rising  # The diagonal of column 0.
    int rising_less_falling  # The same for all its squares, modulo 32.


cdef inline int rising_of(int row, int column) noexcept nogil:
    return column + row >> 1 & 31


cdef inline int falling_of(int row, int column) noexcept nogil:
    return column - row + 65 >> 1 & 31


cdef inline uint32_t rotated(uint32_t word, int by) noexcept nogil:
    return word << (by & 31) | word >> (-by & 31)


cdef inline void set_inner_row(InnerRow* inner, int row) noexcept nogil:
    cdef int column, rising, falling
    cdef uint32_t one = 1
    for column in range(SHEAVES):
        inner.sheaves[column] = 0
    for column in range(MOST_COLUMNS):
        rising, falling = rising_of(row, 2 * column + 1), falling_of(row, 2 * column + 1)
        inner.squares[column] = InnerSquare(
            31 - rising, 31 - falling, one << rising, one << falling, column % SHEAVES
        )
        inner.sheaves[column % SHEAVES] |= one << column
    inner.first_rising = rising_of(row, 1)
    inner.rising_less_falling = rising_of(row, 1) - falling_of(row, 1) & 31


cdef inline void close_vector(uint32_t* end) noexcept nogil:
    """Write a vector of closed placements. With no rising diagonal open, the falling are moot."""
    store32(end, splat32(0))


cdef inline Tested tested(
    const uint32_t* at, Lanes32 rising_to_top, Lanes32 falling_to_top
) noexcept nogil:
    cdef Tested found
    found.rising, found.falling = load32(at), load32(at + FALLING)
    found.fits = top_bits32(
        and32(up_each32(found.rising, rising_to_top), up_each32(found.falling, falling_to_top))
    )
    return found


cdef inline size_t write_list(
    uint32_t* to, ListLevel* shorter, const SlotCells* cells, uint32_t cell, InnerRow* row
) noexcept nogil:
    """A cell's list: that of each cell with a column less, with a queen in that column of the row.

    Returns its length, which is at most `shorter.longest` for each column.
    """
    cdef uint32_t rest = cell
    cdef size_t length = 0, place
    cdef uint32_t* at
    cdef uint32_t* end
    cdef InnerSquare* square
    cdef Lanes32 rising_to_top, falling_to_top, rising_taken, falling_taken
    cdef Tested now, ahead
    while rest:
        square, place = &row.squares[lowest_bit(rest)], cells.place[cell ^ rest & ~(rest - 1)]
        rest &= rest - 1
        at = shorter.words + square.sheaf * SHEAF_WORDS
        end = at + shorter.start[place + 1][square.sheaf]
        at += shorter.start[place][square.sheaf]
        rising_to_top, rising_taken = splat32(square.rising_to_top), splat32(square.rising)
        falling_to_top, falling_taken = splat32(square.falling_to_top), splat32(square.falling)
        # Each vector is tested a turn ahead, so that its packing does not wait for that.
        ahead = tested(at, rising_to_top, falling_to_top)
        while at < end:
            at += LANES32
            now, ahead = ahead, tested(at, rising_to_top, falling_to_top)
            pack32(to + length, but32(now.rising, rising_taken), now.fits)
            pack32(to + length + FALLING, but32(now.falling, falling_taken), now.fits)
            length += mask_count(now.fits)
    return length


cdef inline bint store_list(
    ListLevel* level, size_t place, uint32_t* placements, size_t length, uint32_t free_columns,
    InnerRow* next_row, size_t room,
) noexcept nogil:
    """Append a list to a level. False if its sheaves may not fit in `room`."""
    cdef Lanes32 squares[SHEAVES]
    cdef size_t ends[SHEAVES]
    cdef uint32_t* words = level.words
    cdef size_t at = 0
    cdef int sheaf
    cdef Lanes32 rising, falling, both
    cdef Lanes32 up = splat32(next_row.rising_less_falling)
    cdef Lanes32 down = splat32(-next_row.rising_less_falling & 31)
    cdef Mask keep
    for sheaf in range(SHEAVES):
        ends[sheaf] = level.start[place][sheaf]
        squares[sheaf] = splat32(
            rotated(free_columns & next_row.sheaves[sheaf], next_row.first_rising)
        )
        if ends[sheaf] + length > room:
            return False
    close_vector(placements + length)
    while at < length:
        rising, falling = load32(placements + at), load32(placements + at + FALLING)
        both = and32(rising, or32(up_each32(falling, up), down_each32(falling, down)))
        for sheaf in range(SHEAVES):
            keep = ALL32 ^ disjoint32(both, squares[sheaf])
            pack32(words + sheaf * SHEAF_WORDS + ends[sheaf], rising, keep)
            pack32(words + sheaf * SHEAF_WORDS + ends[sheaf] + FALLING, falling, keep)
            ends[sheaf] += mask_count(keep)
        at += LANES32
    for sheaf in range(SHEAVES):
        close_vector(words + sheaf * SHEAF_WORDS + ends[sheaf])
        level.start[place + 1][sheaf] = (ends[sheaf] + LANES32 - 1) // <size_t>LANES32 * LANES32
    level.longest = max(level.longest, length)
    return True


cdef inline bint write_level(
    ListLevel* level, ListLevel* shorter, uint32_t* placements, const SlotCells* cells, int size,
    int shifts, InnerRow* rows, size_t room,
) noexcept nogil:
    """Put a queen in the first of two rows. False if the lists may not fit in `room`."""
    cdef uint32_t cell, free_columns
    cdef size_t at, length
    level.longest = 0
    for at in range(cells.count[shifts][size]):
        cell = cells.columns[cells.first[size] + at]
        length = write_list(placements, shorter, cells, cell, rows)
        free_columns = low_bits(cells.width + shifts) & within_reach(cells, cell) & ~cell
        if not store_list(level, at, placements, length, free_columns, rows + 1, room):
            return False
    return True
