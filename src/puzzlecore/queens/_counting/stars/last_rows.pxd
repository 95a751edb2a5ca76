# Count the last two rows of every lane of a star, without making their placements.
#
# A list is turned on its side, so that a slice has one diagonal of many placements. Those that
# leave a square open are then the AND of two slices, and those that leave two open, of four.

from libc.stdint cimport uint8_t, uint32_t

from puzzlecore._simd.bits cimport lowest_bit
from puzzlecore._simd.cache cimport prefetch
from puzzlecore._simd.vectors.slices cimport (
    MOST_STEPS, SLICE_LANES, SLICED_WORDS, STEP_WORDS, Gate, Picked, Picker, SharedBits, Sliced,
    SliceBand, add_lanes, add_shared, no_shared_bits, pick_slices, set_gate, set_picker, slice_band,
    slice_words,
)
from puzzlecore.queens._counting.stars.cells cimport MOST_COLUMNS, MOST_WIDTH
from puzzlecore.queens._counting.stars.lists cimport FALLING, falling_of, rising_of
from puzzlecore.queens._counting.stars.wanted cimport FAN, ColumnPair, Fans

# In each lane, the placements of one step that leave a column open in its upper and its lower row.
cdef struct OpenColumn:
    Picked upper
    Picked lower

cdef struct LastRows:
    OpenColumn open[MOST_COLUMNS][MOST_STEPS]
    Sliced sliced[MOST_STEPS]
    Gate apart[MOST_WIDTH]  # The lanes whose two queens may stand so many columns apart.
    Picker upper
    Picker lower
    int parity  # Of the inner rows.
    bint has_17_rows  # A band has 16, so the lower rows then need a band of their own.


cdef inline void set_last_rows(
    LastRows* last, uint32_t trunk, const uint32_t* lane_rows, int lanes, int parity
) noexcept nogil:
    cdef uint8_t uppers[SLICE_LANES]
    cdef uint8_t lowers[SLICE_LANES]
    cdef int lane, gap
    cdef unsigned apart
    cdef uint32_t rows
    last.parity, last.has_17_rows = parity, False
    for lane in range(SLICE_LANES):  # Spare lanes repeat the last, and their gates stay shut.
        rows = lane_rows[min(lane, lanes - 1)] ^ trunk
        uppers[lane], lowers[lane] = lowest_bit(rows), lowest_bit(rows & rows - 1)
        last.has_17_rows |= lowers[lane] == 16
    for gap in range(MOST_WIDTH):
        apart = 0
        for lane in range(lanes):
            apart |= (lowers[lane] - uppers[lane] != gap) << lane
        set_gate(&last.apart[gap], apart)
    for lane in range(SLICE_LANES):
        lowers[lane] -= last.has_17_rows
    set_picker(&last.upper, uppers)
    set_picker(&last.lower, lowers)


cdef inline void count_last_rows(
    LastRows* last, const uint32_t* placements, size_t length, const Fans* fans,
    const ColumnPair* pairs, uint32_t* table,
) noexcept nogil:
    """Add a list to the table. Closed placements must follow it, up to a whole step."""
    cdef size_t steps, at, to_go = (length + STEP_WORDS - 1) // <size_t>STEP_WORDS
    cdef const ColumnPair* pair
    while to_go:
        steps = min(to_go, <size_t>MOST_STEPS)
        for at in range((steps * STEP_WORDS + SLICED_WORDS - 1) // <size_t>SLICED_WORDS):
            slice_words(
                &last.sliced[at], placements + at * SLICED_WORDS,
                placements + at * SLICED_WORDS + FALLING,
            )
        if last.has_17_rows:
            open_columns(last, fans.columns, steps, True)
        else:
            open_columns(last, fans.columns, steps, False)
        pair = count_fans(last, pairs + fans.first_pair, fans.fans[3], 3, steps, table)
        pair = count_fans(last, pair, fans.fans[2], 2, steps, table)
        count_fans(last, pair, fans.fans[1], 1, steps, table)
        placements, to_go = placements + steps * STEP_WORDS, to_go - steps


cdef inline void open_columns(
    LastRows* last, uint32_t columns, size_t steps, bint has_17_rows
) noexcept nogil:
    cdef size_t step, rising, falling
    cdef int column
    cdef SliceBand band
    cdef OpenColumn* found
    cdef Picker upper = last.upper, lower = last.lower
    while columns:
        column = lowest_bit(columns)
        columns &= columns - 1
        # Falling slices are in reverse, so that both kinds count up with the rows.
        rising = rising_of(last.parity, 2 * column + 1)
        falling = 31 - falling_of(last.parity, 2 * column + 1)
        found = last.open[column]
        for step in range(steps):
            band = slice_band(last.sliced, step, rising, falling)
            pick_slices(&found[step].upper, band, &upper, True)
            if has_17_rows:
                band = slice_band(last.sliced, step, rising + 1 & 31, falling + 1 & 31)
            pick_slices(&found[step].lower, band, &lower, False)


cdef inline const ColumnPair* count_fans(
    LastRows* last, const ColumnPair* pair, size_t fans, int size, size_t steps,
    uint32_t* table,
) noexcept nogil:
    """Returns the next pair. `size` is a constant, so that the sums stay in registers."""
    cdef SharedBits sums[FAN]
    cdef const OpenColumn* rights[FAN]
    cdef const OpenColumn* left
    cdef size_t step
    cdef int at
    for _ in range(fans):
        left = last.open[pair.left]
        for at in range(size):
            sums[at], rights[at] = no_shared_bits(), last.open[pair[at].right]
            prefetch(table + <size_t>pair[at].place * SLICE_LANES)
        for step in range(steps):
            for at in range(size):
                sums[at] = add_shared(sums[at], &left[step].upper, &rights[at][step].lower)
                sums[at] = add_shared(sums[at], &left[step].lower, &rights[at][step].upper)
        for at in range(size):
            add_lanes(
                table + <size_t>pair[at].place * SLICE_LANES, sums[at],
                &last.apart[pair[at].right - pair.left],
            )
        pair += size
    return pair
