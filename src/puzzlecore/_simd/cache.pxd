cdef extern from "cache.h" nogil:
    enum: CACHE_LINE
    void* line_aligned(void* block)
    void prefer_large_pages(void* block, size_t size)
    void prefetch(const void* address)
