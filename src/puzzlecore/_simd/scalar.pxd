from libc.stdint cimport uint32_t, uint64_t


cdef extern from "scalar.h" nogil:
    enum: CACHE_LINE
    int lowest_bit(uint64_t bits)
    int popcount(uint64_t bits)
    uint64_t low_bits(int count)
    uint64_t random_bits(uint64_t* state)
    uint32_t draw_below(uint64_t* state, uint32_t limit)
    bint stop_requested(const char* flag)
    void* line_aligned(void* block)
    void prefer_large_pages(void* block, size_t size)
    void prefetch(const void* address)
