# Which pairs of columns each list is counted with: those that make it a cell that will be used.
#
# All fills of a slot have the same, so they are worked out once.

from libc.stdint cimport uint8_t, uint16_t, uint32_t

from puzzlecore._simd.bits cimport lowest_bit, popcount
from puzzlecore.queens._counting.stars.cells cimport (
    MOST_CELLS, MOST_COLUMNS, SlotCells, lowered,
)

cdef enum:
    FAN = 3  # Pairs with one column in common are counted together, to save loads; 4 is no quicker.
    # The most cells times their pairs of columns, at size 9: (C(16, 9) + 4 C(15, 8)) C(9, 2).
    MOST_PAIRS = 1338480

cdef struct ColumnPair:
    uint8_t left
    uint8_t right
    uint16_t place  # Of the cell that they make.

# The pairs of one list: first in fans of FAN, then of one less, and so on.
cdef struct Fans:
    uint32_t cell
    uint32_t columns  # Of all its pairs.
    uint8_t fans[FAN + 1]  # By their size.
    uint32_t first_pair

cdef struct Wanted:
    size_t lists
    Fans of_list[MOST_CELLS]
    ColumnPair pairs[MOST_PAIRS]
    uint32_t partners[MOST_CELLS]  # By cell with a column less: the columns that complete it.


cdef inline void list_wanted(
    Wanted* wanted, const SlotCells* cells, int size, int shift, const uint16_t* keys, int most_key
) noexcept nogil:
    """For the cells of a size from 2, with no key greater than `most_key` if they have `keys`."""
    cdef size_t at, pairs = 0
    cdef uint32_t cell, rest, column
    cdef Fans* fans
    for at in range(cells.count[shift][size - 1]):
        wanted.partners[at] = 0
    for at in range(cells.count[shift][size]):
        cell = rest = cells.columns[cells.first[size] + at]
        if keys and keys[lowered(cell)] > most_key:
            continue
        while rest:
            column = rest & ~(rest - 1)
            wanted.partners[cells.place[cell ^ column]] |= column
            rest ^= column
    wanted.lists = 0
    for at in range(cells.count[shift][size - 2]):
        fans = &wanted.of_list[wanted.lists]
        fans.cell, fans.first_pair = cells.columns[cells.first[size - 2] + at], pairs
        pairs += list_fans(wanted, fans, cells, shift)
        wanted.lists += fans.columns != 0


cdef inline size_t list_fans(
    Wanted* wanted, Fans* fans, const SlotCells* cells, int shift
) noexcept nogil:
    """Returns the number of pairs."""
    cdef uint32_t rights[MOST_COLUMNS]
    cdef uint32_t cell, one = 1
    cdef int left, right, fan, width = cells.width
    cdef ColumnPair* pair = &wanted.pairs[fans.first_pair]
    fans.columns = 0
    for left in range(width + shift):
        cell, rights[left] = fans.cell | one << left, 0
        if cell != fans.cell and lowered(cell) >> width == 0:
            rights[left] = wanted.partners[cells.place[cell]] >> left << left
        if rights[left]:
            fans.columns |= rights[left] | one << left
    for fan in range(FAN, 0, -1):
        fans.fans[fan] = 0
        for left in range(width + shift):
            while popcount(rights[left]) >= fan:
                fans.fans[fan] += 1
                for _ in range(fan):
                    right = lowest_bit(rights[left])
                    rights[left] &= rights[left] - 1
                    cell = fans.cell | one << left | one << right
                    pair[0] = ColumnPair(left, right, cells.place[cell])
                    pair += 1
    return pair - &wanted.pairs[fans.first_pair]
