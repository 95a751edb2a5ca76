/* Blocks of a bitset, and a counter of the bits that are set in a stream of them.
 *
 * Shifts and splats act on each 64-bit word. `bits_but(a, b)` is a & ~b. */
#pragma once
#include "bits.h"

#if defined(SIMD_AVX512)

enum { BLOCK_BYTES = 64 };
typedef __m512i Bits;
PRIMITIVE Bits bits_splat(uint64_t word) { return _mm512_set1_epi64(word); }
PRIMITIVE Bits bits_load(const void *at) { return _mm512_loadu_si512(at); }
PRIMITIVE void bits_store(void *at, Bits v) { _mm512_storeu_si512(at, v); }
PRIMITIVE Bits bits_and(Bits a, Bits b) { return _mm512_and_si512(a, b); }
PRIMITIVE Bits bits_or(Bits a, Bits b) { return _mm512_or_si512(a, b); }
PRIMITIVE Bits bits_xor(Bits a, Bits b) { return _mm512_xor_si512(a, b); }
PRIMITIVE Bits bits_but(Bits a, Bits b) { return _mm512_andnot_si512(b, a); }
PRIMITIVE Bits bits_up(Bits v, int by) { return _mm512_sllv_epi64(v, bits_splat(by)); }
PRIMITIVE Bits bits_down(Bits v, int by) { return _mm512_srlv_epi64(v, bits_splat(by)); }
PRIMITIVE Bits words_add(Bits a, Bits b) { return _mm512_add_epi64(a, b); }
PRIMITIVE Bits word_counts(Bits v) { return _mm512_popcnt_epi64(v); }

#elif defined(SIMD_AVX2)

enum { BLOCK_BYTES = 32 };
typedef __m256i Bits;
PRIMITIVE Bits bits_splat(uint64_t word) { return _mm256_set1_epi64x(word); }
PRIMITIVE Bits bits_load(const void *at) { return _mm256_loadu_si256(at); }
PRIMITIVE void bits_store(void *at, Bits v) { _mm256_storeu_si256(at, v); }
PRIMITIVE Bits bits_and(Bits a, Bits b) { return _mm256_and_si256(a, b); }
PRIMITIVE Bits bits_or(Bits a, Bits b) { return _mm256_or_si256(a, b); }
PRIMITIVE Bits bits_xor(Bits a, Bits b) { return _mm256_xor_si256(a, b); }
PRIMITIVE Bits bits_but(Bits a, Bits b) { return _mm256_andnot_si256(b, a); }
PRIMITIVE Bits bits_up(Bits v, int by) { return _mm256_slli_epi64(v, by); }
PRIMITIVE Bits bits_down(Bits v, int by) { return _mm256_srli_epi64(v, by); }
PRIMITIVE Bits words_add(Bits a, Bits b) { return _mm256_add_epi64(a, b); }
PRIMITIVE Bits word_counts(Bits v) {
    const __m256i nibble = _mm256_set1_epi8(15);
    const __m256i counts = _mm256_setr_epi64x(0x0302020102010100, 0x0403030203020201,
                                              0x0302020102010100, 0x0403030203020201);
    __m256i low = _mm256_shuffle_epi8(counts, bits_and(v, nibble));
    __m256i high = _mm256_shuffle_epi8(counts, bits_and(bits_down(v, 4), nibble));
    return _mm256_sad_epu8(_mm256_add_epi8(low, high), _mm256_setzero_si256());
}

#else /* A block is a few registers, so that one table look-up serves as many bits as with AVX2. */

#if defined(SIMD_NEON)
typedef uint64x2_t Part;
enum { PARTS = 2 };
#define PART_SPLAT vdupq_n_u64
#define PART_AND vandq_u64
#define PART_OR vorrq_u64
#define PART_XOR veorq_u64
#define PART_BUT vbicq_u64
#define PART_ADD vaddq_u64
#define PART_UP(v, by) vshlq_u64(v, vdupq_n_s64(by))
#define PART_DOWN(v, by) PART_UP(v, -by)
#define PART_COUNTS(v) vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(vcntq_u8(vreinterpretq_u8_u64(v)))))
#else
typedef uint64_t Part;
enum { PARTS = 4 };
#define PART_SPLAT(word) (word)
#define PART_AND(a, b) (a & b)
#define PART_OR(a, b) (a | b)
#define PART_XOR(a, b) (a ^ b)
#define PART_BUT(a, b) (a & ~b)
#define PART_ADD(a, b) (a + b)
#define PART_UP(v, by) (v << by)
#define PART_DOWN(v, by) (v >> by)
#define PART_COUNTS popcount
#endif

