# A sweep offers each item of a matrix a new place, once.
#
# What an item gains at each place is a running sum of margins along the order. Adding up rows of
# the table gives those sums for a block of items side by side, in loops that every compiler turns
# into vector code. That survey names a stretch of places for each item. Only then is an item taken
# alone, and only between its place and that stretch.

from libc.stdint cimport int16_t, int32_t, int64_t, uint16_t, uint64_t

from puzzlecore._simd.draws cimport draw_below

cdef enum:
    BLOCK = 32  # Items surveyed together. It decides the moves, so it is one for all sets.
    STRETCH = 8  # Places that a survey does not tell apart. `pass_stretch` spells them out.
    NOISES = 4096

# The narrowest that holds every running sum. All give the same results.
ctypedef fused Margin:
    int16_t
    int32_t
    int64_t

cdef struct Lineup:
    int size
    uint16_t* order  # Filled up to a whole stretch with `size`, whose row in the table is zeros.
    uint16_t* places  # Of each item.
    int64_t* present  # Each item's running sum at its own place. Stale after a hot sweep,
    int64_t score  # and so is this.
    uint64_t random
    int64_t total  # Of all cells.
    const float* scales  # Each item's unit of temperature.
    const float* noises  # NOISES draws from the Gumbel distribution.
    void* marks  # Room for BLOCK sums at each stretch.


cdef inline const Margin* block_at(const Margin* table, int size, int first) noexcept nogil:
    """At row * BLOCK + lane: what the item first + lane gains by moving past the item `row`."""
    return table + <size_t>first * (size + 1)


cdef inline void pass_stretch(
    const Margin* block, const uint16_t* items, Margin* sums, Margin* peaks
) noexcept nogil:
    """Carry the running sums past a stretch of items, and note the highest on the way."""
    cdef Margin running, peak
    cdef size_t lane, nth
    cdef const Margin* rows[STRETCH]
    for nth in range(<size_t>STRETCH):
        rows[nth] = block + <size_t>items[nth] * BLOCK
    for lane in range(<size_t>BLOCK):
        peak = running = sums[lane] + rows[0][lane]
        running += rows[1][lane]
        peak = running if running > peak else peak
        running += rows[2][lane]
        peak = running if running > peak else peak
        running += rows[3][lane]
        peak = running if running > peak else peak
        running += rows[4][lane]
        peak = running if running > peak else peak
        running += rows[5][lane]
        peak = running if running > peak else peak
        running += rows[6][lane]
        peak = running if running > peak else peak
        running += rows[7][lane]
        peaks[lane] = running if running > peak else peak
        sums[lane] = running


