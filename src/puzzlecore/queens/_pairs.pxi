# Count the pairs from two lists of signatures that share no bit.
#
# Split on a bit: the items of one list that have it need only meet the other's items without it.
# After that the bit is no longer live. Once 32 bits at most are live, signatures are narrowed to
# 32 bits, and once a list is short, a leaf counts what is left. The lists get reordered.
#
# Each list has two parts, and a pair counts twice unless one of its items is in the tied part.

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from puzzlecore._simd.lanes cimport (
    ALL32, ALL64, LANES32, LANES64, Mask, disjoint32, disjoint64, load32, load64, mask_count,
    pack32, pack64, splat32, splat64,
)
from puzzlecore._simd.scalar cimport lowest_bit, popcount, stop_requested

include "_leaf.pxi"

cdef enum:
    SLACK = 64  # Bytes past the end of a list that a vector may touch.
    STACK_BYTES = 1 << 22  # Copies of lists this short stay in cache; longer ones split in place.
    SAMPLES = 64  # Items that choose a bit: more choose better, and cost more.

ctypedef fused Item:
    uint32_t
    uint64_t

cdef enum:
    HIGHER
    TIED

cdef struct Signatures:
    void* items[2]  # By part.
    size_t sizes[2]

cdef struct Pairing:
    Leaf leaf
    uint8_t stack[STACK_BYTES]
    size_t stack_used
    void* spill  # Room for the longer list.
    const char* stop


cdef inline size_t lanes_of(Item* items) noexcept nogil:
    return LANES32 if Item is uint32_t else LANES64


cdef inline Mask lacking(Item* items, uint64_t bit) noexcept nogil:
    if Item is uint32_t:
        return disjoint32(load32(items), splat32(<uint32_t>bit))
    else:
        return disjoint64(load64(items), splat64(bit))


cdef inline Item* append(Item* out, Item* items, Mask keep) noexcept nogil:
    if Item is uint32_t:
        pack32(out, load32(items), keep)
    else:
        pack64(out, load64(items), keep)
    return out + mask_count(keep)


cdef size_t copy_lacking(Item* items, size_t size, uint64_t bit, Item* out) noexcept nogil:
    cdef Item* start = out
    cdef Item* whole_end = items + size - size % lanes_of(items)
    while items < whole_end:
        out = append(out, items, lacking(items, bit))
        items += lanes_of(items)
    out = append(out, items, lacking(items, bit) & ((1u << size % lanes_of(items)) - 1))
    return out - start


cdef size_t partition(Pairing* pairing, Item* items, size_t size, uint64_t bit) noexcept nogil:
    """Move the items that lack the bit to the front, and return their number."""
    cdef Item* front = items
    cdef Item* back = <Item*>pairing.spill
    cdef Item item
    cdef Mask keep, all_lanes = ALL32 if Item is uint32_t else ALL64
    cdef size_t at = 0
    while at + lanes_of(items) <= size:
        keep = lacking(items + at, bit)
        back = append(back, items + at, keep ^ all_lanes)
        front = append(front, items + at, keep)
        at += lanes_of(items)
    for at in range(at, size):
        item = items[at]
        front[0], back[0] = item, item
        front += not item & bit
        back += (item & bit) != 0
    memcpy(front, pairing.spill, (items + size - front) * sizeof(Item))
    return front - items


cdef inline size_t size_of(const Signatures* signatures) noexcept nogil:
    return signatures.sizes[HIGHER] + signatures.sizes[TIED]


