"""Climb on a list of pairs, which is a plain matrix: the linear ordering problem.

What a letter gains at each place is a running sum along the order. Adding up whole rows gives
those sums for all letters side by side, in loops that the compiler turns into vector code. That
survey shows which few letters can gain, and only those get a pass of their own.
"""

cimport cython
from libc.stdint cimport INT16_MAX, INT32_MAX, int16_t, int32_t, int64_t, uint8_t
from libc.string cimport memchr, memset

from puzzlecore._simd.cache cimport CACHE_LINE, line_aligned
from puzzlecore._ordering.annealing.walk cimport (
    ROOM, Places, Walk, Walker, move_letter, open_places,
)

import numpy as np

cdef enum:
    LANES = 64  # Letters surveyed together. A fixed number lets the compiler unroll the loops.

# The narrowest that holds every running sum. All give the same results.
ctypedef fused Gain:
    int16_t
    int32_t
    int64_t


cdef inline int64_t survey(
    const Gain* gains, const Walk* walk, uint8_t* hopeful, int* count
) noexcept nogil:
    """List the letters that have a better place. Returns what all gain where they are, in sum."""
    cdef Gain sums[LANES]
    cdef Gain highest[LANES]
    cdef Gain most[ROOM]
    cdef Gain seen[ROOM]  # The sums again: picking one out of `sums` would keep it from vectors.
    cdef Gain present[ROOM]
    cdef const Gain* row
    cdef size_t lane, letter, first = 0
    cdef int place, found = 0
    cdef int64_t total = 0
    memset(seen, 0, sizeof(seen))
    while first < <size_t>walk.size:
        for lane in range(<size_t>LANES):
            sums[lane] = highest[lane] = 0
        for place in range(walk.size):
            letter = walk.order[place]
            row = gains + letter * ROOM + first
            for lane in range(<size_t>LANES):
                sums[lane] += row[lane]
                highest[lane] = sums[lane] if sums[lane] > highest[lane] else highest[lane]
                seen[first + lane] = sums[lane]
            present[letter] = seen[letter] if letter >= first else present[letter]
        for lane in range(<size_t>LANES):
            most[first + lane] = highest[lane]
        first += LANES
    for place in range(walk.size):
        letter = walk.order[place]
        total += present[letter]
        hopeful[found] = <uint8_t>letter
        found += most[letter] > present[letter]
    count[0] = found
    return total


cdef inline bint move_to_best(const Gain* gains, Walk* walk, int letter) noexcept nogil:
    """Move the letter to the last of its best places, unless that gains nothing."""
    cdef int source = <int>(<const uint8_t*>memchr(walk.order, letter, walk.size) - walk.order)
    cdef Places places = open_places(walk, source)
    cdef const Gain* losses = gains + letter * ROOM
    cdef Py_ssize_t place
    # A key is the gain so far times ROOM, plus the letters passed, so a maximum finds both.
    cdef int64_t key = places.first, best = key, present
    for place in range(places.first, source + 1):
        key += 1 - <int64_t>losses[walk.order[place]] * ROOM
        best = max(best, key)
    present = key
    for place in range(source + 1, places.last + 1):
        key += 1 - <int64_t>losses[walk.order[place]] * ROOM
        best = max(best, key)
    cdef int passed = <int>(best & (ROOM - 1))
    if best - passed == present - source - 1:
        return False
    move_letter(walk.order, source, passed - (passed > source))
    return True


cdef int64_t climb(const Gain* gains, Walk* walk, bint moving) noexcept nogil:
    cdef uint8_t hopeful[ROOM]
    cdef int nth, count
    cdef int64_t total = survey(gains, walk, hopeful, &count)
    while moving and count:
        moving = False
        for nth in range(count):
            moving |= move_to_best(gains, walk, hopeful[nth])
        if moving:
            total = survey(gains, walk, hopeful, &count)
    return total


@cython.final
cdef class Annealer(Walker):
    cdef bytearray memory
    cdef void* gains  # At a * ROOM + b: what b gains by moving from before a to after it.
    cdef int width  # Of a gain, in bytes.
    cdef int64_t twice_the_mean  # Of the scores of all orders.

    def __init__(self, chains, pairs):
        """`pairs[a, b]` is the weight of the chain ab, and `pairs[a, a]` that of the chain a."""
        Walker.__init__(self, chains)
        self.climbs_at_once = True
        self.twice_the_mean = pairs.sum() + pairs.trace()
        gains = pairs - pairs.T
        most = max(gains.clip(0, None).sum(axis=axis).max() for axis in (0, 1))
        self.width = 2 if most <= INT16_MAX else 4 if most <= INT32_MAX else 8
        self.memory = bytearray(ROOM * ROOM * self.width + CACHE_LINE)
        self.gains = line_aligned(<char*>self.memory)
        offset = <char*>self.gains - <char*>self.memory
        table = np.frombuffer(self.memory, f"i{self.width}", ROOM * ROOM, offset)
        table.reshape(ROOM, ROOM)[:self.size, :self.size] = gains

    cdef int64_t score(self, Walk* walk, bint moving) noexcept nogil:
        cdef int64_t total
        if self.width == 2:
            total = climb(<const int16_t*>self.gains, walk, moving)
        elif self.width == 4:
            total = climb(<const int32_t*>self.gains, walk, moving)
        else:
            total = climb(<const int64_t*>self.gains, walk, moving)
        return (self.twice_the_mean + total) // 2

    cdef int64_t begin(self, Walk* walk) noexcept nogil:
        return self.score(walk, False)

    cdef void take_quick_step(self, Walk* walk, double temperature) noexcept nogil:
        walk.score = self.score(walk, True)
