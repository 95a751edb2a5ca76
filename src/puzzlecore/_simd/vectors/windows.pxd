from libc.stdint cimport uint8_t, uint32_t


cdef extern from "windows.h" nogil:
    enum: WINDOW
    int window_last(uint32_t bits)
    uint32_t window_above(const uint8_t* at, int value)
    uint32_t window_equal(const uint8_t* at, int value)
