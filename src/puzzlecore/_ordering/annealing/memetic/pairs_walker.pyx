"""Climb on a matrix, whose entries may have either sign: the linear ordering problem.

What an item gains at each place is a running sum along the order. Adding up whole rows gives
those sums for all items side by side, in loops that the compiler turns into vector code. That
survey shows which few items can gain, and only those get a pass of their own.
"""

cimport cython
from libc.stdint cimport INT16_MAX, INT32_MAX, int16_t, int32_t, int64_t, uint8_t
from libc.string cimport memchr, memset

from puzzlecore._simd.cache cimport CACHE_LINE, line_aligned
from puzzlecore._ordering.annealing.walks.walk cimport (
    ORDER_BYTES, Places, Walk, Walker, move_item, open_places,
)

import numpy as np

cdef enum:
    LANES = 64  # Items surveyed together. A fixed number lets the compiler unroll the loops.

# The narrowest that holds every running sum. All give the same results.
ctypedef fused Gain:
    int16_t
    int32_t
    int64_t


cdef inline int64_t survey(
    const Gain* gains, const Walk* walk, uint8_t* hopeful, int* count
) noexcept nogil:
    """List the items that have a better place. Returns what all gain where they are, in sum."""
    cdef Gain sums[LANES]
    cdef Gain highest[LANES]
    cdef Gain most[ORDER_BYTES]
    cdef Gain seen[ORDER_BYTES]  # A copy: indexing `sums` would keep it out of vectors.
    cdef Gain present[ORDER_BYTES]
    cdef const Gain* row
    cdef size_t lane, item, first = 0
    cdef int place, found = 0
    cdef int64_t total = 0
    memset(seen, 0, sizeof(seen))
    while first < <size_t>walk.size:
        for lane in range(<size_t>LANES):
            sums[lane] = highest[lane] = 0
        for place in range(walk.size):
            item = walk.order[place]
            row = gains + item * ORDER_BYTES + first
            for lane in range(<size_t>LANES):
                sums[lane] += row[lane]
                highest[lane] = sums[lane] if sums[lane] > highest[lane] else highest[lane]
                seen[first + lane] = sums[lane]
            present[item] = seen[item] if item >= first else present[item]
        for lane in range(<size_t>LANES):
            most[first + lane] = highest[lane]
        first += LANES
    for place in range(walk.size):
        item = walk.order[place]
        total += present[item]
        hopeful[found] = <uint8_t>item
        found += most[item] > present[item]
    count[0] = found
    return total


cdef inline bint move_to_best(const Gain* gains, Walk* walk, int item) noexcept nogil:
    """Move the item to the last of its best places, unless that gains nothing."""
    cdef int source = <int>(<const uint8_t*>memchr(walk.order, item, walk.size) - walk.order)
    cdef Places places = open_places(walk, source)
    cdef const Gain* losses = gains + item * ORDER_BYTES
    cdef Py_ssize_t place
    # A key is the gain so far times ORDER_BYTES, plus the items passed, so a maximum finds both.
    cdef int64_t key = places.first, best = key, present
    for place in range(places.first, source + 1):
        key += 1 - <int64_t>losses[walk.order[place]] * ORDER_BYTES
        best = max(best, key)
    present = key
    for place in range(source + 1, places.last + 1):
        key += 1 - <int64_t>losses[walk.order[place]] * ORDER_BYTES
        best = max(best, key)
    cdef int passed = <int>(best & (ORDER_BYTES - 1))
    if best - passed == present - source - 1:
        return False
    move_item(walk.order, source, passed - (passed > source))
    return True


cdef int64_t climb(const Gain* gains, Walk* walk, bint moving) noexcept nogil:
    cdef uint8_t hopeful[ORDER_BYTES]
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
cdef class PairsWalker(Walker):
    cdef bytearray memory
    cdef void* gains  # At a * ORDER_BYTES + b: what b gains by moving from before a to after it.
    cdef int width  # Of a gain, in bytes.
    cdef int64_t twice_the_mean  # Of the scores of all orders.

    def __init__(self, pairs):
        """An order gains `pairs[a, b]` if a stands before b, and always `pairs[a, a]`."""
        Walker.__init__(self, len(pairs))
        self.climbs_at_once = True
        self.twice_the_mean = pairs.sum() + pairs.trace()
        gains = pairs - pairs.T
        most = max(gains.clip(0, None).sum(axis=axis).max() for axis in (0, 1))
        self.width = 2 if most <= INT16_MAX else 4 if most <= INT32_MAX else 8
        self.memory = bytearray(ORDER_BYTES * ORDER_BYTES * self.width + CACHE_LINE)
        self.gains = line_aligned(<char*>self.memory)
        offset = <char*>self.gains - <char*>self.memory
        table = np.frombuffer(self.memory, f"i{self.width}", ORDER_BYTES * ORDER_BYTES, offset)
        table.reshape(ORDER_BYTES, ORDER_BYTES)[:self.size, :self.size] = gains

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
