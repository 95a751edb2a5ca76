# Count the disjoint pairs between a short list and a long one, a block of pairs at a time.
#
# The short list is sliced: turned into one bitset for each signature bit. For each byte of a
# signature, a table then holds the items that fit each value of that byte. An item of the long
# list, a probe, costs four look-ups and a count of bits.

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from puzzlecore._simd.vectors.bitsets cimport (
    BLOCK_BITS, BLOCK_BYTES, BitCounter, Bits, bits_and, bits_but, bits_down, bits_load,
    bits_splat, bits_store, bits_up, bits_xor, counter_add, counter_add8, counter_new,
    counter_total,
)
from puzzlecore._simd.bits cimport lowest_bit

cdef enum:
    # Items in a sliced list. More share each probe's overhead; fewer leave more splits to rule
    # pairs out, and keep the tables in the first-level cache.
    LEAF = 512
    LEAF_BLOCKS = LEAF / BLOCK_BITS
    PROBES_AT_ONCE = 256  # Whose table rows are worked out together, in vectors.
    FEW_SLICED = 12  # Up to so many items, plain comparisons cost less than tables.

cdef struct Leaf:
    uint8_t fits[4 * 256 * LEAF_BLOCKS * BLOCK_BYTES]  # By signature byte, value and block.
    uint8_t slices[LEAF_BLOCKS][32][BLOCK_BYTES]
    uint16_t rows[4][PROBES_AT_ONCE]
    int blocks
    size_t padding
    uint32_t live


cdef inline void swap_corners(uint8_t* slices, int size, uint64_t low_corner) noexcept nogil:
    cdef int row, pair
    cdef Bits upper, lower, change
    for pair in range(16):
        row = pair // size * 2 * size + pair % size
        upper = bits_load(slices + row * BLOCK_BYTES)
        lower = bits_load(slices + (row + size) * BLOCK_BYTES)
        change = bits_and(bits_xor(bits_down(upper, size), lower), bits_splat(low_corner))
        bits_store(slices + row * BLOCK_BYTES, bits_xor(upper, bits_up(change, size)))
        bits_store(slices + (row + size) * BLOCK_BYTES, bits_xor(lower, change))


cdef inline void transpose(uint8_t* slices) noexcept nogil:
    """Each 32-bit lane of 32 blocks is a square of bits. Afterwards, block b has every bit b."""
    swap_corners(slices, 16, 0x0000ffff0000ffffULL)
    swap_corners(slices, 8, 0x00ff00ff00ff00ffULL)
    swap_corners(slices, 4, 0x0f0f0f0f0f0f0f0fULL)
    swap_corners(slices, 2, 0x3333333333333333ULL)
    swap_corners(slices, 1, 0x5555555555555555ULL)


cdef inline uint8_t* table(Leaf* leaf, size_t byte, size_t blocks) noexcept nogil:
    return leaf.fits + 256 * byte * blocks * BLOCK_BYTES


cdef inline void tabulate(Leaf* leaf, size_t blocks) noexcept nogil:
    """Fill the rows that a probe can reach. Each live bit doubles those there are."""
    cdef size_t byte, block, row, done, stride
    cdef uint32_t untaken
    cdef uint8_t* rows
    cdef Bits clashing[LEAF_BLOCKS]
    for byte in range(4):
        rows, done, untaken = table(leaf, byte, blocks), 0, leaf.live >> 8 * byte & 255
        for block in range(blocks):
            bits_store(rows + block * BLOCK_BYTES, bits_splat(~0ULL))
        while untaken:
            for block in range(blocks):
                clashing[block] = bits_load(leaf.slices[block][8 * byte + lowest_bit(untaken)])
            stride, row = (untaken & -untaken) * blocks * BLOCK_BYTES, 0
            while True:
                for block in range(blocks):
                    bits_store(
                        rows + stride + row + block * BLOCK_BYTES,
                        bits_but(bits_load(rows + row + block * BLOCK_BYTES), clashing[block]),
                    )
                row = (row - done) & done
                if not row:
                    break
            done, untaken = done | stride, untaken & (untaken - 1)


cdef inline void slice_items(
    Leaf* leaf, const uint32_t* items, size_t size, uint32_t live
) noexcept nogil:
    cdef int block
    leaf.blocks = 1 if size <= BLOCK_BITS else LEAF_BLOCKS
    leaf.padding, leaf.live = leaf.blocks * BLOCK_BITS - size, live
    memcpy(leaf.slices, items, 4 * size)
    memset(<uint8_t*>leaf.slices + 4 * size, 0, 4 * leaf.padding)
    for block in range(leaf.blocks):
        transpose(<uint8_t*>leaf.slices[block])
    if leaf.blocks == 1:
        tabulate(leaf, 1)
    else:
        tabulate(leaf, LEAF_BLOCKS)


cdef inline Bits fitting(Leaf* leaf, size_t first, size_t nth, size_t blocks) noexcept nogil:
    """The nth block of fitting items, counting on from those of the first probe."""
    cdef size_t probe = first + nth // blocks, at = nth % blocks * BLOCK_BYTES
    cdef Bits fits = bits_load(table(leaf, 0, blocks) + leaf.rows[0][probe] + at)
    cdef size_t byte
    for byte in range(1, 4):
        fits = bits_and(fits, bits_load(table(leaf, byte, blocks) + leaf.rows[byte][probe] + at))
    return fits


cdef inline uint64_t scan(
    Leaf* leaf, const uint32_t* probes, size_t size, size_t blocks
) noexcept nogil:
    cdef BitCounter counter = counter_new()
    cdef uint32_t live = leaf.live, row_bytes = <uint32_t>blocks * BLOCK_BYTES
    cdef uint16_t low, high
    cdef size_t at, nth, count
    while size:
        count = min(size, <size_t>PROBES_AT_ONCE)
        for at in range(count):
            low, high = <uint16_t>(probes[at] & live), <uint16_t>((probes[at] & live) >> 16)
            leaf.rows[0][at], leaf.rows[1][at] = (low & 255) * row_bytes, (low >> 8) * row_bytes
            leaf.rows[2][at], leaf.rows[3][at] = (high & 255) * row_bytes, (high >> 8) * row_bytes
        at = 0
        while at + 8 // blocks <= count:
            counter_add8(
                &counter,
                fitting(leaf, at, 0, blocks), fitting(leaf, at, 1, blocks),
                fitting(leaf, at, 2, blocks), fitting(leaf, at, 3, blocks),
                fitting(leaf, at, 4, blocks), fitting(leaf, at, 5, blocks),
                fitting(leaf, at, 6, blocks), fitting(leaf, at, 7, blocks),
            )
            at += 8 // blocks
        for nth in range((count - at) * blocks):
            counter_add(&counter, fitting(leaf, at, nth, blocks))
        probes, size = probes + count, size - count
    return counter_total(&counter)


cdef inline uint64_t pairs_with_sliced(
    Leaf* leaf, const uint32_t* probes, size_t size
) noexcept nogil:
    # The padding has no bit, so it fits every probe.
    if leaf.blocks == 1:
        return scan(leaf, probes, size, 1) - leaf.padding * size
    return scan(leaf, probes, size, LEAF_BLOCKS) - leaf.padding * size


cdef inline uint64_t compare_all(
    const uint32_t* probes, size_t size, const uint32_t* few, size_t few_size, uint32_t live
) noexcept nogil:
    cdef uint32_t item, found = 0
    cdef size_t nth, at
    for nth in range(few_size):
        item = few[nth] & live
        for at in range(size):
            found += not probes[at] & item
    return found
