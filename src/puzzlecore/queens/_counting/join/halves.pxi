# List the signatures of the halves that use exactly a given set of columns.
#
# A half is a few strips. For each way to share the columns out, every filling of the rows so far
# is tried against every tabulated filling of the next strip, which is a pure vector filter. Lists
# are passed on whenever they are full, so memory does not grow with the board.

from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport realloc

from puzzlecore._simd.lanes cimport (
    LANES64, Lanes64, Mask, and64, disjoint64, down64, load64, mask_count, or64, packed64,
    splat64, store64, sub64, top_bits64, up64,
)
from puzzlecore._simd.bits cimport low_bits
from puzzlecore._simd.cache cimport CACHE_LINE, prefetch
from puzzlecore._simd.stop cimport stop_requested

include "strips.pxi"
include "choices.pxi"

cdef enum:
    MAX_STRIPS = 4
    MOST_FILLINGS = 120  # Of one strip with one set of columns: 5!.
    LOOK_AHEAD = 2  # Choices between asking for a table's lines and using them.
    # Cache lines that hold most of a set's fillings. Exact numbers cost a missed branch each.
    SHORT_STRIP_LINES = 4
    LONGEST_STRIP_LINES = 9
    FIRST_ROOM = 2048  # Items in a list between strips; the first size of a finished list.

cdef struct Half:
    int strip_count
    Strip strips[MAX_STRIPS]

cdef struct List:
    uint64_t* items
    size_t size
    size_t room

cdef struct Listing:
    const Half* half
    List lists[MAX_STRIPS]  # The fillings up to and with each strip.
    Choice choices[MAX_STRIPS][MOST_CHOICES + LOOK_AHEAD]
    Span fillings[MAX_STRIPS]  # Of each strip, with the columns that it has at present.
    # Patterns outside a range are not wanted. `least` has it cut to each strip's rows.
    uint64_t least[MAX_STRIPS]
    uint64_t beyond
    size_t longest  # A finished list grows to this size, and then goes to `deliver`.
    void (*deliver)(void* receiver) noexcept nogil
    void* receiver
    bint is_last  # No more lists follow the one that is being delivered.
    bint out_of_memory
    const char* stop


cdef inline Mask within(Lanes64 lanes, uint64_t least, uint64_t beyond) noexcept nogil:
    """The lanes in a range of values. All are below 2**63, so a difference's sign compares."""
    return top_bits64(and64(sub64(lanes, splat64(beyond)), sub64(splat64(least - 1), lanes)))


cdef inline size_t copy_within(
    const uint64_t* items, size_t size, uint64_t least, uint64_t beyond, uint64_t* out
) noexcept nogil:
    """Copy the items in a range of values. `out` may be `items`."""
    cdef size_t at = 0, kept = 0
    cdef Lanes64 lanes[BURST]
    cdef Mask keep[BURST]
    cdef uint64_t present
    cdef int nth
    while at < size:
        present = low_bits(<int>min(size - at, <size_t>BURST * LANES64))
        for nth in range(BURST):
            lanes[nth] = load64(items + at + nth * LANES64)
            keep[nth] = within(lanes[nth], least, beyond) & <Mask>(present >> nth * LANES64)
            lanes[nth] = packed64(lanes[nth], keep[nth])
        for nth in range(BURST):
            store64(out + kept, lanes[nth])
            kept += <unsigned>mask_count(keep[nth])
        at += BURST * LANES64
    return kept


cdef bint make_room(List* listed, size_t room) noexcept nogil:
    # There is always space for two more vectors of items, each with all its fillings.
    cdef void* items = realloc(listed.items, 8 * (room + (2 * MOST_FILLINGS + 2 * BURST) * LANES64))
    if items:
        prefer_large_pages(items, 8 * room)
        listed.items, listed.room = <uint64_t*>items, room
    return items != NULL


cdef void relieve(Listing* listing, int index) noexcept nogil:
    """Pass a full list on, or let it grow."""
    cdef List* full = &listing.lists[index]
    if index + 1 < listing.half.strip_count:
        extend(listing, index + 1, full.items, full.size)
    elif full.room < listing.longest:
        if make_room(full, min(max(2 * full.room, full.size + 1), listing.longest)):
            if full.size < full.room:
                return
            listing.deliver(listing.receiver)
        else:
            listing.out_of_memory = True
    else:
        listing.deliver(listing.receiver)
    full.size = 0


