/* The bits of one word. */
#pragma once
#include "compiler.h"

/* The index of the lowest set bit, which must exist. */
PRIMITIVE int lowest_bit(uint64_t bits) {
#ifdef _MSC_VER
    unsigned long index;
    _BitScanForward64(&index, bits);
    return (int)index;
#else
    return __builtin_ctzll(bits);
#endif
}

PRIMITIVE int popcount(uint64_t bits) {
#if defined(SIMD_AVX2) || defined(SIMD_AVX512)
    return (int)_mm_popcnt_u64(bits);
#elif defined(SIMD_NEON)
    return vaddv_u8(vcnt_u8(vcreate_u8(bits)));
#else
    bits -= bits >> 1 & 0x5555555555555555u;
    bits = (bits & 0x3333333333333333u) + (bits >> 2 & 0x3333333333333333u);
    return (int)(((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0fu) * 0x0101010101010101u >> 56);
#endif
}

/* A word whose lowest `count` bits are set, for a count from 0 to 64. */
PRIMITIVE uint64_t low_bits(int count) { return count < 64 ? ((uint64_t)1 << count) - 1 : ~(uint64_t)0; }
