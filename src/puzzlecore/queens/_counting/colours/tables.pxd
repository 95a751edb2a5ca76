# Fill one colour's tables for a batch of outer sets.
#
# A slot is an outer set, with the consecutive boards of a chain on which this colour has just that
# set. They differ only in their inner columns, so one search over all of those fills their tables.

from libc.stdint cimport uint16_t, uint32_t, uint64_t

from puzzlecore._simd.bits cimport lowest_bit
from puzzlecore.queens._counting.colours.counters cimport (
    COUNTERS, GROUP, Counters, add_placements, copy_to_table, take_sum,
)
from puzzlecore.queens._counting.colours.inner cimport (
    SLOT_BITS, Inner, place_inner_rows, set_attacks,
)
from puzzlecore.queens._counting.colours.labels cimport MOST_N
from puzzlecore.queens._counting.colours.outer cimport (
    OUTER_ROOM, Outer, Roots, add_outer_set, place_outer_rows,
)
from puzzlecore.queens._counting.colours.rows cimport order_rows

cdef enum:
    MOST_BOARDS = 512  # In a batch.
    MOST_CELLS = 1 << 19  # In one colour's tables, for a batch.
    MOST_ROOTS = 1 << 19  # Outer placements that one colour keeps from one window to the next.
    SLOT_BOARDS = 4  # More share more of a search, but each doubles its counters.

cdef struct Slot:
    uint32_t outer_set
    int shift  # Where its first board's inner columns start.
    int boards
    int first_table
    int cells  # How many of each table's cells will be used.

cdef struct Colour:
    Slot slots[MOST_BOARDS]
    int size
    int tables
    uint16_t counter_of[SLOT_BOARDS][2 * COUNTERS + GROUP]  # For each board of a slot, and cell.
    uint32_t outer_rows  # Those that the tables were filled for, with the first moved to row 0.
    uint64_t inner_rows  # Moved with them, from row 32.
    bint filled
    int kept  # How many searches, from the first, have their outer placements kept.
    int first_root[MOST_BOARDS + 1]  # Of each of those, and of the room after them.
    uint32_t rising[MOST_ROOTS]
    uint32_t falling[MOST_ROOTS]
    uint32_t tags[MOST_ROOTS]
    uint32_t cells[MOST_CELLS]

cdef struct Filler:
    Inner inner
    Outer outer
    Counters counters
    int widest  # Counter, in bytes.
    bint overflowed  # Even the widest did.
    int most_roots
    int most_boards  # In a slot.
    int first_cell  # Of those with as many columns as the batch's tables have.
    int table_size  # With room for a group of cells to run on.
    int together  # Slots in one search.
    uint32_t outer_allowed[MOST_N]
    uint32_t inner_allowed[MOST_N]
    const char* stop


cdef inline void clear_batch(Colour* colour) noexcept nogil:
    colour.size = colour.tables = 0
    colour.filled = False


cdef inline uint32_t* add_board(
    Filler* filler, Colour* colour, uint32_t outer_set, int shift, int cells, bint follows
) noexcept nogil:
    """Where this colour's table will be, for a board that `follows` the last one or not."""
    cdef Slot* slot = &colour.slots[max(0, colour.size - 1)]
    cdef int moved = shift - slot.shift
    if not (follows and moved < filler.most_boards and outer_set << moved == slot.outer_set):
        slot, moved = &colour.slots[colour.size], 0
        slot[0] = Slot(outer_set, shift, 0, colour.tables, cells)
        colour.size += 1
    slot.boards = moved + 1
    colour.tables = slot.first_table + slot.boards
    return &colour.cells[(slot.first_table + moved) * filler.table_size]


cdef inline void fill(
    Filler* filler, Colour* colour, uint32_t rows, uint32_t labels
) noexcept nogil:
    """Bring the tables up to date for these rows. A table is the same wherever they are moved."""
    cdef uint32_t outer_rows = rows & ~labels
    cdef int origin = lowest_bit(outer_rows) if outer_rows else 0
    cdef uint64_t inner_rows = <uint64_t>(rows & labels) << 32 - origin
    cdef bint same_outer_rows = colour.filled and outer_rows >> origin == colour.outer_rows
    if same_outer_rows and inner_rows == colour.inner_rows:
        return
    colour.filled, colour.outer_rows, colour.inner_rows = True, outer_rows >> origin, inner_rows
    order_rows(&filler.outer.rows, outer_rows, rows, origin, filler.outer_allowed)
    order_rows(&filler.inner.rows, rows & labels, rows, origin, filler.inner_allowed)
    set_attacks(&filler.inner)
    if not same_outer_rows:
        colour.kept = 0

    cdef int number = 0, size
    cdef uint64_t placements
    cdef bint exact
    cdef const Slot* slots
    while number * filler.together < colour.size:
        slots = &colour.slots[number * filler.together]
        size = min(filler.together, colour.size - number * filler.together)
        placements = search(filler, colour, slots, size, number)
        exact = collect(filler, colour, slots, size, placements) == placements
        if not exact and filler.counters.width < filler.widest:
            filler.counters.width *= 2
        else:
            filler.overflowed |= not exact
            number += 1


cdef inline uint64_t search(
    Filler* filler, Colour* colour, const Slot* slots, int size, int number
) noexcept nogil:
    """Count the placements of some slots into the counters, and return how many there were."""
    cdef int start = colour.first_root[min(number, colour.kept)]
    cdef Roots roots = Roots(&colour.rising[start], &colour.falling[start], &colour.tags[start], 0)
    cdef int slot, admitted, count, room = filler.most_roots - start
    cdef bint listed = number < colour.kept, whole = True
    cdef uint64_t placements = 0
    if listed:
        roots.size = colour.first_root[number + 1] - start
    else:
        for slot in range(size):
            add_outer_set(
                &filler.outer, &roots, slots[slot].outer_set,
                slot | (1 << slots[slot].boards - 1) - 1 << SLOT_BITS,
            )
    while True:
        listed = listed or place_outer_rows(&filler.outer, &roots, room, filler.stop)
        admitted = 0
        while True:
            count = place_inner_rows(&filler.inner, &roots, &admitted, filler.stop)
            if count == 0:
                break
            placements += count
            add_placements(&filler.counters, filler.inner.levels[0].fields, count)
        if listed:
            break
        roots.size, whole = 0, False
    if whole and number == colour.kept and roots.size + 2 * OUTER_ROOM <= room:
        colour.kept += 1
        colour.first_root[colour.kept] = start + roots.size
    return placements


cdef inline uint64_t collect(
    Filler* filler, Colour* colour, const Slot* slots, int size, uint64_t placements
) noexcept nogil:
    """Move the counts to the tables, and return their sum."""
    cdef uint64_t total = 0
    cdef int slot, board, first, used
    for slot in range(size):
        first = slot << filler.inner.cell_bits - 1
        for board in range(slots[slot].boards):
            copy_to_table(
                &filler.counters,
                first,
                &colour.counter_of[board][filler.first_cell],
                &colour.cells[(slots[slot].first_table + board) * filler.table_size],
                slots[slot].cells,
            )
        used = 1 << filler.inner.columns + slots[slot].boards - 2
        total += take_sum(&filler.counters, first, used, placements)
    return total