cdef inline Lanes64 advanced(const Strip* strip, Lanes64 signatures) noexcept nogil:
    """The same diagonals on the far side of the strip."""
    cdef uint64_t staying = low_bits(strip.n - 1) >> strip.rows
    return or64(
        and64(signatures, splat64(~low_bits(2 * strip.n - 2))),
        or64(
            up64(and64(signatures, splat64(staying)), strip.rows),
            down64(and64(signatures, splat64(staying << (strip.rows + strip.n - 1))), strip.rows),
        ),
    )


cdef inline uint64_t* append_fitting(
    uint64_t* out, const Lanes64* before, const Lanes64* after, const uint64_t* backs,
    const uint64_t* fronts, int fillings,
) noexcept nogil:
    """Try two vectors of earlier fillings with one or two of the strip's, in one burst."""
    cdef Lanes64 lanes[BURST]
    cdef Mask keep[BURST]
    cdef int nth
    for nth in range(2 * fillings):
        keep[nth] = disjoint64(before[nth % 2], splat64(backs[nth // 2]))
        lanes[nth] = packed64(or64(after[nth % 2], splat64(fronts[nth // 2])), keep[nth])
    for nth in range(2 * fillings):
        store64(out, lanes[nth])
        out += <unsigned>mask_count(keep[nth])
    return out


cdef void extend(Listing* listing, int index, const uint64_t* earlier, size_t size) noexcept nogil:
    """Add a strip, with its present columns, to fillings of the rows before it."""
    cdef Strip strip = listing.half.strips[index]
    cdef const uint64_t* fronts = strip.fronts + listing.fillings[index].start
    cdef const uint64_t* backs = strip.backs + listing.fillings[index].start
    cdef size_t filling, fillings = listing.fillings[index].size
    cdef uint64_t* wanted = listing.lists[index - 1].items
    cdef uint64_t* end = wanted + copy_within(
        earlier, size, listing.least[index - 1], listing.beyond, wanted
    )
    cdef List* extended = &listing.lists[index]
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
            relieve(listing, index)


cdef inline void prefetch_span(const uint64_t* table, Span span, int rows) noexcept nogil:
    cdef size_t line
    for line in range(<size_t>SHORT_STRIP_LINES):
        prefetch(table + span.start + line * (CACHE_LINE // 8))
    if rows == MAX_STRIP_ROWS:
        for line in range(<size_t>SHORT_STRIP_LINES, <size_t>LONGEST_STRIP_LINES):
            prefetch(table + span.start + line * (CACHE_LINE // 8))


cdef void list_strips(Listing* listing, int index, uint32_t columns) noexcept nogil:
    """Append all fillings of the strips up to `index`, which is not 0, to that strip's list."""
    cdef const Strip* strips = &listing.half.strips[0]
    cdef List* earlier = &listing.lists[index - 1]
    cdef const Choice* choice
    cdef int nth
    for nth in range(share_out(strips, index, columns, listing.choices[index])):
        choice = &listing.choices[index][nth]
        if stop_requested(listing.stop) or listing.out_of_memory:
            return
        prefetch_span(strips[index].fronts, choice[LOOK_AHEAD].fillings, strips[index].rows)
        prefetch_span(strips[index].backs, choice[LOOK_AHEAD].fillings, strips[index].rows)
        if not choice.fillings.size:
            continue
        listing.fillings[index] = choice.fillings
        if index == 1:
            prefetch_span(strips[0].fronts, choice[LOOK_AHEAD].edge_fillings, strips[0].rows)
            extend(
                listing, index, strips[0].fronts + choice.edge_fillings.start,
                choice.edge_fillings.size,
            )
        else:
            list_strips(listing, index - 1, choice.earlier_columns)
            extend(listing, index, earlier.items, earlier.size)
            earlier.size = 0


cdef inline List* finished(Listing* listing) noexcept nogil:
    return &listing.lists[listing.half.strip_count - 1]


cdef void list_halves(Listing* listing, uint32_t columns) noexcept nogil:
    """Deliver all the halves, in one list or several. Some may lie outside the wanted range."""
    listing.is_last = False
    list_strips(listing, listing.half.strip_count - 1, columns)
    listing.is_last = True
    listing.deliver(listing.receiver)
    finished(listing).size = 0
