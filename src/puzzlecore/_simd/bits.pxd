from libc.stdint cimport uint64_t


cdef extern from "bits.h" nogil:
    int lowest_bit(uint64_t bits)
    int popcount(uint64_t bits)
    uint64_t low_bits(int count)
