/* The usual bitmask counter, with the mirror symmetry: ./plain_counter N, for N from 2 to 31. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static uint64_t completions(uint32_t untried, uint32_t free_columns, uint32_t left, uint32_t right) {
    uint64_t found = 0;
    for (; untried; untried &= untried - 1) {
        uint32_t queen = untried & -untried, still_free = free_columns ^ queen;
        uint32_t next_left = (left | queen) << 1, next_right = (right | queen) >> 1;
        uint32_t open = still_free & ~(next_left | next_right);
        found += still_free ? completions(open, still_free, next_left, next_right) : 1;
    }
    return found;
}

int main(int argc, char **argv) {
    int n = argc == 2 ? atoi(argv[1]) : 0;
    if (n < 2 || n > 31) return fprintf(stderr, "usage: %s N, from 2 to 31\n", argv[0]), 2;
    uint32_t columns = (1u << n) - 1, middle = 1u << n / 2;
    uint64_t found = 2 * completions(middle - 1, columns, 0, 0);
    if (n % 2) found += completions(middle, columns, 0, 0);
    printf("%llu\n", (unsigned long long)found);
    return 0;
}
