# Fill one colour's tables for a batch of outer sets.
#
# A slot is an outer set, with the consecutive boards of a bracelet on which this colour has that
# set. They differ only in their inner columns, so one search over all of those fills their tables.

from libc.stdint cimport uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from puzzlecore._simd.bits cimport lowest_bit, popcount
from puzzlecore.queens._counting.colours.counters cimport (
    COUNTERS, GROUP, Counters, add_placements, clear_counters, copy_to_table, read_counters, sum_of,
)
from puzzlecore.queens._counting.colours.inner cimport (
    SLOT_BITS, Inner, place_inner_rows, set_attacks,
)
from puzzlecore.queens._counting.colours.labels cimport MOST_N
from puzzlecore.queens._counting.colours.outer cimport (
    OUTER_ROOM, Outer, Roots, add_outer_set, place_outer_rows,
)
from puzzlecore.queens._counting.colours.colour_rows cimport (
    MOST_ROWS, add_last_row, lack_diagonals, order_rows,
)

cdef enum:
    MOST_BOARDS = 512  # In a batch.
    MOST_CELLS = 1 << 19  # In one colour's tables, for a batch.
    MOST_ROOTS = 1 << 19  # Outer placements that one colour keeps from one window to the next.
    SLOT_BOARDS = 3  # More share more of a search, but each doubles its counters.

cdef struct Slot:
    uint32_t outer_set
    int shift  # Where its first board's inner columns start.
    int boards
    int first_board
    int cells  # How many of each table's cells will be used.

# A colour's rows, moved so that its first outer row is row 0. A table depends on no more.
cdef struct Shape:
    uint32_t outer_rows
    uint64_t inner_rows  # From bit 32.

# The tables of all slots, for one window.
cdef struct Tables:
    bint filled
    Shape shape
    uint32_t cells[MOST_CELLS]

cdef struct Colour:
    Slot slots[MOST_BOARDS]
    int size
    int boards
    # For a plain search and each window of a forked one, each board of a slot, and each cell.
    uint16_t counter_of[3][SLOT_BOARDS][COUNTERS + GROUP]
    Tables first  # An even board's last window comes round to them again.
    Tables latest
    Tables ahead  # From a forked search.
    uint32_t outer_rows  # Of the outer placements that are kept.
    int kept  # How many searches, from the first, have theirs kept.
    int first_root[MOST_BOARDS + 1]  # Of each of those, and of the room after them.
    uint32_t rising[MOST_ROOTS]
    uint32_t falling[MOST_ROOTS]
    uint32_t tags[MOST_ROOTS]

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
    uint64_t widest_columns[MOST_N + 1]  # By their number.
    const char* stop
    # Called through a pointer, `search` is compiled once, and has the registers to itself.
    uint64_t (*search)(Filler*, Colour*, const Slot*, int, int, bint) noexcept nogil


cdef inline void set_cell(Colour* colour, int board, int at, uint32_t columns) noexcept nogil:
    colour.counter_of[0][board][at] = columns << board >> 1
    colour.counter_of[1][board][at] = columns << board
    colour.counter_of[2][board][at] = columns << board ^ 1


cdef inline void clear_batch(Colour* colour) noexcept nogil:
    colour.size = colour.boards = colour.kept = 0
    colour.first.filled = colour.latest.filled = colour.ahead.filled = False


cdef inline int add_board(
    Filler* filler, Colour* colour, uint32_t outer_set, int shift, int cells, bint follows
) noexcept nogil:
    """Which cell this colour's table will start at. A board `follows` the last in its bracelet."""
    cdef Slot* slot = &colour.slots[max(0, colour.size - 1)]
    cdef int moved = shift - slot.shift
    if not (follows and moved < filler.most_boards and outer_set << moved == slot.outer_set):
        slot, moved = &colour.slots[colour.size], 0
        slot[0] = Slot(outer_set, shift, 0, colour.boards, cells)
        colour.size += 1
    slot.boards = moved + 1
    colour.boards = slot.first_board + slot.boards
    return (slot.first_board + moved) * filler.table_size


cdef inline Shape shape_of(uint32_t rows, uint32_t labels) noexcept nogil:
    cdef int origin = origin_of(rows, labels)
    return Shape((rows & ~labels) >> origin, <uint64_t>(rows & labels) << 32 - origin)


cdef inline int origin_of(uint32_t rows, uint32_t labels) noexcept nogil:
    return lowest_bit(rows & ~labels) if rows & ~labels else 0


cdef inline void order_colour(
    Filler* filler, uint32_t rows, uint32_t labels, uint32_t inner_rows
) noexcept nogil:
    """Set the searches' rows: all the outer ones of a colour, and these inner ones."""
    cdef int origin = origin_of(rows, labels)
    order_rows(&filler.outer.rows, rows & ~labels, rows, origin, filler.outer_allowed)
    order_rows(&filler.inner.rows, inner_rows, rows, origin, filler.inner_allowed)


cdef inline bint holds(const Tables* tables, Shape shape) noexcept nogil:
    return tables.filled and is_same(tables.shape, shape)


