/* Bit slices: turn words on their side, and count the bits that two slices share.
 *
 * `slice_words` takes SLICED_WORDS pairs of 32-bit words. Slice d of the first side then has bit d
 * of each of its words, and slice d of the second has bit 31 - d. The words are in the same order on
 * both sides, and are read back in steps of STEP_WORDS:
 *
 *   slice_band   for i below 16, slice first + i of one side AND slice second + i of the other.
 *                `first` and `second` are below 32, and slice numbers wrap round.
 *   pick_slices  one of those 16 for each of SLICE_LANES lanes, as `set_picker` was told
 *   add_shared   adds, in each lane, the number of bits that two picks share. One of the two must
 *                have been picked `clean`. A SharedBits has room for 2 * MOST_STEPS calls.
 *   add_lanes    adds those numbers to 32-bit totals, in the lanes that `set_gate` left open
 *
 * The layouts differ between sets. These types need their own alignment, and totals a cache line's. */
#pragma once
#include "compiler.h"

enum { SLICED_WORDS = 32, SLICE_LANES = 16, MOST_STEPS = 15 };

#if defined(SIMD_AVX2)

/* With no popcount, a shuffle counts nibbles. A byte has 8 words, and each half of a vector has
 * such a byte for all 16 lanes. The first 16 slices are stored twice, so that no band wraps. */
enum { STEP_WORDS = 16 };
typedef struct { __m128i sides[4][2][3]; } Sliced;
typedef __m256i SliceBand, Picker, SharedBits, Gate;
typedef struct { __m256i low, high; } Picked;

PRIMITIVE void swap_bits(__m256i *a, __m256i *b, int by, char mask) {
    __m256i moved = _mm256_and_si256(_mm256_xor_si256(_mm256_srli_epi16(*a, by), *b), _mm256_set1_epi8(mask));
    *a = _mm256_xor_si256(*a, _mm256_slli_epi16(moved, by));
    *b = _mm256_xor_si256(*b, moved);
}

PRIMITIVE __m256i two_halves(const void *low, const void *high) {
    return _mm256_inserti128_si256(_mm256_castsi128_si256(_mm_loadu_si128(low)), _mm_loadu_si128(high), 1);
}

PRIMITIVE void store_sides(__m128i sides[2][3], __m256i top, __m256i bottom) {
    const __m256i second_reversed = _mm256_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
    __m256i low = _mm256_shuffle_epi8(_mm256_unpacklo_epi32(top, bottom), second_reversed);
    __m256i high = _mm256_shuffle_epi8(_mm256_unpackhi_epi32(top, bottom), second_reversed);
    _mm256_storeu_si256((void *)&sides[0][0], _mm256_inserti128_si256(low, _mm256_castsi256_si128(high), 1));
    _mm256_storeu_si256((void *)&sides[0][2], _mm256_blend_epi32(low, high, 0xf0));
    _mm256_storeu_si256((void *)&sides[1][1], _mm256_permute2x128_si256(low, high, 0x31));
}

PRIMITIVE void slice_words(Sliced *to, const uint32_t *one, const uint32_t *other) {
    __m256i v[8], pairs[2][4];
    for (int i = 0; i < 4; i++) { /* The first 16 words go to the first two bytes of each slice. */
        __m256i early = two_halves(one + 4 * i, other + 4 * i), late = two_halves(one + 16 + 4 * i, other + 16 + 4 * i);
        v[2 * i] = _mm256_unpacklo_epi64(early, late), v[2 * i + 1] = _mm256_unpackhi_epi64(early, late);
    }
    for (int i = 0; i < 4; i++) swap_bits(&v[i], &v[i + 4], 4, 0x0f);
    for (int i = 0; i < 4; i++) swap_bits(&v[i + (i & 2)], &v[i + (i & 2) + 2], 2, 0x33);
    for (int i = 0; i < 4; i++) {
        swap_bits(&v[2 * i], &v[2 * i + 1], 1, 0x55);
        pairs[0][i] = _mm256_unpacklo_epi8(v[2 * i], v[2 * i + 1]);
        pairs[1][i] = _mm256_unpackhi_epi8(v[2 * i], v[2 * i + 1]);
    }
    for (int i = 0; i < 2; i++) {
        const __m256i *p = pairs[i];
        store_sides(to->sides[2 * i], _mm256_unpacklo_epi16(p[0], p[1]), _mm256_unpacklo_epi16(p[2], p[3]));
        store_sides(to->sides[2 * i + 1], _mm256_unpackhi_epi16(p[0], p[1]), _mm256_unpackhi_epi16(p[2], p[3]));
    }
}

