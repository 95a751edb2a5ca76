"""The live chains, and the cells that they are charged to.

A chain's range of gaps, or its rectangle for two items, is kept only as its corners: two cells
gain its weight and two lose it. A cell is named by two neighbours and not by gaps, so inserting a
item changes only the charges of the chains that have it.
"""

from libc.stdint cimport int32_t, uint8_t, uint32_t

from puzzlecore._simd.bits cimport lowest_bit
from puzzlecore._simd.vectors.windows cimport WINDOW, window_above, window_equal, window_last
from puzzlecore._ordering.proof.insertion.search.layout cimport END, IDS, NOWHERE, ROW
from puzzlecore._ordering.proof.insertion.search.score cimport Score


cdef enum:
    NO_FAULT = 0

cdef struct LiveChain:
    Score weight
    uint32_t sequence  # Where its START is.
    uint8_t due  # Its next item to be inserted, or NOWHERE.
    uint8_t unplaced  # How many of its items are.
    # The two charged items and their neighbours. If those are the same, the two items have
    # a triangle, which takes only the outer corner: the sides that face each other are NOWHERE.
    uint8_t hub  # NOWHERE if fewer than two items are unplaced.
    uint8_t hub_before
    uint8_t hub_after
    uint8_t spoke  # NOWHERE if none is.
    uint8_t spoke_before
    uint8_t spoke_after

cdef struct Charges:
    # From the plan
    const uint8_t* sequences
    const int32_t* stretches
    const int32_t* pair_offsets
    # Sums over the live chains
    Score* cells
    Score* pair_weights  # By pair offset.


cdef inline void charge(
    const Charges* charges, const LiveChain* chain, Score weight
) noexcept nogil:
    """Add a weight, which may be negative, to the chain's corners."""
    cdef Py_ssize_t offset = charges.pair_offsets[chain.hub * IDS + chain.spoke]
    cdef const int32_t* before = charges.stretches + chain.hub_before * IDS
    cdef const int32_t* after = charges.stretches + chain.hub_after * IDS
    cdef Score* cells = charges.cells + offset
    cdef Score* gains = cells + before[chain.spoke_after]
    cdef Score* also_gains = cells + after[chain.spoke_before]
    cdef Score* loses = cells + before[chain.spoke_before]
    cdef Score* also_loses = cells + after[chain.spoke_after]
    cdef Score* pair_weight = charges.pair_weights + offset
    pair_weight[0] += weight * (chain.hub != NOWHERE)
    gains[0] += weight
    also_gains[0] += weight
    loses[0] -= weight
    also_loses[0] -= weight


cdef inline int rare_item(const uint8_t* sequence, int rank) noexcept nogil:
    """The chain's item that is inserted last, for rank 1, or last but one, for 2, and so on."""
    return (sequence - rank)[0]


cdef inline const uint8_t* find(const uint8_t* at, int item) noexcept nogil:
    """Where an item is in the sequence that starts here."""
    while not window_equal(at, item):
        at += WINDOW
    return at + lowest_bit(window_equal(at, item))


cdef inline int placed_before(const uint8_t* at, int next_item) noexcept nogil:
    """The nearest placed item before this one, or START."""
    at -= WINDOW
    while not window_above(at, next_item):
        at -= WINDOW
    return at[window_last(window_above(at, next_item))]


cdef inline int placed_after(const uint8_t* at, int next_item) noexcept nogil:
    at += 1
    while not window_above(at, next_item):
        at += WINDOW
    return at[lowest_bit(window_above(at, next_item))]


cdef inline int choose(bint condition, int if_so, int if_not) noexcept nogil:
    """A choice without a branch, for conditions that cannot be predicted."""
    return if_not ^ ((if_so ^ if_not) & -condition)


