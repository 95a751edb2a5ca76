/* Vectors of 32-bit and 64-bit lanes, for filters: test every lane, and pack those that pass.
 *
 * A Mask has one bit for each lane. `packed` moves the lanes that pass to the front, and `rejects`
 * moves the others to the back. `pack` stores a whole packed vector, so its target needs that much
 * room; only the first `mask_count` items mean anything. Nothing needs to be aligned.
 * `but(a, b)` is a & ~b. */
#pragma once
#include "bits.h"

typedef unsigned Mask;

#if defined(SIMD_AVX512)

enum { LANES32 = 16, LANES64 = 8 };
typedef __m512i Lanes32, Lanes64;

#define LANE_PRIMITIVES(W, SPLAT, NUMBERED)                                                            \
    PRIMITIVE Lanes##W splat##W(uint##W##_t x) { return SPLAT(x); }                                \
    PRIMITIVE Lanes##W load##W(const uint##W##_t *at) { return _mm512_loadu_si512(at); }           \
    PRIMITIVE void store##W(uint##W##_t *at, Lanes##W v) { _mm512_storeu_si512(at, v); }           \
    PRIMITIVE Lanes##W and##W(Lanes##W a, Lanes##W b) { return _mm512_and_si512(a, b); }           \
    PRIMITIVE Lanes##W or##W(Lanes##W a, Lanes##W b) { return _mm512_or_si512(a, b); }             \
    PRIMITIVE Lanes##W but##W(Lanes##W a, Lanes##W b) { return _mm512_andnot_si512(b, a); }        \
    PRIMITIVE Lanes##W add##W(Lanes##W a, Lanes##W b) { return _mm512_add_epi##W(a, b); }          \
    PRIMITIVE Lanes##W sub##W(Lanes##W a, Lanes##W b) { return _mm512_sub_epi##W(a, b); }          \
    PRIMITIVE Lanes##W up##W(Lanes##W v, int by) { return _mm512_sllv_epi##W(v, SPLAT(by)); }      \
    PRIMITIVE Lanes##W down##W(Lanes##W v, int by) { return _mm512_srlv_epi##W(v, SPLAT(by)); }    \
    PRIMITIVE Mask disjoint##W(Lanes##W a, Lanes##W b) {                                           \
        return _mm512_cmpeq_epi##W##_mask(and##W(a, b), _mm512_setzero_si512());                   \
    }                                                                                              \
    PRIMITIVE Mask top_bits##W(Lanes##W v) { return _mm512_movepi##W##_mask(v); }                  \
    PRIMITIVE Lanes##W packed##W(Lanes##W v, Mask keep) { return _mm512_maskz_compress_epi##W(keep, v); } \
    PRIMITIVE Lanes##W rejects##W(Lanes##W v, Mask keep) {                                         \
        return _mm512_permutexvar_epi##W(sub##W(NUMBERED, SPLAT(popcount(keep))), packed##W(v, ~keep)); \
    }
LANE_PRIMITIVES(32, _mm512_set1_epi32, _mm512_set_epi32(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0))
LANE_PRIMITIVES(64, _mm512_set1_epi64, _mm512_set_epi64(7, 6, 5, 4, 3, 2, 1, 0))
PRIMITIVE int mask_count(Mask lanes) { return popcount(lanes); }

#elif defined(SIMD_AVX2) || defined(SIMD_NEON)

/* The nibbles of PACK_ORDER(mask) are the indexes of the mask's set bits, then of its clear ones. */
#define NIBBLE_COUNT(m) ((unsigned)(0x4332322132212110ull >> 4 * ((m) & 15)) & 15)
#define BYTE_COUNT(m) (NIBBLE_COUNT(m) + NIBBLE_COUNT((m) >> 4))
#define PACK_LANE(m, i) (i##u << 4 * ((m) >> i & 1 ? BYTE_COUNT((m) & ((1 << i) - 1)) : i + BYTE_COUNT((m) >> i)))
#define PACK_ORDER(m)                                                                              \
    (PACK_LANE(m, 1) | PACK_LANE(m, 2) | PACK_LANE(m, 3) | PACK_LANE(m, 4) | PACK_LANE(m, 5) |     \
     PACK_LANE(m, 6) | PACK_LANE(m, 7))
