from libc.stdint cimport uint32_t, uint64_t


cdef extern from "draws.h" nogil:
    uint64_t random_bits(uint64_t* state)
    uint32_t draw_below(uint64_t* state, uint32_t limit)