PRIMITIVE SliceBand slice_band(const Sliced *sliced, size_t step, size_t first, size_t second) {
    const char *at = (const char *)sliced + step * (sizeof(Sliced) / 2);
    return _mm256_and_si256(two_halves(at + first, at + 96 + first), two_halves(at + 48 + second, at + 144 + second));
}

/* Lanes lie in the order 0, 8, 1, 9 and so on, so that `add_lanes` parts them with a mask and a shift. */
#define LANE_AT(i) ((i) / 2 + (i) % 2 * 8)

PRIMITIVE void set_picker(Picker *picker, const uint8_t *slices) {
    uint8_t numbers[32];
    for (int i = 0; i < 32; i++) numbers[i] = slices[LANE_AT(i % 16)];
    memcpy(picker, numbers, 32);
}

PRIMITIVE void pick_slices(Picked *to, SliceBand band, const Picker *picker, int clean) {
    __m256i low = _mm256_shuffle_epi8(band, *picker), high = _mm256_srli_epi16(low, 4);
    to->low = clean ? _mm256_and_si256(low, _mm256_set1_epi8(15)) : low;
    to->high = clean ? _mm256_and_si256(high, _mm256_set1_epi8(15)) : high;
}

PRIMITIVE SharedBits no_shared_bits(void) { return _mm256_setzero_si256(); }

PRIMITIVE SharedBits add_shared(SharedBits sums, const Picked *a, const Picked *b) {
    const __m256i ones = _mm256_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4, 0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
    __m256i low = _mm256_shuffle_epi8(ones, _mm256_and_si256(a->low, b->low));
    return _mm256_add_epi8(_mm256_add_epi8(sums, low), _mm256_shuffle_epi8(ones, _mm256_and_si256(a->high, b->high)));
}

PRIMITIVE void set_gate(Gate *gate, unsigned open) {
    uint8_t factors[32];
    for (int i = 0; i < 32; i++) factors[i] = open >> LANE_AT(i / 2) & 1;
    memcpy(gate, factors, 32);
}

PRIMITIVE void add_lanes(uint32_t *totals, SharedBits sums, const Gate *gate) {
    const __m256i mates = _mm256_setr_epi8(0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15, 0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15);
    __m256i lanes = _mm256_maddubs_epi16(_mm256_shuffle_epi8(_mm256_permute4x64_epi64(sums, 0xd8), mates), *gate);
    __m256i *at = (__m256i *)totals;
    at[0] = _mm256_add_epi32(at[0], _mm256_and_si256(lanes, _mm256_set1_epi32(0xffff)));
    at[1] = _mm256_add_epi32(at[1], _mm256_srli_epi32(lanes, 16));
}

#else

/* A slice is a word, and so is a lane. The first 16 slices are stored twice, so that no band wraps. */
enum { STEP_WORDS = 32 };
typedef struct { uint32_t sides[2][48]; } Sliced;

#if defined(SIMD_AVX512)

typedef __m512i SliceBand, Picker, Picked, SharedBits, Gate;

#define EIGHT_OF(F, i) F(i), F(i + 1), F(i + 2), F(i + 3), F(i + 4), F(i + 5), F(i + 6), F(i + 7)
#define HALF_OF(F, i) EIGHT_OF(F, i), EIGHT_OF(F, i + 8), EIGHT_OF(F, i + 16), EIGHT_OF(F, i + 24)
#define BY_BYTE(i) ((i) % 32 * 4 + (i) / 32)
#define BY_SLICE(i) ((i) / 32 * 32 + (i) % 4 * 8 + (i) / 4 % 8)
#define REVERSED(i) BY_SLICE((i) ^ 60)

PRIMITIVE __m512i swap_bits(__m512i v, int by, uint64_t mask) {
    __m512i moved = _mm512_and_si512(_mm512_xor_si512(v, _mm512_srli_epi64(v, by)), _mm512_set1_epi64(mask));
    return _mm512_xor_si512(_mm512_xor_si512(v, moved), _mm512_slli_epi64(moved, by));
}

