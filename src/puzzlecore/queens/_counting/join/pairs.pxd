# Count the pairs from two lists of signatures that share no bit.
#
# Split on a bit: the items of one list that have it need only meet the other's items without it.
# After that the bit is no longer live. Once 32 bits at most are live, signatures are narrowed to
# 32 bits, and once a list is short, a leaf counts what is left. The lists get reordered.
#
# Each list has two parts, and a pair counts twice unless one of its items is in the tied part.

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from puzzlecore._simd.bits cimport lowest_bit, popcount
from puzzlecore.queens._counting.join.filters cimport SLACK, Entry, copy_lacking, lanes_of, split
from puzzlecore.queens._counting.join.leaf cimport (
    FEW_SLICED, Leaf, compare_all, pairs_with_sliced, slice_items,
)

cdef enum:
    STACK_BYTES = 1 << 25  # For copies of lists. Longer ones are split in place, which is slower.
    SAMPLES = 64  # Items that choose a bit: more choose better, and cost more.

cdef enum:
    HIGHER
    TIED

cdef struct Signatures:
    void* items[2]  # By part.
    size_t sizes[2]
    bint borrowed  # The caller needs the items again, though not in their order.

cdef struct Narrowing:
    uint32_t live  # Where the live bits end up,
    uint32_t staying  # and those that do not move.
    int moves  # An even number, since a pass over a list makes two.
    int rotations[32]
    uint32_t masks[32]

cdef struct Pairing:
    Leaf leaf
    uint8_t stack[STACK_BYTES]
    size_t stack_used
    size_t stack_room
    void* spill  # Room for the longer list.
    const char* stop


cdef inline size_t partition(
    Pairing* pairing, Entry* items, size_t size, uint64_t bit
) noexcept nogil:
    """Move the items that lack the bit to the front, and return their number."""
    cdef Entry* rest = <Entry*>pairing.spill + lanes_of(items)
    cdef size_t kept = split(items, size, bit, rest + size)
    memcpy(items + kept, rest + kept, (size - kept) * sizeof(Entry))
    return kept


cdef inline size_t size_of(const Signatures* signatures) noexcept nogil:
    return signatures.sizes[HIGHER] + signatures.sizes[TIED]


