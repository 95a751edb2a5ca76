# Sift signatures by one of their bits, for signatures of 32 and of 64 bits.
#
# Where a filter stores depends on what it just loaded, and a CPU may hold the next load back until
# it knows that. So each loop loads and shuffles a burst of vectors before it stores any.

from libc.stdint cimport uint32_t, uint64_t

from puzzlecore._simd.vectors.lanes cimport (
    LANES32, LANES64, Lanes32, Lanes64, Mask, disjoint32, disjoint64, load32, load64, mask_count,
    packed32, packed64, rejects32, rejects64, splat32, splat64, store32, store64,
)

cdef enum:
    BURST = 4
    SLACK = 64  # Bytes past the end of a list that a vector may touch.

ctypedef fused Entry:
    uint32_t
    uint64_t

cdef union Vector:
    Lanes32 narrow
    Lanes64 wide

cdef struct Sifted:
    Vector lacking  # These items are at its front,
    Vector having  # and these at its back.
    size_t count  # Of those lacking.


cdef inline size_t lanes_of(Entry* items) noexcept nogil:
    return LANES32 if Entry is uint32_t else LANES64


cdef inline Sifted sift_lanes(Entry* items, uint64_t bit, Mask wanted) noexcept nogil:
    cdef Sifted lanes
    cdef Mask keep
    if Entry is uint32_t:
        keep = disjoint32(load32(items), splat32(<uint32_t>bit)) & wanted
        lanes.lacking.narrow = packed32(load32(items), keep)
        lanes.having.narrow = rejects32(load32(items), keep)
    else:
        keep = disjoint64(load64(items), splat64(bit)) & wanted
        lanes.lacking.wide = packed64(load64(items), keep)
        lanes.having.wide = rejects64(load64(items), keep)
    lanes.count = <unsigned>mask_count(keep)
    return lanes


cdef inline void put(Entry* at, Vector lanes) noexcept nogil:
    if Entry is uint32_t:
        store32(at, lanes.narrow)
    else:
        store64(at, lanes.wide)


cdef inline Entry* sift_burst(
    Entry* items, int vectors, uint64_t bit, Entry* kept, Entry** rest_end
) noexcept nogil:
    """Append the items that lack the bit, and put the others below `rest_end`, if there is one."""
    cdef Sifted lanes[BURST]
    cdef int nth
    for nth in range(vectors):
        lanes[nth] = sift_lanes(items + nth * lanes_of(items), bit, ~0u)
    for nth in range(vectors):
        put(kept, lanes[nth].lacking)
        kept += lanes[nth].count
        if rest_end:
            put(rest_end[0] - lanes_of(items), lanes[nth].having)
            rest_end[0] -= lanes_of(items) - lanes[nth].count
    return kept


cdef inline Entry* sift_whole_vectors(
    Entry* items, size_t size, uint64_t bit, Entry* kept, Entry** rest_end
) noexcept nogil:
    cdef size_t at = 0
    while at + BURST * lanes_of(items) <= size:
        kept = sift_burst(items + at, BURST, bit, kept, rest_end)
        at += BURST * lanes_of(items)
    while at + lanes_of(items) <= size:
        kept = sift_burst(items + at, 1, bit, kept, rest_end)
        at += lanes_of(items)
    return kept


cdef inline size_t copy_lacking(Entry* items, size_t size, uint64_t bit, Entry* out) noexcept nogil:
    cdef size_t remainder = size % lanes_of(items)
    cdef Sifted last = sift_lanes(items + size - remainder, bit, (1u << remainder) - 1)
    cdef Entry* end = sift_whole_vectors(items, size, bit, out, <Entry**>NULL)
    put(end, last.lacking)
    return end + last.count - out


cdef inline size_t split(Entry* items, size_t size, uint64_t bit, Entry* rest_end) noexcept nogil:
    """Keep the items that lack the bit, and return their number. The rest end at `rest_end`."""
    cdef Entry* kept = sift_whole_vectors(items, size, bit, items, &rest_end)
    cdef Entry item
    cdef size_t at
    for at in range(size - size % lanes_of(items), size):
        item = items[at]
        kept[0], (rest_end - 1)[0] = item, item
        kept += not item & bit
        rest_end -= (item & bit) != 0
    return kept - items
