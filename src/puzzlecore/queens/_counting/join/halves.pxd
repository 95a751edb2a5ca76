# List the signatures of the halves that use exactly a given set of columns.
#
# A half is a few strips. For each way to share the columns out, every filling of the rows so far
# is tried against every tabulated filling of the next strip, which is a pure vector filter. Lists
# are passed on whenever they are full, so memory does not grow with the board.

from libc.stdint cimport uint64_t
from libc.stdlib cimport realloc

from puzzlecore._simd.bits cimport low_bits
from puzzlecore._simd.cache cimport CACHE_LINE, prefer_large_pages, prefetch
from puzzlecore._simd.vectors.lanes cimport (
    LANES64, Lanes64, Mask, and64, disjoint64, down64, load64, mask_count, or64, packed64,
    splat64, store64, sub64, top_bits64, up64,
)
from puzzlecore.queens._counting.join.choices cimport MOST_CHOICES, Choice, Fillings
from puzzlecore.queens._counting.join.filters cimport BURST
from puzzlecore.queens._counting.join.strips cimport MAX_STRIP_ROWS, Strip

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

cdef struct Lister:
    const Half* half
    List lists[MAX_STRIPS]  # The fillings up to and with each strip.
    Choice choices[MAX_STRIPS][MOST_CHOICES + LOOK_AHEAD]
    Fillings fillings[MAX_STRIPS]  # Of each strip, with the columns that it has at present.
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


cdef inline bint make_room(List* listed, size_t room) noexcept nogil:
    # There is always space for two more vectors of items, each with all its fillings.
    cdef void* items = realloc(listed.items, 8 * (room + (2 * MOST_FILLINGS + 2 * BURST) * LANES64))
    if items:
        prefer_large_pages(items, 8 * room)
        listed.items, listed.room = <uint64_t*>items, room
    return items != NULL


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


cdef inline void prefetch_span(const uint64_t* table, Fillings span, int rows) noexcept nogil:
    cdef size_t line
    for line in range(<size_t>SHORT_STRIP_LINES):
        prefetch(table + span.start + line * (CACHE_LINE // 8))
    if rows == MAX_STRIP_ROWS:
        for line in range(<size_t>SHORT_STRIP_LINES, <size_t>LONGEST_STRIP_LINES):
            prefetch(table + span.start + line * (CACHE_LINE // 8))


cdef inline List* finished(Lister* lister) noexcept nogil:
    return &lister.lists[lister.half.strip_count - 1]
