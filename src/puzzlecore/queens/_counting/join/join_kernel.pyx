"""Count solutions as pairs of a top half and a bottom half. docs/join.md explains the method.

A unit is the set of columns of the bottom half. Its halves are listed as signatures
(halves.pxd), and the pairs of signatures that share no bit are counted (pairs.pxd). Those files
hold the passes over a list, which are inlined; the two recursions that drive them are here.
"""

cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy

from puzzlecore._simd.bits cimport low_bits, popcount
from puzzlecore._simd.cache cimport CACHE_LINE, line_aligned, prefer_large_pages
from puzzlecore._simd.vectors.lanes cimport LANES64, Lanes64, load64, splat64, store64
from puzzlecore._simd.stop cimport stop_requested
from puzzlecore.queens._counting.join.choices cimport Choice, share_out
from puzzlecore.queens._counting.join.filters cimport SLACK, Entry
from puzzlecore.queens._counting.join.halves cimport (
    FIRST_ROOM, LOOK_AHEAD, MAX_STRIPS, Half, List, Lister, advanced, append_fitting, copy_within,
    finished, make_room, prefetch_span,
)
from puzzlecore.queens._counting.join.keys cimport drop_lower_keys, key_of, split_off_ends
from puzzlecore.queens._counting.join.leaf cimport LEAF
from puzzlecore.queens._counting.join.pairs cimport (
    HIGHER, STACK_BYTES, TIED, Narrowing, Pairing, Signatures, decisive_bit, has_room, leaf_pairs,
    narrow, plan_narrowing, size_of, take_having, those_lacking,
)
from puzzlecore.queens._counting.join.join_plan cimport JoinPlan, columns_of, orbit_size
from puzzlecore.queens._counting.join.strips cimport Strip, StripTables as Strips

StripTables = Strips  # Callers find all of the join here.


cdef struct JoinMemory:
    const JoinPlan* plan
    Lister top
    Lister bottom
    Signatures tops
    uint64_t top_bits
    Pairing* pairing
    size_t spill_room
    uint32_t columns
    uint64_t key
    int weight
    uint64_t low  # The total, in two words. Each addition is below 8 * longest**2.
    uint64_t high


cdef void pass_on_or_grow(Lister* lister, int index) noexcept nogil:
    """Pass a full list on, or let it grow."""
    cdef List* full = &lister.lists[index]
    if index + 1 < lister.half.strip_count:
        extend(lister, index + 1, full.items, full.size)
    elif full.room < lister.longest:
        if make_room(full, min(max(2 * full.room, full.size + 1), lister.longest)):
            if full.size < full.room:
                return
            lister.deliver(lister.receiver)
        else:
            lister.out_of_memory = True
    else:
        lister.deliver(lister.receiver)
    full.size = 0


cdef void extend(Lister* lister, int index, const uint64_t* earlier, size_t size) noexcept nogil:
    """Add a strip, with its present columns, to fillings of the rows before it."""
    cdef Strip strip = lister.half.strips[index]
    cdef const uint64_t* fronts = strip.fronts + lister.fillings[index].start
    cdef const uint64_t* backs = strip.backs + lister.fillings[index].start
    cdef size_t filling, fillings = lister.fillings[index].size
    cdef uint64_t* wanted = lister.lists[index - 1].items
    cdef uint64_t* end = wanted + copy_within(
        earlier, size, lister.least[index - 1], lister.beyond, wanted
    )
    cdef List* extended = &lister.lists[index]
    cdef uint64_t* out
    cdef Lanes64 before[2]
    cdef Lanes64 after[2]
    store64(end, splat64(~0ULL))  # Padding that fits nothing.
    store64(end + LANES64, splat64(~0ULL))
    while wanted < end:
        before[0], before[1] = load64(wanted), load64(wanted + LANES64)
        after[0], after[1] = advanced(&strip, before[0]), advanced(&strip, before[1])
        wanted += 2 * LANES64
        out = extended.items + extended.size
        if fillings % 2:
            out = append_fitting(out, before, after, backs, fronts, 1)
        for filling in range(fillings % 2, fillings, 2):
            out = append_fitting(out, before, after, backs + filling, fronts + filling, 2)
        extended.size = out - extended.items
        if extended.size >= extended.room:
            pass_on_or_grow(lister, index)


