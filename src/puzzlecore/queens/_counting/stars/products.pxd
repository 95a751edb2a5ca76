# Multiply the two colours' tables on one board, for all pairs of members.

from libc.stdint cimport uint16_t, uint32_t, uint64_t

from puzzlecore._simd.bits cimport low_bits
from puzzlecore._simd.vectors.slices cimport SLICE_LANES
from puzzlecore.queens._counting.stars.cells cimport SlotCells

cdef enum:
    GROUP = 16  # Cells whose products are added up in 64 bits, while their lines are in the cache.
    CELL_LIMIT = 1 << 30  # So every cell must be below this.

# A lane of a white table and one of a black table, and what their products count for.
cdef struct Term:
    int white_table
    int white_lane
    int black_table
    int black_lane
    int weights[2]  # In a cell whose key is below the outer set's, and in one that ties.

cdef struct BoardProduct:
    const Term* terms
    size_t term_count
    uint32_t* whites  # The first table of each colour.
    uint32_t* blacks
    size_t table_size
    int size  # Of white's cells.
    int white_shift  # Of the board, in each colour's slot.
    int black_shift
    const uint16_t* keys  # Of the cells, or NULL if all count as lesser.
    int key
    # The sum is low + 2^32 high. Each gains under 2^36 from each of under 2^20 groups and terms.
    uint64_t low
    uint64_t high


cdef inline void multiply_board(BoardProduct* product, SlotCells* cells) noexcept nogil:
    cdef uint32_t whites[GROUP]
    cdef uint32_t blacks[GROUP]
    cdef uint32_t cell, everything = low_bits(cells.width)
    cdef size_t at, grouped
    cdef int tied, order
    for tied in range(2):
        grouped = 0
        for at in range(cells.count[0][product.size]):
            cell = cells.columns[cells.first[product.size] + at]
            order = product.keys[cell] - product.key if product.keys else -1
            if order == 0 if tied else order < 0:
                whites[grouped] = cells.place[cell << product.white_shift] * SLICE_LANES
                cell ^= everything
                blacks[grouped] = cells.place[cell << product.black_shift] * SLICE_LANES
                grouped += 1
            if grouped == GROUP:
                add_group(product, whites, blacks, GROUP, tied)
                grouped = 0
        add_group(product, whites, blacks, grouped, tied)


cdef inline void add_group(
    BoardProduct* product, const uint32_t* whites, const uint32_t* blacks, size_t cells, int tied
) noexcept nogil:
    cdef const Term* term = product.terms
    cdef uint32_t* white
    cdef uint32_t* black
    cdef uint64_t found
    cdef size_t at
    for _ in range(product.term_count if cells else 0):
        white = product.whites + term.white_table * product.table_size + term.white_lane
        black = product.blacks + term.black_table * product.table_size + term.black_lane
        found = 0
        for at in range(cells):
            found += <uint64_t>white[whites[at]] * black[blacks[at]]
        product.low += <uint32_t>found * <uint64_t>term.weights[tied]
        product.high += (found >> 32) * term.weights[tied]
        term += 1
