/* Vectors of 16-bit lanes, for filters: keep the lanes that are not zero, packed to the front.
 *
 * `pack16` may write a whole vector, so its target needs that much room; the items that mean
 * anything end at `past16`. Nothing needs to be aligned. `but16(a, b)` is a & ~b, and `where16(v, test)`
 * is v with zeros where `test` has them. `times16` and `high_times16` are the halves of a product. */
#pragma once
#include "bits.h"

#if defined(SIMD_AVX512)

enum { LANES16 = 32 };
typedef __m512i Lanes16;
typedef struct { uint32_t lanes; int count; } Chosen16;

PRIMITIVE Lanes16 splat16(uint16_t x) { return _mm512_set1_epi16(x); }
PRIMITIVE Lanes16 load16(const uint16_t *at) { return _mm512_loadu_si512(at); }
PRIMITIVE void store16(uint16_t *at, Lanes16 v) { _mm512_storeu_si512(at, v); }
PRIMITIVE Lanes16 and16(Lanes16 a, Lanes16 b) { return _mm512_and_si512(a, b); }
PRIMITIVE Lanes16 or16(Lanes16 a, Lanes16 b) { return _mm512_or_si512(a, b); }
PRIMITIVE Lanes16 xor16(Lanes16 a, Lanes16 b) { return _mm512_xor_si512(a, b); }
PRIMITIVE Lanes16 but16(Lanes16 a, Lanes16 b) { return _mm512_andnot_si512(b, a); }
PRIMITIVE Lanes16 add16(Lanes16 a, Lanes16 b) { return _mm512_add_epi16(a, b); }
PRIMITIVE Lanes16 least16(Lanes16 a, Lanes16 b) { return _mm512_min_epu16(a, b); }
PRIMITIVE Lanes16 times16(Lanes16 a, Lanes16 b) { return _mm512_mullo_epi16(a, b); }
PRIMITIVE Lanes16 where16(Lanes16 v, Lanes16 test) {
    return _mm512_maskz_mov_epi16(_mm512_test_epi16_mask(test, test), v);
}
PRIMITIVE Chosen16 nonzero16(Lanes16 v) {
    Chosen16 chosen = {_mm512_test_epi16_mask(v, v), 0};
    chosen.count = popcount(chosen.lanes);
    return chosen;
}

#ifdef EMULATE_AVX512 /* SIMDe lacks these two. */
PRIMITIVE Lanes16 high_times16(Lanes16 a, Lanes16 b) {
    uint16_t x[LANES16], y[LANES16];
    store16(x, a), store16(y, b);
    for (int i = 0; i < LANES16; i++) x[i] = (uint16_t)((uint32_t)x[i] * y[i] >> 16);
    return load16(x);
}
PRIMITIVE void pack16(uint16_t *at, Lanes16 v, Chosen16 chosen) {
    uint16_t lanes[LANES16];
    store16(lanes, v), store16(at, splat16(0));
    for (; chosen.lanes; chosen.lanes &= chosen.lanes - 1) *at++ = lanes[lowest_bit(chosen.lanes)];
}
#else
PRIMITIVE Lanes16 high_times16(Lanes16 a, Lanes16 b) { return _mm512_mulhi_epu16(a, b); }
/* Into a register first: Zen 4 is very slow at compressing into memory. Merging into `v` spares it
 * the false dependency of the form that zeroes. */
PRIMITIVE void pack16(uint16_t *at, Lanes16 v, Chosen16 chosen) {
    store16(at, _mm512_mask_compress_epi16(v, chosen.lanes, v));
}
#endif

#elif defined(SIMD_AVX2) || defined(SIMD_NEON)

/* For each mask of eight lanes to drop: the shuffle that packs the others, and their size. */
static struct { uint8_t orders[256][16]; size_t bytes[256][16 / sizeof(size_t)]; } packing16;
#define PREPARE_SHORTS
static void prepare_shorts(void) {
    for (int dropped = 0; dropped < 256; dropped++) {
        size_t out = 0;
        for (int byte = 0; byte < 16; byte++)
            if (!(dropped >> byte / 2 & 1)) packing16.orders[dropped][out++] = (uint8_t)byte;
        packing16.bytes[dropped][0] = out;
    }
}

