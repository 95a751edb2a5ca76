/* What every kernel needs from the compiler. The build defines SIMD_PORTABLE, SIMD_AVX2,
 * SIMD_AVX512 or SIMD_NEON. */
#pragma once
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(SIMD_AVX512) && defined(EMULATE_AVX512)
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>
#elif defined(SIMD_AVX2) || defined(SIMD_AVX512)
#include <immintrin.h>
#elif defined(SIMD_NEON)
#include <arm_neon.h>
#endif

/* Cython's `inline` is only a hint, and kernels rely on it to specialise a loop on a constant. */
#undef CYTHON_INLINE
#ifdef _MSC_VER
#include <intrin.h>
#pragma fp_contract(off)
#define CYTHON_INLINE __forceinline
#else
#define CYTHON_INLINE inline __attribute__((always_inline, unused))
#endif
#define PRIMITIVE static CYTHON_INLINE

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "puzzlecore needs a little-endian CPU"
#endif
