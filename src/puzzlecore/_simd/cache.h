/* Laying out and fetching memory to suit the caches. */
#pragma once
#include "compiler.h"
#ifdef __linux__
#include <sys/mman.h>
#endif

enum { CACHE_LINE = 64 };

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