#define NTH_LANE(m, k) (PACK_ORDER(m) >> 4 * k & 15)
#define FOR_4(F, m) F(m), F(m + 1), F(m + 2), F(m + 3)
#define FOR_16(F, m) FOR_4(F, m), FOR_4(F, m + 4), FOR_4(F, m + 8), FOR_4(F, m + 12)
#define FOR_64(F, m) FOR_16(F, m), FOR_16(F, m + 16), FOR_16(F, m + 32), FOR_16(F, m + 48)

#if defined(SIMD_AVX2)

enum { LANES32 = 8, LANES64 = 4 };
typedef __m256i Lanes32, Lanes64;

#define LANE_PRIMITIVES(W, SPLAT, FLOAT)                                                           \
    PRIMITIVE Lanes##W splat##W(uint##W##_t x) { return SPLAT(x); }                                \
    PRIMITIVE Lanes##W load##W(const uint##W##_t *at) { return _mm256_loadu_si256((const void *)at); } \
    PRIMITIVE void store##W(uint##W##_t *at, Lanes##W v) { _mm256_storeu_si256((void *)at, v); }   \
    PRIMITIVE Lanes##W and##W(Lanes##W a, Lanes##W b) { return _mm256_and_si256(a, b); }           \
    PRIMITIVE Lanes##W or##W(Lanes##W a, Lanes##W b) { return _mm256_or_si256(a, b); }             \
    PRIMITIVE Lanes##W but##W(Lanes##W a, Lanes##W b) { return _mm256_andnot_si256(b, a); }        \
    PRIMITIVE Lanes##W add##W(Lanes##W a, Lanes##W b) { return _mm256_add_epi##W(a, b); }          \
    PRIMITIVE Lanes##W sub##W(Lanes##W a, Lanes##W b) { return _mm256_sub_epi##W(a, b); }          \
    PRIMITIVE Lanes##W up##W(Lanes##W v, int by) { return _mm256_slli_epi##W(v, by); }             \
    PRIMITIVE Lanes##W down##W(Lanes##W v, int by) { return _mm256_srli_epi##W(v, by); }           \
    PRIMITIVE Mask top_bits##W(Lanes##W v) { return _mm256_movemask_##FLOAT(_mm256_castsi256_##FLOAT(v)); } \
    PRIMITIVE Mask disjoint##W(Lanes##W a, Lanes##W b) {                                           \
        return top_bits##W(_mm256_cmpeq_epi##W(and##W(a, b), _mm256_setzero_si256()));             \
    }
LANE_PRIMITIVES(32, _mm256_set1_epi32, ps)
LANE_PRIMITIVES(64, _mm256_set1_epi64x, pd)
PRIMITIVE int mask_count(Mask lanes) { return popcount(lanes); }

PRIMITIVE Lanes32 packed32(Lanes32 v, Mask keep) {
    static const uint32_t orders[256] = {FOR_64(PACK_ORDER, 0), FOR_64(PACK_ORDER, 64),
                                         FOR_64(PACK_ORDER, 128), FOR_64(PACK_ORDER, 192)};
    const __m256i nibbles = _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28);
    return _mm256_permutevar8x32_epi32(v, _mm256_srlv_epi32(splat32(orders[keep]), nibbles));
}

#define HALVES_OF(m, k) (NTH_LANE(m, k) * 0x200000002ull + 0x100000000ull)
#define PACK64(m) {HALVES_OF(m, 0), HALVES_OF(m, 1), HALVES_OF(m, 2), HALVES_OF(m, 3)}
PRIMITIVE Lanes64 packed64(Lanes64 v, Mask keep) {
    static const uint64_t orders[16][4] = {FOR_16(PACK64, 0)};
    return _mm256_permutevar8x32_epi32(v, load64(orders[keep]));
}

#else

enum { LANES32 = 4, LANES64 = 2 };
typedef uint32x4_t Lanes32;
typedef uint64x2_t Lanes64;