#if defined(SIMD_AVX2)

enum { LANES16 = 16 };
typedef __m256i Lanes16;
typedef struct { __m256i order; size_t low_bytes, high_bytes; } Chosen16;

PRIMITIVE Lanes16 splat16(uint16_t x) { return _mm256_set1_epi16(x); }
PRIMITIVE Lanes16 load16(const uint16_t *at) { return _mm256_loadu_si256((const void *)at); }
PRIMITIVE void store16(uint16_t *at, Lanes16 v) { _mm256_storeu_si256((void *)at, v); }
PRIMITIVE Lanes16 and16(Lanes16 a, Lanes16 b) { return _mm256_and_si256(a, b); }
PRIMITIVE Lanes16 or16(Lanes16 a, Lanes16 b) { return _mm256_or_si256(a, b); }
PRIMITIVE Lanes16 xor16(Lanes16 a, Lanes16 b) { return _mm256_xor_si256(a, b); }
PRIMITIVE Lanes16 but16(Lanes16 a, Lanes16 b) { return _mm256_andnot_si256(b, a); }
PRIMITIVE Lanes16 add16(Lanes16 a, Lanes16 b) { return _mm256_add_epi16(a, b); }
PRIMITIVE Lanes16 least16(Lanes16 a, Lanes16 b) { return _mm256_min_epu16(a, b); }
PRIMITIVE Lanes16 times16(Lanes16 a, Lanes16 b) { return _mm256_mullo_epi16(a, b); }
PRIMITIVE Lanes16 high_times16(Lanes16 a, Lanes16 b) { return _mm256_mulhi_epu16(a, b); }
PRIMITIVE Lanes16 where16(Lanes16 v, Lanes16 test) { return but16(v, _mm256_cmpeq_epi16(test, splat16(0))); }
PRIMITIVE Chosen16 nonzero16(Lanes16 v) {
    __m256i zero = _mm256_cmpeq_epi16(v, splat16(0));
    size_t dropped = (uint32_t)_mm256_movemask_epi8(_mm256_packs_epi16(splat16(0), zero));
    size_t low = (size_t)(uint16_t)dropped >> 4, high = dropped >> 20; /* Offsets in bytes. */
    const char *orders = (const char *)packing16.orders, *bytes = (const char *)packing16.bytes;
    Chosen16 chosen = {_mm256_loadu2_m128i((const void *)(orders + high), (const void *)(orders + low)),
                       *(const size_t *)(bytes + low), *(const size_t *)(bytes + high)};
    return chosen;
}
/* A shuffle stays within each half, so the halves are stored apart. */
PRIMITIVE void pack16(uint16_t *at, Lanes16 v, Chosen16 chosen) {
    __m256i packed = _mm256_shuffle_epi8(v, chosen.order);
    _mm_storeu_si128((void *)at, _mm256_castsi256_si128(packed));
    _mm_storeu_si128((void *)((char *)at + chosen.low_bytes), _mm256_extracti128_si256(packed, 1));
}
PRIMITIVE uint16_t *past16(uint16_t *at, Chosen16 chosen) {
    return (uint16_t *)((char *)at + chosen.low_bytes + chosen.high_bytes);
}

#else

enum { LANES16 = 8 };
typedef uint16x8_t Lanes16;
typedef struct { uint8x16_t order; int count; } Chosen16;