cdef inline void assign(
    LiveChain* chain, const uint8_t* sequence, int one, int other, int next_item
) noexcept nogil:
    """Name two unplaced items of the chain as its charged ones."""
    cdef int hub = max(one, other), spoke = min(one, other)
    cdef const uint8_t* hub_at = find(sequence, hub)
    cdef const uint8_t* spoke_at = find(sequence, spoke)
    cdef int hub_before = placed_before(hub_at, next_item)
    cdef int hub_after = placed_after(hub_at, next_item)
    cdef int spoke_before = placed_before(spoke_at, next_item)
    cdef int spoke_after = placed_after(spoke_at, next_item)
    cdef bint hub_leads = (hub_before == spoke_before) & (hub_at < spoke_at)
    cdef bint spoke_leads = (hub_before == spoke_before) ^ hub_leads
    chain.hub, chain.spoke = hub, spoke
    chain.hub_before = choose(spoke_leads, NOWHERE, hub_before)
    chain.hub_after = choose(hub_leads, NOWHERE, hub_after)
    chain.spoke_before = choose(hub_leads, NOWHERE, spoke_before)
    chain.spoke_after = choose(spoke_leads, NOWHERE, spoke_after)


cdef inline void settle(LiveChain* chain, const uint8_t* sequence, int next_item) noexcept nogil:
    """Set a chain's charge once `unplaced` is right. A placed hub yields to the next one due."""
    cdef int spare
    cdef const uint8_t* at
    if chain.unplaced >= 2:
        chain.due = rare_item(sequence, chain.unplaced)
        spare = rare_item(sequence, chain.unplaced - (chain.due == chain.spoke))
        assign(
            chain, sequence, chain.spoke, choose(chain.hub > next_item, spare, chain.hub), next_item
        )
        return
    chain.hub, chain.hub_before, chain.hub_after = NOWHERE, ROW, NOWHERE
    if chain.unplaced == 1:
        chain.due = chain.spoke = rare_item(sequence, 1)
        at = find(sequence, chain.spoke)
        chain.spoke_before = placed_before(at, next_item)
        chain.spoke_after = placed_after(at, next_item)
    else:
        chain.due = chain.spoke = chain.spoke_before = NOWHERE
        chain.spoke_after = ROW


cdef inline bint is_counted(const LiveChain* chain, const uint8_t* precedes) noexcept nogil:
    """Whether the bound counts a chain with two charged items, if they stand as guessed."""
    cdef int hub = chain.hub, spoke = chain.spoke
    return (
        precedes[chain.hub_before * IDS + hub]
        & precedes[chain.spoke_before * IDS + spoke]
        & precedes[hub * IDS + choose(chain.hub_after == NOWHERE, spoke, chain.hub_after)]
        & precedes[spoke * IDS + choose(chain.spoke_after == NOWHERE, hub, chain.spoke_after)]
    )


cdef inline int fault_of(const uint8_t* sequence, const uint8_t* precedes) noexcept nogil:
    """Two items side by side that the guess has the wrong way round, or else NO_FAULT.

    Its high byte is the lower id, and its low byte the other. The greatest fault is returned, since
    items that are inserted soon have the least freedom to avoid it.
    """
    cdef int fault = NO_FAULT, first = sequence[1], second = sequence[2], pair
    sequence += 2
    while second != END:
        pair = min(first, second) << 8 | max(first, second)
        fault = max(fault, choose(precedes[first * IDS + second], NO_FAULT, pair))
        sequence += 1
        first, second = second, sequence[0]
    return fault


cdef inline void recharge(
    const Charges* charges, LiveChain* chain, int fault, int next_item
) noexcept nogil:
    """Charge a chain to the unplaced items of its fault, and if need be one of its old ones."""
    cdef int low = fault >> 8, high = fault & 255
    high = choose(high > next_item, choose(low == chain.hub, chain.spoke, chain.hub), high)
    charge(charges, chain, -chain.weight)
    assign(chain, charges.sequences + chain.sequence, low, high, next_item)
    charge(charges, chain, chain.weight)