#define BYTES32(m, k) (NTH_LANE(m, k) * 0x04040404u + 0x03020100u)
#define BYTES64(m, k) (NTH_LANE(m, k) * 0x0808080808080808ull + 0x0706050403020100ull)
#define PACK32(m) {BYTES32(m, 0), BYTES32(m, 1), BYTES32(m, 2), BYTES32(m, 3)}
#define PACK64(m) {BYTES64(m, 0), BYTES64(m, 1)}

#define LANE_PRIMITIVES(W, FOR_EACH_MASK)                                                          \
    PRIMITIVE Lanes##W splat##W(uint##W##_t x) { return vdupq_n_u##W(x); }                         \
    PRIMITIVE Lanes##W load##W(const uint##W##_t *at) { return vld1q_u##W(at); }                   \
    PRIMITIVE void store##W(uint##W##_t *at, Lanes##W v) { vst1q_u##W(at, v); }                    \
    PRIMITIVE Lanes##W and##W(Lanes##W a, Lanes##W b) { return vandq_u##W(a, b); }                 \
    PRIMITIVE Lanes##W or##W(Lanes##W a, Lanes##W b) { return vorrq_u##W(a, b); }                  \
    PRIMITIVE Lanes##W but##W(Lanes##W a, Lanes##W b) { return vbicq_u##W(a, b); }                 \
    PRIMITIVE Lanes##W add##W(Lanes##W a, Lanes##W b) { return vaddq_u##W(a, b); }                 \
    PRIMITIVE Lanes##W sub##W(Lanes##W a, Lanes##W b) { return vsubq_u##W(a, b); }                 \
    PRIMITIVE Lanes##W up##W(Lanes##W v, int by) { return vshlq_u##W(v, vdupq_n_s##W(by)); }       \
    PRIMITIVE Lanes##W down##W(Lanes##W v, int by) { return up##W(v, -by); }                       \
    PRIMITIVE Mask mask_of##W(Lanes##W flags) {                                                    \
        static const uint##W##_t lane_bits[4] = {1, 2, 4, 8};                                      \
        return (Mask)vaddvq_u##W(and##W(flags, load##W(lane_bits)));                               \
    }                                                                                              \
    PRIMITIVE Mask disjoint##W(Lanes##W a, Lanes##W b) { return mask_of##W(vceqzq_u##W(and##W(a, b))); } \
    PRIMITIVE Mask top_bits##W(Lanes##W v) { return mask_of##W(vcltzq_s##W(vreinterpretq_s##W##_u##W(v))); } \
    PRIMITIVE Lanes##W packed##W(Lanes##W v, Mask keep) {                                          \
        static const uint##W##_t orders[][LANES##W] = {FOR_EACH_MASK(PACK##W, 0)};                 \
        uint8x16_t order = vreinterpretq_u8_u##W(load##W(orders[keep]));                           \
        return vreinterpretq_u##W##_u8(vqtbl1q_u8(vreinterpretq_u8_u##W(v), order));               \
    }
LANE_PRIMITIVES(32, FOR_16)
LANE_PRIMITIVES(64, FOR_4)
PRIMITIVE int mask_count(Mask lanes) { return (int)NIBBLE_COUNT(lanes); }

#endif

#else /* Portable: one lane, which still spares a filter its branch. */

enum { LANES32 = 1, LANES64 = 1 };
typedef uint32_t Lanes32;
typedef uint64_t Lanes64;

