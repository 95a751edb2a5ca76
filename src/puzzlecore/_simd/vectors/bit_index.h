/* `bit_index32` gives the place of each lane's one set bit, which is below 31.
 * A lane of zero gives anything. */
#pragma once
#include "lanes.h"

#if defined(SIMD_AVX512)
PRIMITIVE Lanes32 bit_index32(Lanes32 v) { return _mm512_popcnt_epi32(sub32(v, splat32(1))); }
#elif defined(SIMD_AVX2)
/* A power of two has its index in the exponent of a float. */
PRIMITIVE Lanes32 bit_index32(Lanes32 v) {
    return sub32(down32(_mm256_castps_si256(_mm256_cvtepi32_ps(v)), 23), splat32(127));
}
#elif defined(SIMD_NEON)
PRIMITIVE Lanes32 bit_index32(Lanes32 v) { return sub32(splat32(31), vclzq_u32(v)); }
#else
PRIMITIVE Lanes32 bit_index32(Lanes32 v) { return (uint32_t)lowest_bit(v | 1u << 31); }
#endif