enum { BLOCK_BYTES = 32 };
typedef struct { Part part[PARTS]; } Bits;
#define EACH_PART(value)                                                                           \
    Bits out;                                                                                      \
    for (int i = 0; i < PARTS; i++) out.part[i] = value;                                           \
    return out
PRIMITIVE Part part_at(const void *at, int i) {
    Part part;
    memcpy(&part, (const char *)at + i * sizeof part, sizeof part);
    return part;
}
PRIMITIVE Bits bits_splat(uint64_t word) { EACH_PART(PART_SPLAT(word)); }
PRIMITIVE Bits bits_load(const void *at) { EACH_PART(part_at(at, i)); }
PRIMITIVE void bits_store(void *at, Bits v) {
    for (int i = 0; i < PARTS; i++) memcpy((char *)at + i * sizeof(Part), &v.part[i], sizeof(Part));
}
PRIMITIVE Bits bits_and(Bits a, Bits b) { EACH_PART(PART_AND(a.part[i], b.part[i])); }
PRIMITIVE Bits bits_or(Bits a, Bits b) { EACH_PART(PART_OR(a.part[i], b.part[i])); }
PRIMITIVE Bits bits_xor(Bits a, Bits b) { EACH_PART(PART_XOR(a.part[i], b.part[i])); }
PRIMITIVE Bits bits_but(Bits a, Bits b) { EACH_PART(PART_BUT(a.part[i], b.part[i])); }
PRIMITIVE Bits bits_up(Bits v, int by) { EACH_PART(PART_UP(v.part[i], by)); }
PRIMITIVE Bits bits_down(Bits v, int by) { EACH_PART(PART_DOWN(v.part[i], by)); }
PRIMITIVE Bits words_add(Bits a, Bits b) { EACH_PART(PART_ADD(a.part[i], b.part[i])); }
PRIMITIVE Bits word_counts(Bits v) { EACH_PART(PART_COUNTS(v.part[i])); }

#endif

enum { BLOCK_BITS = 8 * BLOCK_BYTES };

PRIMITIVE uint64_t words_sum(Bits v) {
    uint64_t words[BLOCK_BYTES / 8], sum = 0;
    bits_store(words, v);
    for (int i = 0; i < BLOCK_BYTES / 8; i++) sum += words[i];
    return sum;
}

/* Without a popcount instruction for whole vectors, it is cheaper to add blocks bit by bit, in
 * carry-save form, and to count only the carries that are worth eight. */
typedef struct { Bits ones, twos, fours, counts; } BitCounter;

PRIMITIVE BitCounter counter_new(void) {
    BitCounter counter = {bits_splat(0), bits_splat(0), bits_splat(0), bits_splat(0)};
    return counter;
}

PRIMITIVE void counter_add(BitCounter *counter, Bits v) {
    counter->counts = words_add(counter->counts, word_counts(v));
}

/* Add two blocks to `sum`, and return the carries. */
PRIMITIVE Bits carries(Bits *sum, Bits a, Bits b) {
    Bits odd = bits_xor(a, b), carry = bits_or(bits_and(a, b), bits_and(odd, *sum));
    *sum = bits_xor(odd, *sum);
    return carry;
}

PRIMITIVE void counter_add8(BitCounter *counter, Bits a, Bits b, Bits c, Bits d, Bits e, Bits f,
                            Bits g, Bits h) {
#if defined(SIMD_AVX512)
    counter_add(counter, a), counter_add(counter, b), counter_add(counter, c), counter_add(counter, d);
    counter_add(counter, e), counter_add(counter, f), counter_add(counter, g), counter_add(counter, h);
#else
    Bits ab = carries(&counter->ones, a, b), cd = carries(&counter->ones, c, d);
    Bits abcd = carries(&counter->twos, ab, cd);
    Bits ef = carries(&counter->ones, e, f), gh = carries(&counter->ones, g, h);
    Bits eights = carries(&counter->fours, abcd, carries(&counter->twos, ef, gh));
    counter->counts = words_add(counter->counts, bits_up(word_counts(eights), 3));
#endif
}

PRIMITIVE uint64_t counter_total(const BitCounter *counter) {
    Bits low = words_add(word_counts(counter->ones), bits_up(word_counts(counter->twos), 1));
    return words_sum(words_add(words_add(low, bits_up(word_counts(counter->fours), 2)), counter->counts));
}