cdef void list_strips(Lister* lister, int index, uint32_t columns) noexcept nogil:
    """Append all fillings of the strips up to `index`, which is not 0, to that strip's list."""
    cdef const Strip* strips = &lister.half.strips[0]
    cdef List* earlier = &lister.lists[index - 1]
    cdef const Choice* choice
    cdef int nth
    for nth in range(share_out(strips, index, columns, lister.choices[index])):
        choice = &lister.choices[index][nth]
        if stop_requested(lister.stop) or lister.out_of_memory:
            return
        prefetch_span(strips[index].fronts, choice[LOOK_AHEAD].fillings, strips[index].rows)
        prefetch_span(strips[index].backs, choice[LOOK_AHEAD].fillings, strips[index].rows)
        if not choice.fillings.size:
            continue
        lister.fillings[index] = choice.fillings
        if index == 1:
            prefetch_span(strips[0].fronts, choice[LOOK_AHEAD].edge_fillings, strips[0].rows)
            extend(
                lister, index, strips[0].fronts + choice.edge_fillings.start,
                choice.edge_fillings.size,
            )
        else:
            list_strips(lister, index - 1, choice.earlier_columns)
            extend(lister, index, earlier.items, earlier.size)
            earlier.size = 0


cdef void list_halves(Lister* lister, uint32_t columns) noexcept nogil:
    """Deliver all the halves, in one list or several. Some may lie outside the wanted range."""
    lister.is_last = False
    list_strips(lister, lister.half.strip_count - 1, columns)
    lister.is_last = True
    lister.deliver(lister.receiver)
    finished(lister).size = 0


cdef uint64_t disjoint_pairs(
    Entry* width, Pairing* pairing, Signatures a, Signatures b, uint64_t live
) noexcept nogil:
    """Pairs can clash only on the `live` bits. `width` is there for its type alone."""
    cdef uint64_t bit, found = 0
    cdef size_t stack_used = pairing.stack_used
    cdef Signatures taken
    cdef Narrowing plan
    while size_of(&a) and size_of(&b) and live and not stop_requested(pairing.stop):
        if size_of(&a) < size_of(&b):
            a, b = b, a
        if Entry is uint32_t:
            if max(b.sizes[HIGHER], b.sizes[TIED]) <= LEAF:
                return found + leaf_pairs(&pairing.leaf, &a, &b, <uint32_t>live)
        elif popcount(live) <= 32 and has_room(pairing, 4 * (size_of(&a) + size_of(&b))):
            plan = plan_narrowing(live)
            narrow(pairing, &a, plan)
            narrow(pairing, &b, plan)
            found += disjoint_pairs(<uint32_t*>NULL, pairing, a, b, plan.live)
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


