/* What every kernel needs from the compiler. The build defines SIMD_PORTABLE, SIMD_AVX2,
 * SIMD_AVX512 or SIMD_NEON. */
#pragma once
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#ifdef __linux__
#include <sys/mman.h>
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
#define CYTHON_INLINE __forceinline
#else
#define CYTHON_INLINE inline __attribute__((always_inline, unused))
#endif
#define PRIMITIVE static CYTHON_INLINE

enum { CACHE_LINE = 64 };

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

/* SplitMix64: whole numbers only, so one seed gives the same draws on every machine. */
PRIMITIVE uint64_t random_bits(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15u;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
    return bits ^ bits >> 31;
}

PRIMITIVE uint32_t draw_below(uint64_t *state, uint32_t limit) {
    return (uint32_t)((random_bits(state) >> 32) * limit >> 32);
}

/* Another thread sets the flag, so every poll must read it anew. */
PRIMITIVE int stop_requested(const char *flag) { return *(const volatile char *)flag; }

/* The first cache line that starts in a block with CACHE_LINE bytes to spare. */
PRIMITIVE void *line_aligned(void *block) {
    return (char *)block + (CACHE_LINE - (uintptr_t)block % CACHE_LINE) % CACHE_LINE;
}

/* Ask for large pages, which spare scattered reads their misses of the address cache. */
PRIMITIVE void prefer_large_pages(void *block, size_t size) {
#ifdef MADV_HUGEPAGE
    size_t offset = (uintptr_t)block % 4096;
    if (block && size >= 1 << 21) madvise((char *)block - offset, size + offset, MADV_HUGEPAGE);
#else
    (void)block, (void)size;
#endif
}

PRIMITIVE void prefetch(const void *address) {
#ifdef _MSC_VER
    (void)address;
#else
    __builtin_prefetch(address);
#endif
}

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "puzzlecore needs a little-endian CPU"
#endif
