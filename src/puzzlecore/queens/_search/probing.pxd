# Ask what lies below a partial board, by the search for the most constrained line.
#
# That search costs the same whichever rows are tight, but finds boards in no order. So a probe
# gathers all the completions and sorts them, or gives up once it knows that there are too many.

from libc.stdint cimport uint8_t, uint64_t
from libc.stdlib cimport qsort
from libc.string cimport memcmp, memcpy

from puzzlecore.queens._search.completion cimport (
    COMPLETED, IMPOSSIBLE, Completion, Verdict, pursue, start_completion,
)
from puzzlecore.queens._search.depth_first cimport LARGEST, DepthFirst


cdef enum:
    MOST_GATHERED = 4096  # More gives up less often, but keeps the first board waiting longer.
    DEAR_GATHERED = 64  # Where boards are dear, so many are gathered even if fewer are wanted.
    CHEAP_STEPS = 256  # For each board found.
    FIRST_PATIENCE = 1 << 16  # Steps without a board. An unlucky early queen can cost hours.


cdef enum Finding:
    UNFINISHED, ALL_GATHERED, TOO_MANY


cdef struct Probe:
    Completion search
    bint running
    int most  # Boards to gather.
    uint64_t listed  # The boards that its owner has given out,
    uint64_t listed_before[LARGEST]  # and how many it had at the latest probe of each depth.
    uint64_t first_step
    uint64_t patience
    uint64_t retry_at  # The step at which the search starts again, with more patience.
    int gathered
    uint8_t boards[MOST_GATHERED][LARGEST]


cdef inline void start_try(Probe* probe, const DepthFirst* walk, uint64_t patience) noexcept nogil:
    start_completion(&probe.search, walk, patience > FIRST_PATIENCE)
    memcpy(probe.search.columns, walk.columns, LARGEST)
    probe.gathered, probe.patience, probe.retry_at = 0, patience, probe.search.steps + patience


cdef inline Finding probe_below(
    Probe* probe, const DepthFirst* walk, int most, uint64_t steps
) noexcept nogil:
    """Gather about so many boards at most. If the steps run out, the next call goes on."""
    cdef Completion* search = &probe.search
    cdef uint64_t last_step = search.steps + steps
    cdef Verdict verdict
    if not probe.running:
        # If the last partial board of this depth had very many, this one is likely to.
        if probe.listed - probe.listed_before[walk.placed] > MOST_GATHERED:
            most = min(most, 1)
        probe.listed_before[walk.placed] = probe.listed
        probe.most, probe.first_step = most, search.steps
        start_try(probe, walk, FIRST_PATIENCE)
    probe.running = False
    while search.steps < last_step:
        verdict = pursue(search, min(last_step, probe.retry_at) - search.steps)
        if verdict == IMPOSSIBLE:
            qsort(probe.boards, probe.gathered, LARGEST, compare_boards)
            return ALL_GATHERED
        if verdict == COMPLETED:
            if has_enough(probe):
                probe.gathered = 0
                return TOO_MANY
            memcpy(probe.boards[probe.gathered], search.columns, LARGEST)
            probe.gathered, probe.retry_at = probe.gathered + 1, search.steps + probe.patience
        elif search.steps == probe.retry_at:
            start_try(probe, walk, 4 * probe.patience)
    probe.running = True
    return UNFINISHED


cdef inline bint has_enough(const Probe* probe) noexcept nogil:
    """To give up means a probe for each next queen, which costs more than a few dear boards."""
    cdef uint64_t steps = probe.search.steps - probe.first_step
    return probe.gathered >= probe.most and (
        probe.most == 0
        or probe.gathered >= DEAR_GATHERED
        or steps <= <uint64_t>CHEAP_STEPS * probe.gathered
    )


cdef inline int compare_boards(const void* first, const void* second) noexcept nogil:
    return memcmp(first, second, LARGEST)
