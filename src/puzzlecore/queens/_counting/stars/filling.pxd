# Fill one table: for one set of outer rows, the cells of a slot in all lanes of a star.

from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport abs
from libc.string cimport memcpy, memset

from puzzlecore._simd.bits cimport low_bits, lowest_bit, popcount
from puzzlecore._simd.slices cimport SLICE_LANES, STEP_WORDS
from puzzlecore._simd.stop cimport stop_requested
from puzzlecore.queens._counting.colours.rows cimport lack_diagonals, spread_of
from puzzlecore.queens._counting.stars.cells cimport SlotCells
from puzzlecore.queens._counting.stars.last_rows cimport LastRows, count_last_rows, set_last_rows
from puzzlecore.queens._counting.stars.lists cimport (
    FALLING, InnerRow, ListLevel, close_vector, set_inner_row, whole_vectors, write_level,
    write_list,
)
from puzzlecore.queens._counting.stars.roots cimport (
    MOST_ROWS, RootSearch, next_roots, start_roots,
)
from puzzlecore.queens._counting.stars.wanted cimport Fans, Wanted

cdef struct StarFiller:
    LastRows last
    ListLevel levels[2]
    SlotCells cells
    Wanted wanted
    RootSearch roots
    int n
    int colour  # White is 0. That is the parity of its outer rows.
    int size  # Of the cells.
    int shifts  # From the slot's first board to its last.
    uint32_t outer_set
    uint32_t trunk
    int lanes
    uint32_t lane_rows[SLICE_LANES]
    int rows[MOST_ROWS]  # The inner rows that get lists, in their order.
    int depth  # How many those are.
    uint32_t* table
    uint64_t in_this_table  # A bound on its cells, so far.
    uint64_t most_in_cell  # And on those of all tables.
    size_t room  # For a level.
    bint lacked_room
    const char* stop


cdef inline void fill_table(StarFiller* filler, uint32_t outer_rows) noexcept nogil:
    cdef int lane
    cdef uint32_t two_rows[SLICE_LANES]
    cdef size_t cells = filler.cells.count[filler.shifts][filler.size]
    memset(filler.table, 0, cells * SLICE_LANES * sizeof(uint32_t))
    filler.in_this_table = 0
    if lacks_diagonals(filler, outer_rows):
        return
    filler.roots.size = middle_first(filler.roots.rows, outer_rows, filler.colour, filler.n)
    if has_last_rows(filler):
        for lane in range(filler.lanes):
            two_rows[lane] = filler.lane_rows[lane] ^ filler.trunk
        set_last_rows(&filler.last, two_rows, filler.lanes, 1 - filler.colour)
    for lane in range(1 if has_last_rows(filler) else filler.lanes):
        filler.depth = middle_first(
            filler.rows, filler.trunk if has_last_rows(filler) else filler.lane_rows[lane],
            1 - filler.colour, filler.n,
        )
        add_all_roots(filler, lane)
    filler.most_in_cell = max(filler.most_in_cell, filler.in_this_table)


cdef inline bint has_last_rows(const StarFiller* filler) noexcept nogil:
    """If not, all rows of a lane get lists, and a cell is the length of one."""
    return filler.trunk != 0


cdef inline void add_all_roots(StarFiller* filler, int lane) noexcept nogil:
    cdef size_t roots, done, batch = filler.room
    start_roots(&filler.roots, filler.outer_set)
    while filler.roots.depth >= 0:
        roots, done = next_roots(&filler.roots, filler.stop), 0
        while done < roots and not stop_requested(filler.stop):
            if add_roots(filler, done, min(batch, roots - done), lane):
                done += batch
            else:
                batch = min(batch, roots - done)
                if batch == 1:
                    filler.lacked_room = True
                    return
                batch = (batch + 1) // 2


cdef inline bint add_roots(StarFiller* filler, size_t first, size_t count, int lane) noexcept nogil:
    """False, with nothing added, if their lists do not fit."""
    cdef ListLevel* level = &filler.levels[0]
    cdef ListLevel* spare = &filler.levels[1]
    cdef int size, stored = filler.depth - has_last_rows(filler)
    memcpy(level.words, filler.roots.rising + first, count * sizeof(uint32_t))
    memcpy(level.words + FALLING, filler.roots.falling + first, count * sizeof(uint32_t))
    close_vector(level.words + count)
    level.start[0], level.start[1] = 0, whole_vectors(count)
    for size in range(1, stored + 1):
        if not write_level(
            spare, level, &filler.cells, size, filler.shifts, filler.rows[size - 1], filler.room
        ):
            return False
        level, spare = spare, level
    if has_last_rows(filler):
        add_last_lists(filler, level, spare.words)
    else:
        add_lengths(filler, level, lane)
    return True


cdef inline void add_last_lists(
    StarFiller* filler, ListLevel* shorter, uint32_t* placements
) noexcept nogil:
    """The largest level is never stored: each list is counted as soon as it is written."""
    cdef InnerRow squares
    cdef const Fans* fans
    cdef size_t at, length, longest = 0
    cdef uint32_t* end
    set_inner_row(&squares, filler.rows[filler.depth - 1])
    for at in range(filler.wanted.lists):
        fans = &filler.wanted.of_list[at]
        length = write_list(placements, shorter, &filler.cells, fans.cell, &squares)
        end = placements + length
        while end < placements + length + STEP_WORDS:
            end = close_vector(end)
        count_last_rows(&filler.last, placements, length, fans, filler.wanted.pairs, filler.table)
        longest = max(longest, length)
    # A cell gains from a list for each of its pairs of columns, and twice from each placement.
    filler.in_this_table += <uint64_t>longest * filler.size * (filler.size - 1)


cdef inline void add_lengths(StarFiller* filler, ListLevel* level, int lane) noexcept nogil:
    cdef size_t cell, at, cells = filler.cells.count[filler.shifts][filler.size]
    for cell in range(cells):
        for at in range(level.start[cell], level.start[cell + 1]):
            # One with 32 queens would leave no diagonal open either, but there is none.
            filler.table[cell * SLICE_LANES + lane] += level.words[at] != 0
    filler.in_this_table += level.start[cells]


cdef inline int middle_first(int* rows, uint32_t members, int parity, int n) noexcept nogil:
    """List rows, and return how many. Those in the middle leave the fewest placements."""
    cdef int row, at, size = 0
    while members:
        row, at = 2 * lowest_bit(members) + parity, size
        while at and abs(2 * rows[at - 1] - n + 1) > abs(2 * row - n + 1):
            rows[at], at = rows[at - 1], at - 1
        rows[at], size, members = row, size + 1, members & members - 1
    rows[size] = 0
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
