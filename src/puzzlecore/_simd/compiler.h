/* What every kernel needs from the compiler. The build defines SIMD_PORTABLE, SIMD_AVX2,
 * SIMD_AVX512 or SIMD_NEON. */
#pragma once
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* A universal build for macOS compiles each kernel for both kinds of CPU. The half that is for the
 * other kind is never loaded, and only has to compile. */
#if defined(__APPLE__) && (defined(__aarch64__) ? defined(SIMD_AVX2) || defined(SIMD_AVX512) : defined(SIMD_NEON))
#undef SIMD_AVX2
#undef SIMD_AVX512
#undef SIMD_NEON
#define SIMD_PORTABLE
#endif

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
