# Fill one table: for one set of outer rows, the cells of a slot in all lanes of a star.

from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport abs
from libc.string cimport memset

from puzzlecore._simd.bits cimport low_bits, lowest_bit
from puzzlecore._simd.vectors.slices cimport SLICE_LANES, STEP_WORDS
from puzzlecore._simd.stop cimport stop_requested
from puzzlecore.queens._counting.colours.colour_rows cimport MOST_ROWS, lack_diagonals, spread_of
from puzzlecore.queens._counting.stars.cells cimport SlotCells, list_cells
from puzzlecore.queens._counting.stars.last_rows cimport LastRows, count_last_rows, set_last_rows
from puzzlecore.queens._counting.stars.lists cimport (
    FALLING, SHEAF_WORDS, SHEAVES, InnerRow, ListLevel, set_inner_row, store_list, write_level,
    write_list,
)
from puzzlecore.queens._counting.stars.roots cimport (
    RootSearch, list_roots, next_roots, start_roots,
)
from puzzlecore.queens._counting.stars.wanted cimport Fans, Wanted

cdef struct StarFiller:
    LastRows last
    uint32_t placements[2 * FALLING]  # The list that is being written.
    uint32_t words[2][SHEAVES * SHEAF_WORDS]  # Of the levels. Here they start on cache lines.
    ListLevel levels[2]
    SlotCells cells
    Wanted wanted
    RootSearch roots
    int n
    int colour  # White is 0. That is the parity of its outer rows.
    int size  # Of the cells.
    int shifts  # From the slot's first board to its last.
    uint32_t outer_set
    uint32_t trunk  # Or 0: all rows of each lane then get lists, and a cell is the length of one.
    int lanes
    uint32_t lane_rows[SLICE_LANES]
    InnerRow rows[MOST_ROWS]  # Those that get lists, in their order.
    int depth  # How many those are.
    uint32_t* table
    uint64_t in_this_table  # A bound on its cells, so far.
    uint64_t most_in_cell  # And on those of all tables.
    size_t room  # For a level's sheaf, and for `placements`.
    bint lacked_room
    const char* stop