/* Gather one byte of 8 words in each 64 bits, turn those squares of bits, and gather each slice. */
PRIMITIVE void slice_words(Sliced *to, const uint32_t *one, const uint32_t *other) {
    static const uint8_t by_byte[128] = {HALF_OF(BY_BYTE, 0), HALF_OF(BY_BYTE, 32), HALF_OF(BY_BYTE, 64), HALF_OF(BY_BYTE, 96)};
    static const uint8_t by_slice[128] = {HALF_OF(BY_SLICE, 0), HALF_OF(BY_SLICE, 32), HALF_OF(REVERSED, 0), HALF_OF(REVERSED, 32)};
    for (int side = 0; side < 2; side++) {
        const uint32_t *words = side ? other : one;
        for (int half = 0; half < 2; half++) {
            __m512i v = _mm512_permutex2var_epi8(_mm512_loadu_si512(words), _mm512_loadu_si512(by_byte + 64 * (half ^ side)), _mm512_loadu_si512(words + 16));
            v = swap_bits(swap_bits(swap_bits(v, 7, 0x00aa00aa00aa00aau), 14, 0x0000cccc0000ccccu), 28, 0xf0f0f0f0u);
            v = _mm512_permutexvar_epi8(_mm512_loadu_si512(by_slice + 64 * side), v);
            _mm512_storeu_si512(to->sides[side] + 16 * half, v);
            if (half == 0) _mm512_storeu_si512(to->sides[side] + 32, v);
        }
    }
}

PRIMITIVE SliceBand slice_band(const Sliced *sliced, size_t step, size_t first, size_t second) {
    return _mm512_and_si512(_mm512_loadu_si512(sliced[step].sides[0] + first), _mm512_loadu_si512(sliced[step].sides[1] + second));
}
PRIMITIVE void set_picker(Picker *picker, const uint8_t *slices) {
    uint32_t numbers[SLICE_LANES];
    for (int lane = 0; lane < SLICE_LANES; lane++) numbers[lane] = slices[lane];
    *picker = _mm512_loadu_si512(numbers);
}
PRIMITIVE void pick_slices(Picked *to, SliceBand band, const Picker *picker, int clean) {
    (void)clean, *to = _mm512_permutexvar_epi32(*picker, band);
}
PRIMITIVE SharedBits no_shared_bits(void) { return _mm512_setzero_si512(); }
PRIMITIVE SharedBits add_shared(SharedBits sums, const Picked *a, const Picked *b) {
    return _mm512_add_epi32(sums, _mm512_popcnt_epi32(_mm512_and_si512(*a, *b)));
}
PRIMITIVE void add_lanes(uint32_t *totals, SharedBits sums, const Gate *gate) {
    _mm512_storeu_si512(totals, _mm512_add_epi32(_mm512_loadu_si512(totals), _mm512_and_si512(sums, *gate)));
}

#else

PRIMITIVE void swap_bits(uint64_t *words, int by, uint64_t mask) {
    for (int first = 0; first < 32; first += 2 * by)
        for (int i = first; i < first + by; i++) {
            uint64_t moved = (words[i] >> by ^ words[i + by]) & mask;
            words[i] ^= moved << by, words[i + by] ^= moved;
        }
}

PRIMITIVE void slice_words(Sliced *to, const uint32_t *one, const uint32_t *other) {
    uint64_t both[32];
    for (int i = 0; i < 32; i++) both[i] = (uint64_t)other[i] << 32 | one[i];
    swap_bits(both, 16, 0x0000ffff0000ffffu);
    swap_bits(both, 8, 0x00ff00ff00ff00ffu);
    swap_bits(both, 4, 0x0f0f0f0f0f0f0f0fu);
    swap_bits(both, 2, 0x3333333333333333u);
    swap_bits(both, 1, 0x5555555555555555u);
    for (int i = 0; i < 32; i++) to->sides[0][i] = (uint32_t)both[i], to->sides[1][31 - i] = (uint32_t)(both[i] >> 32);
    for (int side = 0; side < 2; side++) memcpy(to->sides[side] + 32, to->sides[side], 16 * sizeof(uint32_t));
}

