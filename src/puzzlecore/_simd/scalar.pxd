from libc.stdint cimport uint64_t


cdef extern from "scalar.h" nogil:
    enum: CACHE_LINE
    int lowest_bit(uint64_t bits)
    int popcount(uint64_t bits)
    uint64_t low_bits(int count)
    bint stop_requested(const char* flag)
    void* line_aligned(void* block)
    void prefetch(const void* address)