cdef inline void sample_bits(
    Entry* _width, const Signatures* signatures, uint8_t* counts
) noexcept nogil:
    """How often each bit is set among evenly spaced items of the larger part."""
    cdef int i, bit, byte, part = signatures.sizes[TIED] > signatures.sizes[HIGHER]
    cdef Entry sample[SAMPLES]
    cdef Entry sums
    for i in range(SAMPLES):
        sample[i] = (<Entry*>signatures.items[part])[i * signatures.sizes[part] // SAMPLES]
    for bit in range(8):
        sums = 0
        for i in range(SAMPLES):
            sums += sample[i] >> bit & <Entry>0x0101010101010101ULL
        for byte in range(<int>sizeof(Entry)):
            counts[8 * byte + bit] = <uint8_t>(sums >> 8 * byte)


cdef inline uint64_t decisive_bit(
    Entry* width, const Signatures* cut, const Signatures* other, uint64_t live
) noexcept nogil:
    """The live bit that rules out the most pairs, and leaves little of the other list to copy."""
    cdef uint8_t in_cut[64]
    cdef uint8_t in_other[64]
    cdef int bit, best = 0
    sample_bits(width, cut, in_cut)
    sample_bits(width, other, in_other)
    while live:
        bit = lowest_bit(live)
        best = max(best, in_cut[bit] * in_other[bit] * in_other[bit] << 6 | bit)
        live &= live - 1
    return <uint64_t>1 << (best & 63)


cdef inline bint has_room(Pairing* pairing, size_t size) noexcept nogil:
    """Whether the stack can take so many bytes, in four pieces at most."""
    return pairing.stack_used + size + 8 * SLACK <= pairing.stack_room


cdef inline void* claim(Pairing* pairing, size_t size) noexcept nogil:
    """Take the top of the stack. The caller gives it back by restoring `stack_used`."""
    cdef void* top = pairing.stack + pairing.stack_used
    pairing.stack_used += (size + SLACK - 1) // SLACK * SLACK
    return top


cdef inline Signatures those_lacking(
    Entry* _width, Pairing* pairing, Signatures signatures, uint64_t bit
) noexcept nogil:
    cdef int part
    cdef Entry* items
    cdef Entry* copy
    signatures.borrowed = not has_room(pairing, size_of(&signatures) * sizeof(Entry))
    for part in range(2):
        items = <Entry*>signatures.items[part]
        if signatures.borrowed:
            signatures.sizes[part] = partition(pairing, items, signatures.sizes[part], bit)
        else:
            copy = <Entry*>claim(pairing, 0)
            signatures.items[part] = copy
            signatures.sizes[part] = copy_lacking(items, signatures.sizes[part], bit, copy)
            claim(pairing, signatures.sizes[part] * sizeof(Entry))
    return signatures


cdef inline Signatures take_having(
    Entry* _width, Pairing* pairing, Signatures* signatures, uint64_t bit
) noexcept nogil:
    """Remove and return the items with the bit."""
    cdef Signatures taken = signatures[0]
    cdef bint in_place = taken.borrowed or not has_room(pairing, size_of(&taken) * sizeof(Entry))
    cdef int part
    cdef Entry* items
    cdef Entry* rest
    cdef size_t size, kept
    for part in range(2):
        items, size = <Entry*>signatures.items[part], signatures.sizes[part]
        if in_place:
            rest, kept = items, partition(pairing, items, size, bit)
        else:
            rest = <Entry*>claim(pairing, SLACK + size * sizeof(Entry)) + lanes_of(items)
            kept = split(items, size, bit, rest + size)
        taken.items[part], taken.sizes[part] = rest + kept, size - kept
        signatures.sizes[part] = kept
    return taken


cdef inline uint32_t rotated(uint32_t bits, int by) noexcept nogil:
    return bits << by | bits >> 1 >> (31 - by)


cdef inline Narrowing plan_narrowing(uint64_t live) noexcept nogil:
    """Rotate the high live bits into the places of dead low ones, in as few moves as it finds."""
    cdef Narrowing plan
    cdef uint32_t high = live >> 32, moved
    cdef int by, best
    plan.live, plan.moves = <uint32_t>live, 0
    plan.staying = plan.live
    while high or plan.moves % 2 or not plan.moves:
        best = 0
        for by in range(32 if high else 0):
            best = max(best, popcount(rotated(high, by) & ~plan.live) << 5 | by)
        by = best & 31
        moved = rotated(high, by) & ~plan.live
        plan.rotations[plan.moves], plan.masks[plan.moves] = by, moved
        plan.live, plan.moves = plan.live | moved, plan.moves + 1
        high ^= rotated(moved, -by & 31)
    return plan


cdef inline uint32_t two_moves(uint64_t item, const Narrowing* plan, int first) noexcept nogil:
    return (
        rotated(item >> 32, plan.rotations[first]) & plan.masks[first]
        | rotated(item >> 32, plan.rotations[first + 1]) & plan.masks[first + 1]
    )


cdef inline void narrow(Pairing* pairing, Signatures* signatures, Narrowing plan) noexcept nogil:
    cdef const uint64_t* items
    cdef uint32_t* copy
    cdef int part, move
    cdef size_t at, size
    for part in range(2):
        items, size = <uint64_t*>signatures.items[part], signatures.sizes[part]
        copy = <uint32_t*>claim(pairing, 4 * size)
        for at in range(size):
            copy[at] = <uint32_t>items[at] & plan.staying | two_moves(items[at], &plan, 0)
        for move in range(2, plan.moves, 2):
            for at in range(size):
                copy[at] |= two_moves(items[at], &plan, move)
        signatures.items[part] = copy
    signatures.borrowed = False


cdef inline uint64_t leaf_pairs(
    Leaf* leaf, Signatures* a, Signatures* b, uint32_t live
) noexcept nogil:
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