cdef void sample_bits(Item* _width, const Signatures* signatures, uint8_t* counts) noexcept nogil:
    """How often each bit is set among evenly spaced items of the larger part."""
    cdef int i, bit, byte, part = signatures.sizes[TIED] > signatures.sizes[HIGHER]
    cdef Item sample[SAMPLES]
    cdef Item sums
    for i in range(SAMPLES):
        sample[i] = (<Item*>signatures.items[part])[i * signatures.sizes[part] // SAMPLES]
    for bit in range(8):
        sums = 0
        for i in range(SAMPLES):
            sums += sample[i] >> bit & <Item>0x0101010101010101ULL
        for byte in range(<int>sizeof(Item)):
            counts[8 * byte + bit] = <uint8_t>(sums >> 8 * byte)


cdef uint64_t decisive_bit(
    Item* width, const Signatures* cut, const Signatures* other, uint64_t live
) noexcept nogil:
    """The live bit that rules out the most pairs."""
    cdef uint8_t in_cut[64]
    cdef uint8_t in_other[64]
    cdef int bit, best = 0
    sample_bits(width, cut, in_cut)
    sample_bits(width, other, in_other)
    while live:
        bit = lowest_bit(live)
        best = max(best, in_cut[bit] * in_other[bit] << 6 | bit)
        live &= live - 1
    return <uint64_t>1 << (best & 63)


cdef inline void* stack_top(Pairing* pairing, size_t size) noexcept nogil:
    """Where so many bytes could go on the stack, or NULL."""
    if pairing.stack_used + size + 2 * SLACK > STACK_BYTES:
        return NULL
    return pairing.stack + pairing.stack_used


cdef inline void claim(Pairing* pairing, size_t size) noexcept nogil:
    """Take the top of the stack. The caller gives it back by restoring `stack_used`."""
    pairing.stack_used += (size + SLACK - 1) // SLACK * SLACK


cdef Signatures those_lacking(
    Item* _width, Pairing* pairing, Signatures signatures, uint64_t bit
) noexcept nogil:
    cdef int part
    cdef Item* items
    cdef Item* copy
    for part in range(2):
        items = <Item*>signatures.items[part]
        copy = <Item*>stack_top(pairing, signatures.sizes[part] * sizeof(Item))
        if copy:
            signatures.items[part] = copy
            signatures.sizes[part] = copy_lacking(items, signatures.sizes[part], bit, copy)
            claim(pairing, signatures.sizes[part] * sizeof(Item))
        else:
            signatures.sizes[part] = partition(pairing, items, signatures.sizes[part], bit)
    return signatures


cdef Signatures take_having(
    Item* _width, Pairing* pairing, Signatures* signatures, uint64_t bit
) noexcept nogil:
    """Remove and return the items with the bit."""
    cdef Signatures taken
    cdef int part
    cdef Item* items
    cdef size_t size, kept
    for part in range(2):
        items, size = <Item*>signatures.items[part], signatures.sizes[part]
        kept = partition(pairing, items, size, bit)
        taken.items[part], taken.sizes[part] = items + kept, size - kept
        signatures.sizes[part] = kept
    return taken


cdef uint32_t narrow(
    const uint64_t* items, size_t size, uint64_t live, uint32_t* out
) noexcept nogil:
    """Move the high live bits into the places of dead low ones. Return where all now are."""
    cdef uint32_t placed = <uint32_t>live, moved
    cdef uint64_t high = live ^ placed
    cdef int shift, best
    cdef size_t i
    for i in range(size):
        out[i] = <uint32_t>items[i] & placed
    while high:
        best = 0
        for shift in range(1, 64):
            best = max(best, popcount(<uint32_t>(high >> shift) & ~placed) << 6 | shift)
        shift = best & 63
        moved = <uint32_t>(high >> shift) & ~placed
        for i in range(size):
            out[i] |= <uint32_t>(items[i] >> shift) & moved
        placed |= moved
        high ^= <uint64_t>moved << shift
    return placed


cdef uint32_t narrow_list(Pairing* pairing, Signatures* signatures, uint64_t live) noexcept nogil:
    cdef uint32_t placed = 0
    cdef uint32_t* copy
    cdef int part
    for part in range(2):
        copy = <uint32_t*>(pairing.stack + pairing.stack_used)
        claim(pairing, 4 * signatures.sizes[part])
        placed = narrow(<uint64_t*>signatures.items[part], signatures.sizes[part], live, copy)
        signatures.items[part] = copy
    return placed


cdef uint64_t leaf_pairs(Leaf* leaf, Signatures* a, Signatures* b, uint32_t live) noexcept nogil:
    cdef uint64_t found = 0, weight
    cdef int part, probed
    cdef bint sliced
    for part in range(2):
        sliced = b.sizes[part] > FEW_SLICED
        if sliced:
            slice_items(leaf, <uint32_t*>b.items[part], b.sizes[part], live)
        for probed in range(2):
            weight = 1 + (part == probed == HIGHER)
            if sliced:
                found += weight * pairs_with_sliced(
                    leaf, <uint32_t*>a.items[probed], a.sizes[probed]
                )
            else:
                found += weight * compare_all(
                    <uint32_t*>a.items[probed], a.sizes[probed],
                    <uint32_t*>b.items[part], b.sizes[part], live,
                )
    return found


cdef uint64_t disjoint_pairs(
    Item* width, Pairing* pairing, Signatures a, Signatures b, uint64_t live
) noexcept nogil:
    """Pairs can clash only on the `live` bits. `width` is there for its type alone."""
    cdef uint64_t bit, found = 0
    cdef size_t stack_used = pairing.stack_used
    cdef Signatures taken
    while size_of(&a) and size_of(&b) and live and not stop_requested(pairing.stop):
        if size_of(&a) < size_of(&b):
            a, b = b, a
        if Item is uint32_t:
            if max(b.sizes[HIGHER], b.sizes[TIED]) <= LEAF:
                return found + leaf_pairs(&pairing.leaf, &a, &b, <uint32_t>live)
        elif popcount(live) <= 32 and stack_top(pairing, 4 * (size_of(&a) + size_of(&b) + SLACK)):
            narrow_list(pairing, &a, live)
            live = narrow_list(pairing, &b, live)
            found += disjoint_pairs(<uint32_t*>NULL, pairing, a, b, live)
            pairing.stack_used = stack_used
            return found
        bit = decisive_bit(width, &a, &b, live)
        taken = take_having(width, pairing, &a, bit)
        found += disjoint_pairs(
            width, pairing, taken, those_lacking(width, pairing, b, bit), live ^ bit
        )
        pairing.stack_used = stack_used
        live ^= bit
    return found + size_of(&a) * size_of(&b) + a.sizes[HIGHER] * b.sizes[HIGHER]
