/* Random numbers. */
#pragma once
#include "compiler.h"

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
