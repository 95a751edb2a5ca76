from libc.stdint cimport uint32_t, uint64_t


cdef extern from "lanes.h" nogil:
    enum:
        LANES32
        LANES64
        ALL32
        ALL64

    ctypedef unsigned Mask
    int mask_count(Mask lanes)

    ctypedef struct Lanes32:
        pass
    Lanes32 splat32(uint32_t value)
    Lanes32 load32(const uint32_t* at)
    void store32(uint32_t* at, Lanes32 lanes)
    Lanes32 and32(Lanes32 a, Lanes32 b)
    Lanes32 or32(Lanes32 a, Lanes32 b)
    Lanes32 but32(Lanes32 a, Lanes32 b)
    Lanes32 add32(Lanes32 a, Lanes32 b)
    Lanes32 sub32(Lanes32 a, Lanes32 b)
    Lanes32 up32(Lanes32 lanes, int by)
    Lanes32 down32(Lanes32 lanes, int by)
    Lanes32 up_each32(Lanes32 lanes, Lanes32 by)
    Lanes32 down_each32(Lanes32 lanes, Lanes32 by)
    Mask disjoint32(Lanes32 a, Lanes32 b)
    Mask top_bits32(Lanes32 lanes)
    void pack32(uint32_t* at, Lanes32 lanes, Mask keep)
    Lanes32 packed32(Lanes32 lanes, Mask keep)
    Lanes32 rejects32(Lanes32 lanes, Mask keep)

    ctypedef struct Lanes64:
        pass
    Lanes64 splat64(uint64_t value)
    Lanes64 load64(const uint64_t* at)
    void store64(uint64_t* at, Lanes64 lanes)
    Lanes64 and64(Lanes64 a, Lanes64 b)
    Lanes64 or64(Lanes64 a, Lanes64 b)
    Lanes64 but64(Lanes64 a, Lanes64 b)
    Lanes64 add64(Lanes64 a, Lanes64 b)
    Lanes64 sub64(Lanes64 a, Lanes64 b)
    Lanes64 up64(Lanes64 lanes, int by)
    Lanes64 down64(Lanes64 lanes, int by)
    Mask disjoint64(Lanes64 a, Lanes64 b)
    Mask top_bits64(Lanes64 lanes)
    void pack64(uint64_t* at, Lanes64 lanes, Mask keep)
    Lanes64 packed64(Lanes64 lanes, Mask keep)
    Lanes64 rejects64(Lanes64 lanes, Mask keep)

    Lanes64 add_products(Lanes64 sums, Lanes32 a, Lanes32 b)
