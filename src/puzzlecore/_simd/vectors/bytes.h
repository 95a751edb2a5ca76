/* A block seen as bytes: look each one up in a table, compare, and add up.
 *
 * `look_up` takes a table of TABLE_BYTES, of which the first 16 * parts are in use, once
 * `prepare_table` has rewritten it. `bytes_sub` takes bytes below 128, so that the top bit of a
 * difference is its sign. */
#pragma once
#include "bitsets.h"

enum { TABLE_BYTES = 128 };

#if defined(SIMD_AVX2)
/* A shuffle sees 16 bytes, and gives 0 for a negative index. So each part holds its XOR with the
 * part before, and an index collects all the parts up to its own. */
PRIMITIVE void prepare_table(uint8_t *table, int parts) {
    for (int part = parts - 1; part > 0; part--)
        for (int i = 16 * part; i < 16 * part + 16; i++) table[i] ^= table[i - 16];
}
#else
PRIMITIVE void prepare_table(uint8_t *table, int parts) { (void)table, (void)parts; }
#endif

#if defined(SIMD_AVX512)

PRIMITIVE Bits look_up(const uint8_t *table, int parts, const uint8_t *at) {
    if (parts <= 4) return _mm512_permutexvar_epi8(bits_load(at), bits_load(table));
    return _mm512_permutex2var_epi8(bits_load(table), bits_load(at), bits_load(table + 64));
}
PRIMITIVE Bits bytes_sub(Bits a, Bits b) { return _mm512_sub_epi8(a, b); }
PRIMITIVE uint64_t sign_bits(Bits v) { return _mm512_movepi8_mask(v); }
PRIMITIVE Bits spread_signs(Bits v) { return _mm512_movm_epi8(sign_bits(v)); }
PRIMITIVE Bits byte_sums(Bits v) { return _mm512_sad_epu8(v, _mm512_setzero_si512()); }

#elif defined(SIMD_AVX2)

PRIMITIVE Bits look_up(const uint8_t *table, int parts, const uint8_t *at) {
    Bits indexes = bits_load(at), found = bits_splat(0);
    for (int part = 0; part < parts; part++) {
        Bits entries = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)(table + 16 * part)));
        found = bits_xor(found, _mm256_shuffle_epi8(entries, indexes));
        indexes = _mm256_sub_epi8(indexes, _mm256_set1_epi8(16));
    }
    return found;
}
PRIMITIVE Bits bytes_sub(Bits a, Bits b) { return _mm256_sub_epi8(a, b); }
PRIMITIVE uint64_t sign_bits(Bits v) { return (uint32_t)_mm256_movemask_epi8(v); }
PRIMITIVE Bits spread_signs(Bits v) { return _mm256_cmpgt_epi8(_mm256_setzero_si256(), v); }
PRIMITIVE Bits byte_sums(Bits v) { return _mm256_sad_epu8(v, _mm256_setzero_si256()); }

#else

#define SIGNS 0x8080808080808080u

#if defined(SIMD_NEON)
#define AS_BYTES vreinterpretq_u8_u64
PRIMITIVE Part part_look_up(const uint8_t *table, int parts, const uint8_t *at) {
    uint8x16_t indexes = vld1q_u8(at);
    uint8x16_t found = parts <= 2 ? vqtbl2q_u8(vld1q_u8_x2(table), indexes)
                                  : vqtbl4q_u8(vld1q_u8_x4(table), indexes);
    if (parts > 4) found = vqtbx4q_u8(found, vld1q_u8_x4(table + 64), vsubq_u8(indexes, vdupq_n_u8(64)));
    return vreinterpretq_u64_u8(found);
}
#define PART_SUB(a, b) vreinterpretq_u64_u8(vsubq_u8(AS_BYTES(a), AS_BYTES(b)))
#define PART_SPREAD(v) vreinterpretq_u64_u8(vcltzq_s8(vreinterpretq_s8_u64(v)))
#define PART_SUMS(v) vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(AS_BYTES(v))))
#else
PRIMITIVE Part part_look_up(const uint8_t *table, int parts, const uint8_t *at) {
    Part found = 0;
    (void)parts;
    for (int i = 0; i < 8; i++) found |= (Part)table[at[i]] << 8 * i;
    return found;
}
#define ODD_BYTES 0x00ff00ff00ff00ffu
#define PART_SUB(a, b) (((a | SIGNS) - b) ^ SIGNS)
#define PART_SPREAD(v) (((v & SIGNS) >> 7) * 255)
#define PART_SUMS(v) (((v & ODD_BYTES) + (v >> 8 & ODD_BYTES)) * 0x0001000100010001u >> 48)
#endif

PRIMITIVE Bits look_up(const uint8_t *table, int parts, const uint8_t *at) {
    EACH_PART(part_look_up(table, parts, at + i * sizeof(Part)));
}
PRIMITIVE Bits bytes_sub(Bits a, Bits b) { EACH_PART(PART_SUB(a.part[i], b.part[i])); }
PRIMITIVE Bits spread_signs(Bits v) { EACH_PART(PART_SPREAD(v.part[i])); }
PRIMITIVE Bits byte_sums(Bits v) { EACH_PART(PART_SUMS(v.part[i])); }
PRIMITIVE uint64_t sign_bits(Bits v) {
    uint64_t words[BLOCK_BYTES / 8], signs = 0;
    bits_store(words, v);
    for (int i = 0; i < BLOCK_BYTES / 8; i++)
        signs |= (words[i] & SIGNS) * 0x0002040810204081u >> 56 << 8 * i;
    return signs;
}

#endif