cdef uint64_t split_by_key(JoinMemory* work, Lister* lister, Signatures* halves) noexcept nogil:
    """Part finished halves by their keys, and return the bits that they have among them."""
    cdef List* listed = finished(lister)
    cdef uint64_t* items = listed.items
    cdef int width = work.plan.n - 1
    cdef uint64_t one_key = <uint64_t>1 << 2 * width, signature, bits = 0
    cdef size_t at, ties = 0, higher = listed.size
    if listed.size >= work.spill_room:
        free(work.pairing.spill)
        work.pairing.spill = malloc(8 * listed.size + 2 * SLACK)
        work.spill_room = listed.size + 1 if work.pairing.spill else 0
        lister.out_of_memory |= not work.pairing.spill
    cdef uint64_t* spill = <uint64_t*>work.pairing.spill
    if lister.out_of_memory:
        higher = 0
    elif work.plan.pattern_rows:
        higher = split_off_ends(
            items, higher, work.key * one_key, lister.beyond, one_key, spill, &ties
        )
        memcpy(items + higher, spill, 8 * ties)
    if lister == &work.bottom:
        # A diagonal that comes to the cut moving right leaves it, seen from below, moving left.
        for at in range(higher + ties):
            signature = items[at] & one_key - 1
            items[at] = (signature & low_bits(width)) << width | signature >> width
    for at in range(higher + ties):
        bits |= items[at]
    halves.items[HIGHER], halves.sizes[HIGHER] = items, higher
    halves.items[TIED], halves.sizes[TIED] = items + higher, ties
    return bits & (one_key - 1)


cdef void receive_tops(void* receiver) noexcept nogil:
    cdef JoinMemory* work = <JoinMemory*>receiver
    work.top_bits = split_by_key(work, &work.top, &work.tops)
    if size_of(&work.tops):
        list_halves(&work.bottom, work.columns)
    work.top.out_of_memory |= work.bottom.out_of_memory


cdef void receive_bottoms(void* receiver) noexcept nogil:
    cdef JoinMemory* work = <JoinMemory*>receiver
    cdef Signatures bottoms
    work.tops.borrowed, bottoms.borrowed = not work.bottom.is_last, False
    cdef uint64_t live = work.top_bits & split_by_key(work, &work.bottom, &bottoms)
    cdef uint64_t found = disjoint_pairs(<uint64_t*>NULL, work.pairing, work.tops, bottoms, live)
    # Without keys every half is in the higher part, yet no board stands for its transpose.
    found = work.weight * (found if work.plan.pattern_rows else found // 2)
    work.low += found
    work.high += work.low < found


cdef void count_unit(JoinMemory* work, uint32_t rank) noexcept nogil:
    work.columns = columns_of(work.plan, rank)
    work.weight = orbit_size(work.plan, work.columns)
    if work.weight:
        work.key = key_of(work.plan, work.columns)
        drop_lower_keys(&work.top, work.plan, work.key)
        drop_lower_keys(&work.bottom, work.plan, work.key)
        list_halves(&work.top, <uint32_t>low_bits(work.plan.n) ^ work.columns)


cdef Half half_of(list strips) except *:
    cdef Half half
    cdef int index
    if not 2 <= len(strips) <= MAX_STRIPS:
        raise ValueError("a half has 2 to 4 strips")
    half.strip_count = len(strips)
    for index in range(MAX_STRIPS):
        half.strips[index] = (<Strips?>strips[min(index, half.strip_count - 1)]).strip
    return half


@cython.final
cdef class JoinTables:
    """All that the units of one board have in common. It is only read, so threads share it."""

    cdef JoinPlan plan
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
cdef class JoinCounter:
    """One thread's memory for counting units. It holds three lists of `longest` items at most."""

    cdef JoinTables tables
    cdef JoinMemory work
    cdef void* pairing_block

    def __init__(self, JoinTables tables not None, size_t longest):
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

    cdef int prepare(self, Lister* lister, size_t longest) except -1:
        cdef int index
        lister.longest, lister.receiver = longest, &self.work
        for index in range(lister.half.strip_count):
            if not make_room(&lister.lists[index], min(longest, <size_t>FIRST_ROOM)):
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
        cdef JoinMemory* work = &self.work
        cdef size_t at, size = len(ranks)
        cdef uint32_t* units = <uint32_t*>malloc(4 * size + 1)
        if not units:
            raise MemoryError
        work.high, work.low = divmod(total, 1 << 64)
        cdef const char* flag = stop  # Cython 3.3.0 miscompiles a conversion in `a = b = stop`.
        work.top.stop = work.bottom.stop = work.pairing.stop = flag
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