#define LANE_PRIMITIVES(W)                                                                         \
    PRIMITIVE Lanes##W splat##W(uint##W##_t x) { return x; }                                       \
    PRIMITIVE Lanes##W load##W(const uint##W##_t *at) { return *at; }                              \
    PRIMITIVE void store##W(uint##W##_t *at, Lanes##W v) { *at = v; }                              \
    PRIMITIVE Lanes##W and##W(Lanes##W a, Lanes##W b) { return a & b; }                            \
    PRIMITIVE Lanes##W or##W(Lanes##W a, Lanes##W b) { return a | b; }                             \
    PRIMITIVE Lanes##W but##W(Lanes##W a, Lanes##W b) { return a & ~b; }                           \
    PRIMITIVE Lanes##W add##W(Lanes##W a, Lanes##W b) { return a + b; }                            \
    PRIMITIVE Lanes##W sub##W(Lanes##W a, Lanes##W b) { return a - b; }                            \
    PRIMITIVE Lanes##W up##W(Lanes##W v, int by) { return v << by; }                               \
    PRIMITIVE Lanes##W down##W(Lanes##W v, int by) { return v >> by; }                             \
    PRIMITIVE Mask disjoint##W(Lanes##W a, Lanes##W b) { return !(a & b); }                        \
    PRIMITIVE Mask top_bits##W(Lanes##W v) { return (Mask)(v >> (W - 1)); }                        \
    PRIMITIVE Lanes##W packed##W(Lanes##W v, Mask keep) { return (void)keep, v; }
LANE_PRIMITIVES(32)
LANE_PRIMITIVES(64)
PRIMITIVE int mask_count(Mask lanes) { return (int)lanes; }

#endif

#ifndef SIMD_AVX512 /* One shuffle serves both ends. */
PRIMITIVE Lanes32 rejects32(Lanes32 v, Mask keep) { return packed32(v, keep); }
PRIMITIVE Lanes64 rejects64(Lanes64 v, Mask keep) { return packed64(v, keep); }
#endif

PRIMITIVE void pack32(uint32_t *at, Lanes32 v, Mask keep) { store32(at, packed32(v, keep)); }
PRIMITIVE void pack64(uint64_t *at, Lanes64 v, Mask keep) { store64(at, packed64(v, keep)); }

/* `up_each32` and `down_each32` shift each lane by its own count, which is below 32.
 * `add_products` adds the products of all 32-bit lanes, spread in any way over the sums. */
#if defined(SIMD_AVX512)
PRIMITIVE Lanes32 up_each32(Lanes32 v, Lanes32 by) { return _mm512_sllv_epi32(v, by); }
PRIMITIVE Lanes32 down_each32(Lanes32 v, Lanes32 by) { return _mm512_srlv_epi32(v, by); }
PRIMITIVE Lanes64 add_products(Lanes64 sums, Lanes32 a, Lanes32 b) {
    return add64(add64(sums, _mm512_mul_epu32(a, b)), _mm512_mul_epu32(down64(a, 32), down64(b, 32)));
}
#elif defined(SIMD_AVX2)
PRIMITIVE Lanes32 up_each32(Lanes32 v, Lanes32 by) { return _mm256_sllv_epi32(v, by); }
PRIMITIVE Lanes32 down_each32(Lanes32 v, Lanes32 by) { return _mm256_srlv_epi32(v, by); }
PRIMITIVE Lanes64 add_products(Lanes64 sums, Lanes32 a, Lanes32 b) {
    return add64(add64(sums, _mm256_mul_epu32(a, b)), _mm256_mul_epu32(down64(a, 32), down64(b, 32)));
}
#elif defined(SIMD_NEON)
PRIMITIVE Lanes32 up_each32(Lanes32 v, Lanes32 by) { return vshlq_u32(v, vreinterpretq_s32_u32(by)); }
PRIMITIVE Lanes32 down_each32(Lanes32 v, Lanes32 by) { return up_each32(v, sub32(splat32(0), by)); }
PRIMITIVE Lanes64 add_products(Lanes64 sums, Lanes32 a, Lanes32 b) {
    return vmlal_high_u32(vmlal_u32(sums, vget_low_u32(a), vget_low_u32(b)), a, b);
}
#else
PRIMITIVE Lanes32 up_each32(Lanes32 v, Lanes32 by) { return v << by; }
PRIMITIVE Lanes32 down_each32(Lanes32 v, Lanes32 by) { return v >> by; }
PRIMITIVE Lanes64 add_products(Lanes64 sums, Lanes32 a, Lanes32 b) { return sums + (uint64_t)a * b; }
#endif

enum { ALL32 = (1 << LANES32) - 1, ALL64 = (1 << LANES64) - 1 };
