/* Compare a window of 16 bytes, all below 128, with one value. Bit i of the result is for byte i. */
#pragma once
#include "compiler.h"

enum { WINDOW = 16 };

/* The index of the highest set bit, which must exist. */
PRIMITIVE int window_last(uint32_t bits) {
#ifdef _MSC_VER
    unsigned long index;
    _BitScanReverse(&index, bits);
    return (int)index;
#else
    return 31 ^ __builtin_clz(bits);
#endif
}

#if defined(SIMD_AVX2) || defined(SIMD_AVX512)

PRIMITIVE uint32_t window_above(const uint8_t *at, int value) {
    __m128i bytes = _mm_loadu_si128((const void *)at);
    return (uint32_t)_mm_movemask_epi8(_mm_cmpgt_epi8(bytes, _mm_set1_epi8((char)value)));
}
PRIMITIVE uint32_t window_equal(const uint8_t *at, int value) {
    __m128i bytes = _mm_loadu_si128((const void *)at);
    return (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8((char)value)));
}

#else

/* Bit i is the top bit of (byte i ^ flip) + addend. */
PRIMITIVE uint32_t window_carries(const uint8_t *at, int flip, int addend) {
    const uint64_t ones = 0x0101010101010101u;
    uint64_t halves[2];
    memcpy(halves, at, WINDOW);
    for (int i = 0; i < 2; i++) {
        uint64_t sums = (halves[i] ^ ones * (uint64_t)flip) + ones * (uint64_t)addend;
        halves[i] = (sums & ones << 7) * 0x0002040810204081u >> 56;
    }
    return (uint32_t)(halves[0] | halves[1] << 8);
}
PRIMITIVE uint32_t window_above(const uint8_t *at, int value) { return window_carries(at, 0, 127 - value); }
PRIMITIVE uint32_t window_equal(const uint8_t *at, int value) { return window_carries(at, value, 127) ^ 0xffff; }

#endif