/* In both of these sets, each byte of a lane has a sum of its own. */
#if defined(SIMD_NEON)

typedef uint8x16x4_t SliceBand, Picker, Picked, SharedBits, Gate;

PRIMITIVE SliceBand slice_band(const Sliced *sliced, size_t step, size_t first, size_t second) {
    SliceBand band;
    for (int i = 0; i < 4; i++)
        band.val[i] = vreinterpretq_u8_u32(vandq_u32(vld1q_u32(sliced[step].sides[0] + first + 4 * i), vld1q_u32(sliced[step].sides[1] + second + 4 * i)));
    return band;
}
PRIMITIVE void set_picker(Picker *picker, const uint8_t *slices) {
    uint8_t bytes[4 * SLICE_LANES];
    for (int i = 0; i < 4 * SLICE_LANES; i++) bytes[i] = (uint8_t)(4 * slices[i / 4] + i % 4);
    memcpy(picker, bytes, sizeof bytes);
}
PRIMITIVE void pick_slices(Picked *to, SliceBand band, const Picker *picker, int clean) {
    (void)clean;
    for (int i = 0; i < 4; i++) to->val[i] = vqtbl4q_u8(band, picker->val[i]);
}
PRIMITIVE SharedBits no_shared_bits(void) {
    SharedBits sums;
    for (int i = 0; i < 4; i++) sums.val[i] = vdupq_n_u8(0);
    return sums;
}
PRIMITIVE SharedBits add_shared(SharedBits sums, const Picked *a, const Picked *b) {
    for (int i = 0; i < 4; i++) sums.val[i] = vaddq_u8(sums.val[i], vcntq_u8(vandq_u8(a->val[i], b->val[i])));
    return sums;
}
PRIMITIVE void add_lanes(uint32_t *totals, SharedBits sums, const Gate *gate) {
    for (int i = 0; i < 4; i++)
        vst1q_u32(totals + 4 * i, vpadalq_u16(vld1q_u32(totals + 4 * i), vpaddlq_u8(vandq_u8(sums.val[i], gate->val[i]))));
}

#else

typedef struct { uint32_t lanes[SLICE_LANES]; } SliceBand, Picker, Picked, SharedBits, Gate;
#define EACH_LANE for (int i = 0; i < SLICE_LANES; i++)

PRIMITIVE SliceBand slice_band(const Sliced *sliced, size_t step, size_t first, size_t second) {
    SliceBand band;
    EACH_LANE band.lanes[i] = sliced[step].sides[0][first + i] & sliced[step].sides[1][second + i];
    return band;
}
PRIMITIVE void set_picker(Picker *picker, const uint8_t *slices) { EACH_LANE picker->lanes[i] = slices[i]; }
PRIMITIVE void pick_slices(Picked *to, SliceBand band, const Picker *picker, int clean) {
    (void)clean;
    EACH_LANE to->lanes[i] = band.lanes[picker->lanes[i]];
}
PRIMITIVE SharedBits no_shared_bits(void) {
    SharedBits sums = {{0}};
    return sums;
}
PRIMITIVE SharedBits add_shared(SharedBits sums, const Picked *a, const Picked *b) {
    EACH_LANE {
        uint32_t bits = a->lanes[i] & b->lanes[i];
        bits -= bits >> 1 & 0x55555555u;
        bits = (bits & 0x33333333u) + (bits >> 2 & 0x33333333u);
        sums.lanes[i] += (bits + (bits >> 4)) & 0x0f0f0f0fu;
    }
    return sums;
}
PRIMITIVE void add_lanes(uint32_t *totals, SharedBits sums, const Gate *gate) {
    EACH_LANE {
        uint32_t halves = (sums.lanes[i] & 0x00ff00ffu) + (sums.lanes[i] >> 8 & 0x00ff00ffu);
        totals[i] += (halves + (halves >> 16)) & 0xffffu & gate->lanes[i];
    }
}

#endif
#endif

PRIMITIVE void set_gate(Gate *gate, unsigned open) {
    uint32_t masks[SLICE_LANES];
    for (int lane = 0; lane < SLICE_LANES; lane++) masks[lane] = open >> lane & 1 ? 0xffffffffu : 0;
    memcpy(gate, masks, sizeof masks);
}

#endif