cdef inline void take_stock(const Margin* table, Lineup* lineup) noexcept nogil:
    """Work out `present` and `score` from the order."""
    cdef Margin sums[BLOCK]
    cdef Margin peaks[BLOCK]
    cdef Margin* marks = <Margin*>lineup.marks
    cdef const Margin* block
    cdef Py_ssize_t first, start, lane, place, own
    cdef int64_t present, lead = 0
    for first from 0 <= first < lineup.size by BLOCK:
        block = block_at(table, lineup.size, <int>first)
        for lane in range(<Py_ssize_t>BLOCK):
            sums[lane] = 0
        for start from 0 <= start < lineup.size by STRETCH:
            for lane in range(<Py_ssize_t>BLOCK):
                marks[start * (BLOCK // STRETCH) + lane] = sums[lane]
            pass_stretch(block, lineup.order + start, sums, peaks)
        for lane in range(min(<Py_ssize_t>BLOCK, lineup.size - first)):
            own = lineup.places[first + lane]
            present = marks[own // STRETCH * BLOCK + lane]
            for place in range(own - own % STRETCH, own):
                present += block[<size_t>lineup.order[place] * BLOCK + lane]
            lineup.present[first + lane] = present
            lead += present
    lineup.score = (lineup.total + lead) // 2


cdef inline void improve(
    const Margin* column, Lineup* lineup, Py_ssize_t item, Py_ssize_t start
) noexcept nogil:
    """Move the item to its best place on the way to the stretch at `start`, if that gains."""
    cdef uint16_t* order = lineup.order
    cdef uint16_t* places = lineup.places
    cdef int64_t* present = lineup.present
    cdef Py_ssize_t place, other, source = places[item], target = source
    cdef int64_t gain = 0, best = 0
    for place in range(source + 1, min(start + STRETCH + 1, lineup.size)):
        gain += column[<size_t>order[place] * BLOCK]
        target = place if gain > best else target
        best = max(best, gain)
    gain = 0
    for place in range(source - 1, start - 1, -1):
        gain -= column[<size_t>order[place] * BLOCK]
        target = place if gain > best else target
        best = max(best, gain)
    for place in range(source, target):
        other = order[place] = order[place + 1]
        places[other] = <uint16_t>place
        present[other] += column[other * BLOCK]
    for place in range(source, target, -1):
        other = order[place] = order[place - 1]
        places[other] = <uint16_t>place
        present[other] -= column[other * BLOCK]
    order[target], places[item] = <uint16_t>item, <uint16_t>target
    present[item] += best
    lineup.score += best


cdef inline void cold_sweep(const Margin* table, Lineup* lineup) noexcept nogil:
    """Make only moves that gain. If there is none, no item has a better place."""
    cdef Margin sums[BLOCK]
    cdef Margin peaks[BLOCK]
    cdef Margin highest[BLOCK]
    cdef Margin starts[BLOCK]
    cdef const Margin* block
    cdef Py_ssize_t first, start, lane
    for first from 0 <= first < lineup.size by BLOCK:
        block = block_at(table, lineup.size, <int>first)
        for lane in range(<Py_ssize_t>BLOCK):
            sums[lane] = highest[lane] = starts[lane] = 0
        for start from 0 <= start < lineup.size by STRETCH:
            pass_stretch(block, lineup.order + start, sums, peaks)
            for lane in range(<Py_ssize_t>BLOCK):
                starts[lane] = <Margin>start if peaks[lane] > highest[lane] else starts[lane]
                highest[lane] = peaks[lane] if peaks[lane] > highest[lane] else highest[lane]
        for lane in range(min(<Py_ssize_t>BLOCK, lineup.size - first)):
            if highest[lane] > lineup.present[first + lane]:
                improve(block + lane, lineup, first + lane, starts[lane])


cdef inline const float* draw_noises(Lineup* lineup) noexcept nogil:
    return lineup.noises + draw_below(&lineup.random, NOISES - BLOCK)


cdef inline void jump(
    const Margin* column, Lineup* lineup, Py_ssize_t item, Py_ssize_t start, float temperature
) noexcept nogil:
    """Draw the item a place in the stretch at `start`, or just after it."""
    cdef uint16_t* order = lineup.order
    cdef uint16_t* places = lineup.places
    cdef const float* noises = draw_noises(lineup)
    cdef Py_ssize_t place, source = places[item], target = start
    cdef Py_ssize_t last = min(start + STRETCH, lineup.size - 1)
    cdef int64_t gain = 0
    cdef float noisy, best = noises[0] * temperature
    for place in range(start + 1, last + 1):
        gain += column[<size_t>order[place - (place <= source)] * BLOCK]
        noisy = <float>gain + noises[place - start] * temperature
        target = place if noisy > best else target
        best = noisy if noisy > best else best
    for place in range(source, target):
        order[place] = order[place + 1]
        places[order[place]] = <uint16_t>place
    for place in range(source, target, -1):
        order[place] = order[place - 1]
        places[order[place]] = <uint16_t>place
    order[target], places[item] = <uint16_t>item, <uint16_t>target


cdef inline void hot_sweep(const Margin* table, Lineup* lineup, float heat) noexcept nogil:
    """Draw each item a stretch, and a place in it, with odds of about exp(score / temperature).

    The best of some scores, each with Gumbel noise added, is such a draw, and needs no exp.
    """
    cdef Margin sums[BLOCK]
    cdef Margin peaks[BLOCK]
    cdef float temperatures[BLOCK]
    cdef float highest[BLOCK]
    cdef int32_t starts[BLOCK]
    cdef const Margin* block
    cdef const float* noises
    cdef float noisy
    cdef Py_ssize_t first, start, lane
    for first from 0 <= first < lineup.size by BLOCK:
        block = block_at(table, lineup.size, <int>first)
        for lane in range(<Py_ssize_t>BLOCK):
            sums[lane], starts[lane], highest[lane] = 0, 0, -1e30
            temperatures[lane] = lineup.scales[first + lane] * heat
        for start from 0 <= start < lineup.size by STRETCH:
            pass_stretch(block, lineup.order + start, sums, peaks)
            noises = draw_noises(lineup)
            for lane in range(<Py_ssize_t>BLOCK):
                noisy = <float>peaks[lane] + noises[lane] * temperatures[lane]
                starts[lane] = <int32_t>start if noisy > highest[lane] else starts[lane]
                highest[lane] = noisy if noisy > highest[lane] else highest[lane]
        for lane in range(min(<Py_ssize_t>BLOCK, lineup.size - first)):
            jump(block + lane, lineup, first + lane, starts[lane], temperatures[lane])
