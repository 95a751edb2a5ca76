# Random choices for the solvers, by SplitMix64: whole numbers only, so the same on every machine.

from libc.stdint cimport uint32_t, uint64_t


cdef inline uint32_t draw_below(uint64_t* state, uint32_t limit) noexcept nogil:
    state[0] += 0x9E3779B97F4A7C15ULL
    cdef uint64_t mixed = state[0]
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9ULL
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBULL
    return <uint32_t>((mixed >> 32) * limit >> 32)
