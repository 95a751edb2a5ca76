# Keys, by which a board and its transpose are counted once between them.
#
# A half whose key is below the unit's is dropped; the others are either higher or tied.

from libc.stdint cimport uint32_t, uint64_t

from puzzlecore._simd.bits cimport low_bits
from puzzlecore._simd.vectors.lanes cimport (
    LANES64, Lanes64, Mask, load64, mask_count, pack64, packed64, splat64, store64,
)
from puzzlecore.queens._counting.join.filters cimport BURST
from puzzlecore.queens._counting.join.halves cimport Lister, within
from puzzlecore.queens._counting.join.join_plan cimport JoinPlan, mirrored


cdef inline uint64_t key_of(const JoinPlan* plan, uint32_t columns) noexcept nogil:
    """The key of the transposed board, which the set of columns alone decides."""
    cdef int skipped = plan.n - plan.pattern_rows
    cdef uint64_t from_left = <uint64_t>mirrored(columns, plan.n) >> skipped
    cdef uint64_t from_right = <uint64_t>columns >> skipped, flipped = low_bits(plan.pattern_rows)
    return min(from_left, from_left ^ flipped, from_right, from_right ^ flipped)


cdef inline void drop_lower_keys(Lister* lister, const JoinPlan* plan, uint64_t key) noexcept nogil:
    """A half's key is the lesser of its pattern and the opposite, so wanted ones are a range."""
    cdef int index, later_rows = plan.pattern_rows, shift = 2 * plan.n - 2
    lister.beyond = ((key ^ low_bits(plan.pattern_rows)) + 1) << shift
    for index in range(lister.half.strip_count):
        later_rows = max(0, later_rows - lister.half.strips[index].rows)
        lister.least[index] = (key & ~low_bits(later_rows)) << shift


cdef inline size_t split_off_ends(
    uint64_t* items, size_t size, uint64_t least, uint64_t beyond, uint64_t margin,
    uint64_t* ends, size_t* end_count,
) noexcept nogil:
    """Keep the items well inside a range, and move those within a margin of its ends."""
    cdef size_t at = 0, kept = 0, moved = 0
    cdef Lanes64 lanes[BURST]
    cdef Lanes64 inner[BURST]
    cdef Mask inside[BURST]
    cdef Mask at_end[BURST]
    cdef Mask any_at_end
    cdef int nth
    for nth in range(BURST):
        store64(items + size + nth * LANES64, splat64(beyond))
    while at < size:
        any_at_end = 0
        for nth in range(BURST):
            lanes[nth] = load64(items + at + nth * LANES64)
            inside[nth] = within(lanes[nth], least + margin, beyond - margin)
            at_end[nth] = within(lanes[nth], least, beyond) & ~inside[nth]
            inner[nth], any_at_end = packed64(lanes[nth], inside[nth]), any_at_end | at_end[nth]
        for nth in range(BURST):
            store64(items + kept, inner[nth])
            kept += <unsigned>mask_count(inside[nth])
        if any_at_end:
            for nth in range(BURST):
                pack64(ends + moved, lanes[nth], at_end[nth])
                moved += <unsigned>mask_count(at_end[nth])
        at += BURST * LANES64
    end_count[0] = moved
    return kept
