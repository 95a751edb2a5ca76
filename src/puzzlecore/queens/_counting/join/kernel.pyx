"""Count solutions as pairs of a top half and a bottom half. docs/join.md explains the method.

A unit is the set of columns of the bottom half. Its halves are listed as signatures
(halves.pxi), and the pairs of signatures that share no bit are counted (pairs.pxi).
"""

cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy

from puzzlecore._simd.lanes cimport LANES64, Lanes64, Mask, load64, mask_count, pack64, splat64
from puzzlecore._simd.bits cimport low_bits, popcount
from puzzlecore._simd.cache cimport CACHE_LINE, line_aligned

include "pairs.pxi"
include "halves.pxi"

cdef struct Plan:
    int n
    Half top
    Half bottom
    uint32_t bottom_only  # Columns that are in every unit's set,
    uint32_t either  # and those that are in some.
    int pattern_rows  # 0 when transposing is not a symmetry.
    bint orbits  # Whether mirroring and swapping the halves are symmetries.

cdef struct Work:
    const Plan* plan
    Listing top
    Listing bottom
    Signatures tops
    uint64_t top_bits
    Pairing* pairing
    size_t spill_room
    uint32_t columns
    uint64_t key
    int weight
    uint64_t low  # The total, in two words. Each addition is below 8 * longest**2.
    uint64_t high


cdef uint32_t columns_of(const Plan* plan, uint32_t rank) noexcept nogil:
    cdef uint32_t columns = plan.bottom_only
    cdef int column, left = popcount(plan.either), picks = plan.n // 2 - popcount(columns)
    for column in range(plan.n - 1, -1, -1):
        if plan.either >> column & 1:
            left -= 1
            if picks and rank >= BINOMIAL[left][picks]:
                rank -= BINOMIAL[left][picks]
                picks -= 1
                columns |= <uint32_t>1 << column
    return columns


cdef uint32_t mirrored(uint32_t columns, int n) noexcept nogil:
    cdef uint32_t image = 0
    cdef int column
    for column in range(n):
        image = image << 1 | columns >> column & 1
    return image


cdef int orbit_size(const Plan* plan, uint32_t columns) noexcept nogil:
    """How many sets this one stands for: 0 unless it is the least of its orbit."""
    if not plan.orbits:
        return 1
    cdef uint32_t image = mirrored(columns, plan.n)
    if columns > min(columns ^ plan.either, image, image ^ plan.either):
        return 0
    return 2 if columns == image or columns == image ^ plan.either else 4


cdef uint64_t key_of(const Plan* plan, uint32_t columns) noexcept nogil:
    """The key of the transposed board, which the set of columns alone decides."""
    cdef int skipped = plan.n - plan.pattern_rows
    cdef uint64_t left = <uint64_t>mirrored(columns, plan.n) >> skipped
    cdef uint64_t right = <uint64_t>columns >> skipped, flipped = low_bits(plan.pattern_rows)
    return min(left, left ^ flipped, right, right ^ flipped)


cdef void aim(Listing* listing, const Plan* plan, uint64_t key) noexcept nogil:
    """A half's key is the lesser of its pattern and the opposite, so wanted ones are a range."""
    cdef int index, later_rows = plan.pattern_rows, shift = 2 * plan.n - 2
    listing.beyond = ((key ^ low_bits(plan.pattern_rows)) + 1) << shift
    for index in range(listing.half.strip_count):
        later_rows = max(0, later_rows - listing.half.strips[index].rows)
        listing.least[index] = (key & ~low_bits(later_rows)) << shift


cdef size_t part_range(
    uint64_t* items, size_t size, uint64_t least, uint64_t beyond, uint64_t step, uint64_t* ends,
    size_t* end_count,
) noexcept nogil:
    """Keep the items well inside a range, and move those within a step of its ends."""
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
            inside[nth] = within(lanes[nth], least + step, beyond - step)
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


cdef uint64_t sort_out(Work* work, Listing* listing, Signatures* halves) noexcept nogil:
    """Part finished halves by their keys, and return the bits that they have among them."""
    cdef List* listed = finished(listing)
    cdef uint64_t* items = listed.items
    cdef int width = work.plan.n - 1
    cdef uint64_t step = <uint64_t>1 << 2 * width, least = work.key * step, bits = 0
    cdef size_t at, ties = 0, higher = listed.size
    if listed.size >= work.spill_room:
        free(work.pairing.spill)
        work.pairing.spill = malloc(8 * listed.size + 2 * SLACK)
        work.spill_room = listed.size + 1 if work.pairing.spill else 0
        listing.out_of_memory |= not work.pairing.spill
    cdef uint64_t* spill = <uint64_t*>work.pairing.spill
    if listing.out_of_memory:
        higher = 0
    elif work.plan.pattern_rows:
        higher = part_range(items, higher, least, listing.beyond, step, spill, &ties)
        memcpy(items + higher, spill, 8 * ties)
    if listing == &work.bottom:
        # A diagonal that comes to the cut moving right leaves it, seen from below, moving left.
        for at in range(higher + ties):
            items[at] = (items[at] & low_bits(width)) << width | (items[at] & step - 1) >> width
    for at in range(higher + ties):
        bits |= items[at]
    halves.items[HIGHER], halves.sizes[HIGHER] = items, higher
    halves.items[TIED], halves.sizes[TIED] = items + higher, ties
    return bits & (step - 1)


