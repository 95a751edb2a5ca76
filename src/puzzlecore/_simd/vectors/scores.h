/* Eight signed scores side by side, of 32 or of 64 bits, for sums and maxima.
 *
 * The width is the same on every instruction set, so that tables have one layout.
 * Nothing needs to be aligned. */
#pragma once
#include "compiler.h"

enum { SCORE_LANES = 8 };

#define EACH_LANE(W, VALUE)                                                                        \
    Scores##W result;                                                                              \
    for (int i = 0; i < SCORE_LANES; i++) result.lane[i] = VALUE;                                  \
    return result

/* Loops that the compiler turns into whatever vectors it has. */
#define PLAIN_SCORES(W)                                                                            \
    typedef struct { int##W##_t lane[SCORE_LANES]; } Scores##W;                                    \
    PRIMITIVE Scores##W splat_scores##W(int##W##_t x) { EACH_LANE(W, x); }                         \
    PRIMITIVE Scores##W load_scores##W(const int##W##_t *at) { EACH_LANE(W, at[i]); }              \
    PRIMITIVE void store_scores##W(int##W##_t *at, Scores##W v) {                                  \
        for (int i = 0; i < SCORE_LANES; i++) at[i] = v.lane[i];                                   \
    }                                                                                              \
    PRIMITIVE Scores##W add_scores##W(Scores##W a, Scores##W b) { EACH_LANE(W, a.lane[i] + b.lane[i]); } \
    PRIMITIVE Scores##W sub_scores##W(Scores##W a, Scores##W b) { EACH_LANE(W, a.lane[i] - b.lane[i]); } \
    PRIMITIVE Scores##W and_scores##W(Scores##W a, Scores##W b) { EACH_LANE(W, a.lane[i] & b.lane[i]); } \
    PRIMITIVE Scores##W max_scores##W(Scores##W a, Scores##W b) {                                  \
        EACH_LANE(W, a.lane[i] > b.lane[i] ? a.lane[i] : b.lane[i]);                               \
    }                                                                                              \
    PRIMITIVE int##W##_t sum_scores##W(Scores##W v) {                                              \
        int##W##_t sum = 0;                                                                        \
        for (int i = 0; i < SCORE_LANES; i++) sum += v.lane[i];                                    \
        return sum;                                                                                \
    }

PLAIN_SCORES(64)

#if defined(SIMD_AVX2) || defined(SIMD_AVX512)

typedef __m256i Scores32;
PRIMITIVE Scores32 splat_scores32(int32_t x) { return _mm256_set1_epi32(x); }
PRIMITIVE Scores32 load_scores32(const int32_t *at) { return _mm256_loadu_si256((const void *)at); }
PRIMITIVE void store_scores32(int32_t *at, Scores32 v) { _mm256_storeu_si256((void *)at, v); }
PRIMITIVE Scores32 add_scores32(Scores32 a, Scores32 b) { return _mm256_add_epi32(a, b); }
PRIMITIVE Scores32 sub_scores32(Scores32 a, Scores32 b) { return _mm256_sub_epi32(a, b); }
PRIMITIVE Scores32 and_scores32(Scores32 a, Scores32 b) { return _mm256_and_si256(a, b); }
PRIMITIVE Scores32 max_scores32(Scores32 a, Scores32 b) { return _mm256_max_epi32(a, b); }
PRIMITIVE int32_t sum_scores32(Scores32 v) {
    __m128i sums = _mm_add_epi32(_mm256_castsi256_si128(v), _mm256_extracti128_si256(v, 1));
    sums = _mm_add_epi32(sums, _mm_shuffle_epi32(sums, 0x4e));
    return _mm_cvtsi128_si32(_mm_add_epi32(sums, _mm_shuffle_epi32(sums, 0xb1)));
}

#else

PLAIN_SCORES(32)

#endif