cdef inline bint is_same(Shape one, Shape other) noexcept nogil:
    return one.outer_rows == other.outer_rows and one.inner_rows == other.inner_rows


cdef inline const uint32_t* tables_for(
    Filler* filler, Colour* colour, uint32_t rows, uint32_t labels, Shape coming
) noexcept nogil:
    """The cells for these rows. Those of the `coming` shape are filled too, if that is cheap."""
    cdef Shape shape = shape_of(rows, labels)
    if holds(&colour.latest, shape):
        return colour.latest.cells
    if holds(&colour.ahead, shape):
        return colour.ahead.cells
    if holds(&colour.first, shape):
        return colour.first.cells
    cdef Tables* tables = &colour.latest if colour.first.filled else &colour.first
    tables.filled, tables.shape = True, shape
    if lack_diagonals(rows, filler.widest_columns[popcount(rows)]):
        memset(tables.cells, 0, <size_t>colour.boards * filler.table_size * sizeof(uint32_t))
        return tables.cells

    cdef Inner* inner = &filler.inner
    cdef int origin = origin_of(rows, labels)
    cdef uint64_t leaving = shape.inner_rows & ~coming.inner_rows
    cdef uint32_t shared = rows & labels
    inner.forked = (
        shape.outer_rows == coming.outer_rows
        and popcount(leaving) == 1
        and 1 < popcount(shared) < MOST_ROWS
        and not holds(&colour.first, coming)
    )
    if inner.forked:
        shared ^= leaving >> 32 - origin
    order_colour(filler, rows, labels, shared)
    if inner.forked:
        add_last_row(&inner.rows, lowest_bit(coming.inner_rows & ~shape.inner_rows) - 32 >> 1)
        add_last_row(&inner.rows, lowest_bit(leaving) - 32 >> 1)
        colour.ahead.filled, colour.ahead.shape = True, coming
    set_attacks(inner)
    if shape.outer_rows != colour.outer_rows:
        colour.outer_rows, colour.kept = shape.outer_rows, 0
    fill(filler, colour, tables)
    return tables.cells


cdef inline void fill(Filler* filler, Colour* colour, Tables* tables) noexcept nogil:
    cdef int number = 0, size
    cdef uint64_t placements
    cdef const Slot* slots
    while number * filler.together < colour.size:
        slots = &colour.slots[number * filler.together]
        size = min(filler.together, colour.size - number * filler.together)
        placements = filler.search(filler, colour, slots, size, number, False)
        if collect(filler, colour, tables, slots, size, placements) == placements:
            number += 1
        elif not widen(filler):
            return


cdef inline bint widen(Filler* filler) noexcept nogil:
    """After a counter has overflowed. False if they are at their widest."""
    if filler.counters.width < filler.widest:
        filler.counters.width *= 2
        return True
    filler.overflowed = True
    return False


cdef inline uint64_t search(
    Filler* filler, Colour* colour, const Slot* slots, int size, int number, bint reads
) noexcept nogil:
    """Count the placements of some slots into the counters, and return how many there were.

    If it `reads`, each placement counts for the counter of the other columns, and changes none.
    """
    cdef int start = colour.first_root[min(number, colour.kept)]
    cdef Roots roots = Roots(&colour.rising[start], &colour.falling[start], &colour.tags[start], 0)
    cdef int slot, admitted, count, room = filler.most_roots - start
    cdef bint listed = number < colour.kept, whole = True
    cdef uint64_t placements = 0
    cdef uint16_t others = (1 << filler.inner.columns - 1) - 1
    cdef const uint16_t* numbers = filler.inner.levels[0].fields
    if listed:
        roots.size = colour.first_root[number + 1] - start
    else:
        for slot in range(size):
            if slots[slot].boards:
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
            if reads:
                placements += read_counters(&filler.counters, numbers, count, others)
            else:
                placements += count
                add_placements(&filler.counters, numbers, count)
        if listed:
            break
        roots.size, whole = 0, False
    if whole and number == colour.kept and roots.size + 2 * OUTER_ROOM <= room:
        colour.kept += 1
        colour.first_root[colour.kept] = start + roots.size
    return placements


cdef inline uint64_t collect(
    Filler* filler, Colour* colour, Tables* tables, const Slot* slots, int size, uint64_t placements
) noexcept nogil:
    """Move the counts to the tables, and return their sum."""
    cdef uint64_t total = 0
    cdef int slot, board, window, first, table, used, forked = filler.inner.forked
    for slot in range(size):
        first = slot << filler.inner.cell_bits - 1 + forked
        for board in range(slots[slot].boards):
            table = (slots[slot].first_board + board) * filler.table_size
            for window in range(1 + forked):
                copy_to_table(
                    &filler.counters,
                    first,
                    &colour.counter_of[forked + window][board][filler.first_cell],
                    &colour.ahead.cells[table] if window else &tables.cells[table],
                    slots[slot].cells,
                )
        used = 1 << filler.inner.columns + slots[slot].boards - 2 + forked
        total += sum_of(&filler.counters, first, used, placements)
        clear_counters(&filler.counters, first, used)
    return total
