from libc.stdint cimport uint16_t


cdef extern from "shorts.h" nogil:
    enum:
        LANES16

    void prepare_shorts()

    ctypedef struct Lanes16:
        pass
    Lanes16 splat16(uint16_t value)
    Lanes16 load16(const uint16_t* at)
    void store16(uint16_t* at, Lanes16 lanes)
    Lanes16 and16(Lanes16 a, Lanes16 b)
    Lanes16 or16(Lanes16 a, Lanes16 b)
    Lanes16 xor16(Lanes16 a, Lanes16 b)
    Lanes16 but16(Lanes16 a, Lanes16 b)
    Lanes16 add16(Lanes16 a, Lanes16 b)
    Lanes16 least16(Lanes16 a, Lanes16 b)
    Lanes16 times16(Lanes16 a, Lanes16 b)
    Lanes16 high_times16(Lanes16 a, Lanes16 b)
    Lanes16 where16(Lanes16 lanes, Lanes16 test)

    ctypedef struct Chosen16:
        pass
    Chosen16 nonzero16(Lanes16 lanes)
    void pack16(uint16_t* at, Lanes16 lanes, Chosen16 chosen)
    uint16_t* past16(uint16_t* at, Chosen16 chosen)