PRIMITIVE Lanes16 splat16(uint16_t x) { return vdupq_n_u16(x); }
PRIMITIVE Lanes16 load16(const uint16_t *at) { return vld1q_u16(at); }
PRIMITIVE void store16(uint16_t *at, Lanes16 v) { vst1q_u16(at, v); }
PRIMITIVE Lanes16 and16(Lanes16 a, Lanes16 b) { return vandq_u16(a, b); }
PRIMITIVE Lanes16 or16(Lanes16 a, Lanes16 b) { return vorrq_u16(a, b); }
PRIMITIVE Lanes16 xor16(Lanes16 a, Lanes16 b) { return veorq_u16(a, b); }
PRIMITIVE Lanes16 but16(Lanes16 a, Lanes16 b) { return vbicq_u16(a, b); }
PRIMITIVE Lanes16 add16(Lanes16 a, Lanes16 b) { return vaddq_u16(a, b); }
PRIMITIVE Lanes16 least16(Lanes16 a, Lanes16 b) { return vminq_u16(a, b); }
PRIMITIVE Lanes16 times16(Lanes16 a, Lanes16 b) { return vmulq_u16(a, b); }
PRIMITIVE Lanes16 high_times16(Lanes16 a, Lanes16 b) {
    return vuzp2q_u16(vreinterpretq_u16_u32(vmull_u16(vget_low_u16(a), vget_low_u16(b))),
                      vreinterpretq_u16_u32(vmull_high_u16(a, b)));
}
PRIMITIVE Lanes16 where16(Lanes16 v, Lanes16 test) { return and16(v, vtstq_u16(test, test)); }
/* One sum gives the mask in its low byte, and the count in its high one. */
PRIMITIVE Chosen16 nonzero16(Lanes16 v) {
    static const uint16_t lane_bits[8] = {257, 258, 260, 264, 272, 288, 320, 384};
    unsigned dropped = vaddvq_u16(and16(vceqzq_u16(v), load16(lane_bits)));
    Chosen16 chosen = {vld1q_u8(packing16.orders[dropped & 255]), 8 - (int)(dropped >> 8)};
    return chosen;
}
PRIMITIVE void pack16(uint16_t *at, Lanes16 v, Chosen16 chosen) {
    store16(at, vreinterpretq_u16_u8(vqtbl1q_u8(vreinterpretq_u8_u16(v), chosen.order)));
}

#endif

#else /* Portable: one lane, which still spares a filter its branch. */

enum { LANES16 = 1 };
typedef uint32_t Lanes16;
typedef struct { int count; } Chosen16;

PRIMITIVE Lanes16 splat16(uint16_t x) { return x; }
PRIMITIVE Lanes16 load16(const uint16_t *at) { return *at; }
PRIMITIVE void store16(uint16_t *at, Lanes16 v) { *at = (uint16_t)v; }
PRIMITIVE Lanes16 and16(Lanes16 a, Lanes16 b) { return a & b; }
PRIMITIVE Lanes16 or16(Lanes16 a, Lanes16 b) { return a | b; }
PRIMITIVE Lanes16 xor16(Lanes16 a, Lanes16 b) { return a ^ b; }
PRIMITIVE Lanes16 but16(Lanes16 a, Lanes16 b) { return a & ~b; }
PRIMITIVE Lanes16 add16(Lanes16 a, Lanes16 b) { return (uint16_t)(a + b); }
PRIMITIVE Lanes16 least16(Lanes16 a, Lanes16 b) { return a < b ? a : b; }
PRIMITIVE Lanes16 times16(Lanes16 a, Lanes16 b) { return (uint16_t)(a * b); }
PRIMITIVE Lanes16 high_times16(Lanes16 a, Lanes16 b) { return a * b >> 16; }
PRIMITIVE Lanes16 where16(Lanes16 v, Lanes16 test) { return v & -(Lanes16)(test != 0); }
PRIMITIVE Chosen16 nonzero16(Lanes16 v) {
    Chosen16 chosen = {v != 0};
    return chosen;
}
PRIMITIVE void pack16(uint16_t *at, Lanes16 v, Chosen16 chosen) { (void)chosen, store16(at, v); }

#endif

#ifndef SIMD_AVX2
PRIMITIVE uint16_t *past16(uint16_t *at, Chosen16 chosen) { return at + chosen.count; }
#endif

/* A kernel calls this once, when it is imported. */
#ifndef PREPARE_SHORTS
static void prepare_shorts(void) {}
#endif
