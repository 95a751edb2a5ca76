from libc.stdint cimport uint64_t


cdef extern from "bitsets.h" nogil:
    enum:
        BLOCK_BYTES
        BLOCK_BITS

    ctypedef struct Bits:
        pass
    Bits bits_splat(uint64_t word)
    Bits bits_load(const void* at)
    void bits_store(void* at, Bits block)
    Bits bits_and(Bits a, Bits b)
    Bits bits_or(Bits a, Bits b)
    Bits bits_xor(Bits a, Bits b)
    Bits bits_but(Bits a, Bits b)
    Bits bits_up(Bits block, int by)
    Bits bits_down(Bits block, int by)
    Bits words_add(Bits a, Bits b)
    Bits word_counts(Bits block)
    uint64_t words_sum(Bits block)

    ctypedef struct BitCounter:
        pass
    BitCounter counter_new()
    void counter_add(BitCounter* counter, Bits block)
    void counter_add8(BitCounter* counter, Bits, Bits, Bits, Bits, Bits, Bits, Bits, Bits)
    uint64_t counter_total(const BitCounter* counter)