cdef void receive_tops(void* receiver) noexcept nogil:
    cdef Work* work = <Work*>receiver
    work.top_bits = sort_out(work, &work.top, &work.tops)
    if size_of(&work.tops):
        list_halves(&work.bottom, work.columns)
    work.top.out_of_memory |= work.bottom.out_of_memory


cdef void receive_bottoms(void* receiver) noexcept nogil:
    cdef Work* work = <Work*>receiver
    cdef Signatures bottoms
    work.tops.borrowed, bottoms.borrowed = not work.bottom.is_last, False
    cdef uint64_t live = work.top_bits & sort_out(work, &work.bottom, &bottoms)
    cdef uint64_t found = disjoint_pairs(<uint64_t*>NULL, work.pairing, work.tops, bottoms, live)
    # Without keys every half is in the higher part, yet no board stands for its transpose.
    found = work.weight * (found if work.plan.pattern_rows else found // 2)
    work.low += found
    work.high += work.low < found


cdef void count_unit(Work* work, uint32_t rank) noexcept nogil:
    work.columns = columns_of(work.plan, rank)
    work.weight = orbit_size(work.plan, work.columns)
    if work.weight:
        work.key = key_of(work.plan, work.columns)
        aim(&work.top, work.plan, work.key)
        aim(&work.bottom, work.plan, work.key)
        list_halves(&work.top, <uint32_t>low_bits(work.plan.n) ^ work.columns)


cdef Half half_of(list strips) except *:
    cdef Half half
    cdef int index
    if not 2 <= len(strips) <= MAX_STRIPS:
        raise ValueError("a half has 2 to 4 strips")
    half.strip_count = len(strips)
    for index in range(MAX_STRIPS):
        half.strips[index] = (<StripTables?>strips[min(index, half.strip_count - 1)]).strip
    return half


@cython.final
cdef class Tables:
    """All that the units of one board have in common. It is only read, so threads share it."""

    cdef Plan plan
    cdef list strips

    def __init__(
        self, list top, list bottom, uint32_t bottom_only, uint32_t either, int pattern_rows,
        bint orbits,
    ):
        """Each half is two to four strips, from the board's edge to the cut."""
        self.strips = top + bottom
        self.plan.top, self.plan.bottom = half_of(top), half_of(bottom)
        self.plan.n = self.plan.top.strips[0].n
        self.plan.bottom_only, self.plan.either = bottom_only, either
        self.plan.pattern_rows, self.plan.orbits = pattern_rows, orbits

    def columns(self, uint32_t rank):
        """The bottom half's columns in a unit."""
        return columns_of(&self.plan, rank)

    def weight(self, uint32_t rank):
        return orbit_size(&self.plan, columns_of(&self.plan, rank))


@cython.final
cdef class Counter:
    """One thread's memory for counting units. It holds three lists of `longest` items at most."""

    cdef Tables tables
    cdef Work work
    cdef void* pairing_block

    def __init__(self, Tables tables not None, size_t longest):
        self.tables = tables
        self.work.plan = &tables.plan
        self.pairing_block = malloc(sizeof(Pairing) + CACHE_LINE)
        if not self.pairing_block:
            raise MemoryError("no memory for the join's lists")
        prefer_large_pages(self.pairing_block, sizeof(Pairing))
        self.work.pairing = <Pairing*>line_aligned(self.pairing_block)
        self.work.pairing.stack_used, self.work.pairing.spill = 0, NULL
        self.work.pairing.stack_room = min(16 * longest, <size_t>STACK_BYTES)
        self.work.top.half, self.work.top.deliver = &tables.plan.top, receive_tops
        self.work.bottom.half, self.work.bottom.deliver = &tables.plan.bottom, receive_bottoms
        self.prepare(&self.work.top, longest)
        self.prepare(&self.work.bottom, longest)

    cdef int prepare(self, Listing* listing, size_t longest) except -1:
        cdef int index
        listing.longest, listing.receiver = longest, &self.work
        for index in range(listing.half.strip_count):
            if not make_room(&listing.lists[index], min(longest, <size_t>FIRST_ROOM)):
                raise MemoryError("no memory for the join's lists")
        return 0

    def __dealloc__(self):
        cdef int index
        for index in range(MAX_STRIPS):
            free(self.work.top.lists[index].items)
            free(self.work.bottom.lists[index].items)
        if self.pairing_block:
            free(self.work.pairing.spill)
        free(self.pairing_block)

    def count(self, list ranks, bytearray stop, total=0):
        """`total` plus the weighted counts of the units. Meaningless once `stop` is set."""
        cdef Work* work = &self.work
        cdef size_t at, size = len(ranks)
        cdef uint32_t* units = <uint32_t*>malloc(4 * size + 1)
        if not units:
            raise MemoryError
        work.high, work.low = divmod(total, 1 << 64)
        work.top.stop = work.bottom.stop = work.pairing.stop = stop
        work.top.out_of_memory = work.bottom.out_of_memory = False
        try:
            for at in range(size):
                units[at] = ranks[at]
            with nogil:
                for at in range(size):
                    count_unit(work, units[at])
        finally:
            free(units)
        if work.top.out_of_memory:
            raise MemoryError("no memory for the join's lists")
        return <object>work.high << 64 | <object>work.low
