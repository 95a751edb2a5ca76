# The counters that a search adds its placements to.
#
# Narrow ones suit the cache. Their sum shows whether one has overflowed, and the search is then run
# again with wider ones.

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

cdef enum:
    COUNTERS = 1 << 16
    GROUP = 8  # Cells in one turn of a loop.
    CELL_BITS = 22  # With no cell above this, the weighted product of two tables fits in a word.

ctypedef fused Count:
    uint8_t
    uint16_t
    uint32_t

cdef struct Counters:
    uint32_t counts[COUNTERS]  # All zero between searches.
    int width  # In bytes.


cdef inline void add_placements(Counters* counters, const uint16_t* at, int size) noexcept nogil:
    if counters.width == 1:
        add_one_to_each(<uint8_t*>counters.counts, at, size)
    elif counters.width == 2:
        add_one_to_each(<uint16_t*>counters.counts, at, size)
    else:
        add_one_to_each(<uint32_t*>counters.counts, at, size)


cdef inline void add_one_to_each(Count* counts, const uint16_t* at, int size) noexcept nogil:
    cdef const uint16_t* end = at + size
    cdef uint64_t four
    cdef Py_ssize_t i
    while at + GROUP <= end:
        for i in range(0, GROUP, 4):
            memcpy(&four, at + i, sizeof(four))  # Loads are what limits this loop.
            counts[<uint16_t>four] += 1
            counts[<uint32_t>four >> 16] += 1
            counts[<uint16_t>(four >> 32)] += 1
            counts[four >> 48] += 1
        at += GROUP
    for i in range(end - at):
        counts[at[i]] += 1


cdef inline uint64_t read_counters(
    const Counters* counters, const uint16_t* at, int size, uint16_t flip
) noexcept nogil:
    """The sum of those with these numbers, after some bits of each are flipped."""
    if counters.width == 1:
        return read_each(<const uint8_t*>counters.counts, at, size, flip)
    if counters.width == 2:
        return read_each(<const uint16_t*>counters.counts, at, size, flip)
    return read_each(<const uint32_t*>counters.counts, at, size, flip)


cdef inline uint64_t read_each(
    const Count* counts, const uint16_t* at, int size, uint16_t flip
) noexcept nogil:
    cdef const uint16_t* end = at + size
    cdef uint64_t four, flips = flip * 0x0001000100010001ULL, total = 0
    cdef Py_ssize_t i
    while at + GROUP <= end:
        for i in range(0, GROUP, 4):
            memcpy(&four, at + i, sizeof(four))
            four ^= flips
            total += <uint64_t>counts[<uint16_t>four] + counts[<uint32_t>four >> 16]
            total += <uint64_t>counts[<uint16_t>(four >> 32)] + counts[four >> 48]
        at += GROUP
    for i in range(end - at):
        total += counts[at[i] ^ flip]
    return total


cdef inline void copy_to_table(
    const Counters* counters, int first, const uint16_t* counter_of, uint32_t* table, int cells
) noexcept nogil:
    """It may run on to the end of a group of cells."""
    if counters.width == 1:
        gather(<const uint8_t*>counters.counts + first, counter_of, table, cells)
    elif counters.width == 2:
        gather(<const uint16_t*>counters.counts + first, counter_of, table, cells)
    else:
        gather(<const uint32_t*>counters.counts + first, counter_of, table, cells)


cdef inline void gather(
    const Count* counts, const uint16_t* counter_of, uint32_t* table, Py_ssize_t cells
) noexcept nogil:
    cdef Py_ssize_t i, at = 0
    while at < cells:
        for i in range(GROUP):
            table[at + i] = counts[counter_of[at + i]]
        at += GROUP


cdef inline uint64_t sum_of(
    const Counters* counters, int first, uint32_t size, uint64_t most
) noexcept nogil:
    """The sum of some counters, which is at `most` this. It falls short if any overflowed."""
    if counters.width == 1:
        return add_up(<const uint8_t*>counters.counts + first, size, most)
    if counters.width == 2:
        return add_up(<const uint16_t*>counters.counts + first, size, most)
    return add_up(<const uint32_t*>counters.counts + first, size, most)


cdef inline uint64_t add_up(const Count* counts, size_t size, uint64_t most) noexcept nogil:
    cdef uint16_t narrow = 0  # Far quicker, where it is wide enough.
    cdef uint64_t wide = 0
    cdef size_t i
    if most <= 0xFFFF:
        for i in range(size):
            narrow += counts[i]
    else:
        for i in range(size):
            wide += counts[i] & (1 << CELL_BITS) - 1
    return wide + narrow


cdef inline void clear_counters(Counters* counters, int first, size_t size) noexcept nogil:
    memset(<char*>counters.counts + first * counters.width, 0, size * counters.width)
