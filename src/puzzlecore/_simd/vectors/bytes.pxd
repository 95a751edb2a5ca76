from libc.stdint cimport uint8_t, uint64_t

from puzzlecore._simd.vectors.bitsets cimport Bits


cdef extern from "bytes.h" nogil:
    enum: TABLE_BYTES
    void prepare_table(uint8_t* table, int parts)
    Bits look_up(const uint8_t* table, int parts, const uint8_t* at)
    Bits bytes_sub(Bits a, Bits b)
    uint64_t sign_bits(Bits block)
    Bits spread_signs(Bits block)
    Bits byte_sums(Bits block)
