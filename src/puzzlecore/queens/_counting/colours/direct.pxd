# Count boards without making their tables, where those would serve no other board.
#
# The colour with more queens has fewer placements, and only these are added to the counters. Each
# placement of the other colour then reads the counter of the columns that it leaves.

from libc.stdint cimport uint32_t, uint64_t

from puzzlecore._simd.bits cimport popcount
from puzzlecore.queens._counting.colours.counters cimport clear_counters, sum_of
from puzzlecore.queens._counting.colours.inner cimport set_attacks
from puzzlecore.queens._counting.colours.colour_rows cimport lack_diagonals
from puzzlecore.queens._counting.colours.tables cimport Colour, Filler, order_colour, widen

# A colour, and its rows. Both colours have one slot for each board, in the same order.
cdef struct Side:
    Colour* colour
    uint32_t rows


cdef inline uint64_t count_directly(
    Filler* filler, Side white, Side black, uint32_t labels, int first
) noexcept nogil:
    """The solutions on the boards of one search, from the `first` slot."""
    cdef Side heavy = white if popcount(white.rows) > popcount(black.rows) else black
    cdef Side light = black if heavy.colour == white.colour else white
    if lack_diagonals(heavy.rows, filler.widest_columns[popcount(heavy.rows)]):
        return 0
    cdef int slot, size = min(filler.together, white.colour.size - first)
    cdef int counters = 1 << filler.inner.columns - 1
    cdef uint64_t placements, of_board, counted, solutions = 0
    while True:
        placements, counted = search_side(filler, heavy, labels, first, size, False), 0
        for slot in range(size):
            of_board = sum_of(&filler.counters, slot * counters, counters, placements)
            light.colour.slots[first + slot].boards = of_board != 0
            counted += of_board
        if counted == placements:
            solutions = search_side(filler, light, labels, first, size, True)
        clear_counters(&filler.counters, 0, size * counters)
        if counted == placements or not widen(filler):
            return solutions


cdef inline uint64_t search_side(
    Filler* filler, Side side, uint32_t labels, int first, int size, bint reads
) noexcept nogil:
    order_colour(filler, side.rows, labels, side.rows & labels)
    filler.inner.forked, side.colour.kept = False, 0
    set_attacks(&filler.inner)
    return filler.search(filler, side.colour, &side.colour.slots[first], size, 0, reads)