cdef inline void set_up_filler(StarFiller* filler, int n, size_t room) noexcept nogil:
    """Its memory must be zero, and start on a cache line."""
    filler.n, filler.room = n, room
    list_cells(&filler.cells, n // 2)
    filler.levels[0].words, filler.levels[1].words = filler.words[0], filler.words[1]


cdef inline void fill_table(StarFiller* filler, uint32_t outer_rows) noexcept nogil:
    cdef int rows[MOST_ROWS]
    cdef int lane, at
    cdef size_t cells = filler.cells.count[filler.shifts][filler.size]
    memset(filler.table, 0, cells * SLICE_LANES * sizeof(uint32_t))
    filler.in_this_table = 0
    if lacks_diagonals(filler, outer_rows):
        return
    if filler.trunk:
        set_last_rows(&filler.last, filler.trunk, filler.lane_rows, filler.lanes, 1 - filler.colour)
    for lane in range(1 if filler.trunk else filler.lanes):
        filler.depth = middle_first(
            rows, filler.trunk or filler.lane_rows[lane], 1 - filler.colour, filler.n
        )
        for at in range(filler.depth):
            set_inner_row(&filler.rows[at], rows[at])
        at = middle_first(rows, outer_rows, filler.colour, filler.n)
        start_roots(&filler.roots, rows, at, filler.outer_set)
        add_all_roots(filler, lane)
    filler.most_in_cell = max(filler.most_in_cell, filler.in_this_table)


cdef inline void add_all_roots(StarFiller* filler, int lane) noexcept nogil:
    """A table is a sum over the roots, so they are taken in batches whose lists have room."""
    cdef size_t roots, done, batch, most = filler.room
    while not filler.roots.finished:
        roots, done = next_roots(&filler.roots, filler.stop), 0
        while done < roots and not stop_requested(filler.stop):
            batch = min(most, roots - done)
            if add_roots(filler, done, batch, lane):
                done += batch
            elif batch > 1:
                most = (batch + 1) // 2
            else:
                filler.lacked_room = True
                return


cdef inline bint add_roots(StarFiller* filler, size_t first, size_t count, int lane) noexcept nogil:
    """False, with nothing added, if their lists may not fit."""
    cdef ListLevel* level = &filler.levels[0]
    cdef ListLevel* spare = &filler.levels[1]
    cdef int size
    if filler.depth == 0:
        add_length(filler, 0, lane, count)
        return True
    list_roots(filler.placements, &filler.roots, first, count)
    level.longest = 0
    store_list(
        level, 0, filler.placements, count, low_bits(filler.cells.width + filler.shifts),
        filler.rows, filler.room,
    )
    for size in range(1, filler.depth + 1):
        if size * level.longest > filler.room:
            return False
        if size < filler.depth:
            if not write_level(
                spare, level, filler.placements, &filler.cells, size, filler.shifts,
                &filler.rows[size - 1], filler.room,
            ):
                return False
            level, spare = spare, level
    if filler.trunk:
        add_last_lists(filler, level)
    else:
        add_lengths(filler, level, lane)
    return True


cdef inline void add_last_lists(StarFiller* filler, ListLevel* shorter) noexcept nogil:
    """The largest level is never stored: each list is counted as soon as it is written."""
    cdef InnerRow* row = &filler.rows[filler.depth - 1]
    cdef uint32_t* placements = filler.placements
    cdef Fans* fans
    cdef size_t at, length, longest = 0
    for at in range(filler.wanted.lists):
        fans = &filler.wanted.of_list[at]
        length = write_list(placements, shorter, &filler.cells, fans.cell, row)
        memset(placements + length, 0, STEP_WORDS * sizeof(uint32_t))
        count_last_rows(&filler.last, placements, length, fans, filler.wanted.pairs, filler.table)
        longest = max(longest, length)
    # A cell gains from a list for each of its pairs of columns, and twice from each placement.
    filler.in_this_table += <uint64_t>longest * filler.size * (filler.size - 1)


cdef inline void add_lengths(StarFiller* filler, ListLevel* shorter, int lane) noexcept nogil:
    cdef InnerRow* row = &filler.rows[filler.depth - 1]
    cdef uint32_t cell
    cdef size_t at, length
    for at in range(filler.cells.count[filler.shifts][filler.size]):
        cell = filler.cells.columns[filler.cells.first[filler.size] + at]
        length = write_list(filler.placements, shorter, &filler.cells, cell, row)
        add_length(filler, at, lane, length)


cdef inline void add_length(
    StarFiller* filler, size_t place, int lane, size_t length
) noexcept nogil:
    filler.table[place * SLICE_LANES + lane] += length
    filler.in_this_table += length


cdef inline int middle_first(int* rows, uint32_t members, int parity, int n) noexcept nogil:
    """List rows, and return how many. Those in the middle leave the fewest placements."""
    cdef int row, at, size = 0
    while members:
        row, at = 2 * lowest_bit(members) + parity, size
        while at and abs(2 * rows[at - 1] - n + 1) > abs(2 * row - n + 1):
            rows[at], at = rows[at - 1], at - 1
        rows[at], size, members = row, size + 1, members & members - 1
    return size


cdef inline bint lacks_diagonals(const StarFiller* filler, uint32_t outer_rows) noexcept nogil:
    """Whether no lane's queens can be spread widely enough, in any cell."""
    cdef uint64_t widest = 0
    cdef uint32_t cell, rows
    cdef int lane, shift, left, width = filler.cells.width
    for shift in range(filler.shifts + 1):
        for left in range(filler.size + 1):  # The widest cell lies at the two edges.
            cell = low_bits(width) ^ low_bits(width - filler.size) << left
            widest = max(widest, spread_of(interleaved(filler.outer_set, cell << shift, 0)))
    for lane in range(filler.lanes):
        rows = interleaved(outer_rows, filler.lane_rows[lane], filler.colour)
        if not lack_diagonals(rows, widest):
            return False
    return True


cdef inline uint32_t interleaved(uint32_t outer, uint32_t inner, int parity) noexcept nogil:
    """Rows or columns as they lie on a board, moved to start at 0. The outer have this parity."""
    cdef uint64_t both = 0
    cdef int at
    for at in range(32):
        both |= <uint64_t>(outer >> at & 1) << 2 * at + parity
        both |= <uint64_t>(inner >> at & 1) << 2 * at + 1 - parity
    return both >> lowest_bit(both) if both else 0
