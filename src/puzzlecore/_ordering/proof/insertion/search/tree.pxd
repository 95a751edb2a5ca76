"""Open and close the nodes of the tree of insertions, and keep their live chains charged.

Each live chain waits in the queue of its next item to be inserted. So opening a node touches only
one queue, and moving the item on to the next gap only the chains whose range begins or ends there.
"""

from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memchr, memcpy, memset

from puzzlecore._simd.cache cimport prefetch
from puzzlecore._ordering.proof.insertion.search.bound cimport (
    Bound, guess_order, pass_inward, pass_outward, start_node, sum_cells,
)
from puzzlecore._ordering.proof.insertion.search.charges cimport (
    NO_FAULT, Charges, LiveChain, charge, fault_of, find, is_counted, placed_after, placed_before,
    recharge, settle,
)
from puzzlecore._ordering.proof.insertion.search.layout cimport END, IDS, MAX_GAPS, START
from puzzlecore._ordering.proof.insertion.search.score cimport Score


cdef enum:
    NO_GAP = 255
    BATCH = 256  # Chains are first picked, without a branch, and then worked on, so many at a time.
    LOOK_AHEAD = 8  # How many chains early a sequence is fetched.
    EFFORT_OF_A_CHAIN = 8  # In cells.
    RUN = 8  # A round takes its part of the chains in runs of this many, to use whole cache lines.

    # More work on a node prunes a few more nodes, and slows the others.
    ROUND_TRIPS = 2  # Of messages, after the first pass.
    MOST_ROUNDS = 6  # Of recharging.
    FEWEST_ROUNDS = 2  # After these a node is opened unless, at the pace so far,
    PATIENCE = 8  # so many more would prune it.

cdef struct Range:  # The gaps of its due item in which a chain stays live.
    uint8_t first
    uint8_t count

cdef struct Level:  # An open node.
    int gap  # Where its item stands now.
    uint8_t order[MAX_GAPS + 1]  # As in `Bound`.
    uint8_t is_twin[MAX_GAPS]  # By gap: whether its best score must be that of the gap before.
    Score child_bounds[MAX_GAPS]

cdef struct Tree:
    int size
    Charges charges
    Bound bound
    const int64_t* queue_starts  # By item, into the next three arrays.
    LiveChain* chains
    LiveChain* successors  # An open node's queue, as it is once the node's item is placed.
    Range* ranges
    int64_t queue_ends[IDS]
    Level* levels
    int open_levels
    int parts  # A round looks at one of so many parts of the chains,
    int part  # and the next round at another.
    uint8_t precedes[IDS * IDS]  # The last guess.


cdef inline bint is_within(Range gaps, int gap) noexcept nogil:
    return <uint8_t>(gap - gaps.first) < gaps.count


cdef inline void charge_queue(Tree* tree, int item, int sign) noexcept nogil:
    cdef Charges charges = tree.charges
    cdef const LiveChain* chains = tree.chains
    cdef int64_t index
    for index in range(tree.queue_starts[item], tree.queue_ends[item]):
        charge(&charges, chains + index, sign * chains[index].weight)


cdef inline void move_item(Tree* tree, int depth, int gap) noexcept nogil:
    """Charge the successors that are live with the node's item in this gap, and no others."""
    cdef int item = tree.size - 1 - depth, old_gap = tree.levels[depth].gap, count, index
    cdef int64_t start = tree.queue_starts[item], end = tree.queue_ends[item]
    cdef Charges charges = tree.charges
    cdef uint8_t picked[BATCH]
    cdef signed char signs[BATCH]
    cdef const Range* ranges
    cdef const LiveChain* chain
    cdef int length
    tree.levels[depth].gap = gap
    tree.bound.effort += end - start
    while start < end:
        count, ranges, length = 0, tree.ranges + start, min(BATCH, end - start)
        for index in range(length):
            signs[index] = is_within(ranges[index], gap) - is_within(ranges[index], old_gap)
        for index in range(length):
            picked[count] = index
            count += signs[index] != 0
        for index in range(count):
            chain = tree.successors + start + picked[index]
            charge(&charges, chain, signs[picked[index]] * chain.weight)
        start += BATCH


cdef inline int pick_successors(
    const Tree* tree, int64_t start, int64_t end, int gap, uint8_t* picked
) noexcept nogil:
    """List those of one batch that are live at this gap, and have an item left. Says how many."""
    cdef const Range* ranges = tree.ranges + start
    cdef const LiveChain* successors = tree.successors + start
    cdef int count = 0, index
    for index in range(end - start):
        picked[count] = index
        count += is_within(ranges[index], gap) & (successors[index].unplaced > 0)
    return count


cdef inline void enqueue_successors(Tree* tree, int depth) noexcept nogil:
    cdef int item = tree.size - 1 - depth, gap = tree.levels[depth].gap, index
    cdef int64_t start = tree.queue_starts[item], end = tree.queue_ends[item]
    cdef uint8_t picked[BATCH]
    cdef LiveChain chain
    while start < end:
        for index in range(pick_successors(tree, start, min(start + BATCH, end), gap, picked)):
            chain = tree.successors[start + picked[index]]
            tree.chains[tree.queue_ends[chain.due]] = chain
            tree.queue_ends[chain.due] += 1
        start += BATCH


cdef inline void dequeue_successors(Tree* tree, int depth) noexcept nogil:
    """Take them back, last first, with the charges that they have by now."""
    cdef int item = tree.size - 1 - depth, gap = tree.levels[depth].gap, index
    cdef int64_t start, end = tree.queue_ends[item]
    cdef uint8_t picked[BATCH]
    cdef LiveChain* chain
    while end > tree.queue_starts[item]:
        start = max(end - BATCH, tree.queue_starts[item])
        for index in range(pick_successors(tree, start, end, gap, picked) - 1, -1, -1):
            chain = tree.successors + start + picked[index]
            tree.queue_ends[chain.due] -= 1
            chain[0] = tree.chains[tree.queue_ends[chain.due]]
        end = start


cdef inline int recharge_batch(
    Tree* tree, LiveChain** chains, int count, int next_item
) noexcept nogil:
    cdef Charges charges = tree.charges
    cdef int faults[BATCH]
    cdef int index, lost = 0
    for index in range(count):
        prefetch(charges.sequences + chains[index].sequence)
    for index in range(count):
        chains[lost] = chains[index]
        faults[lost] = fault_of(charges.sequences + chains[index].sequence, tree.precedes)
        lost += faults[lost] != NO_FAULT
    for index in range(lost):
        recharge(&charges, chains[index], faults[index], next_item)
    return lost


cdef inline int64_t recharge_chains(Tree* tree, int unplaced) noexcept nogil:
    """Move some of the chains that the bound counts though its guess loses them. Says how many."""
    cdef const uint8_t* precedes = tree.precedes
    cdef LiveChain* picked[BATCH]
    cdef LiveChain* chains = tree.chains
    cdef LiveChain* chain
    cdef int64_t at, end, moved = 0
    cdef int item, count, index, stride = tree.parts * RUN
    guess_order(&tree.bound, tree.precedes)
    tree.part = (tree.part + 1) % tree.parts
    for item in range(2, unplaced):
        at = tree.queue_starts[item] + (tree.part + item) % tree.parts * RUN
        end = tree.queue_ends[item]
        tree.bound.effort += end - tree.queue_starts[item]
        while at < end:
            count = 0
            while at < end and count <= BATCH - RUN:
                prefetch(chains + min(at + LOOK_AHEAD * stride, end))
                for index in range(min(RUN, end - at)):
                    chain = picked[count] = chains + at + index
                    count += (chain.unplaced > 2) & is_counted(chain, precedes)
                at += stride
            moved += recharge_batch(tree, picked, count, unplaced - 1)
    return moved


cdef inline Score bound_children(Tree* tree, Level* level, Score need) noexcept nogil:
    """Lower the children's bounds with the charges as they are, and return the greatest."""
    cdef Bound* bound = &tree.bound
    cdef Score total, greatest
    cdef int trips = ROUND_TRIPS, gap
    sum_cells(bound, &tree.charges)
    while True:
        total, greatest = pass_inward(bound), 0
        for gap in range(bound.gaps):
            level.child_bounds[gap] = min(level.child_bounds[gap], total + bound.next_row[gap])
            greatest = max(greatest, level.child_bounds[gap])
        if greatest < need or trips == 0:
            return greatest
        total, trips = pass_outward(bound), trips - 1
        if total < need:
            return total


cdef inline void start_level(Tree* tree, int depth, Score ceiling) noexcept nogil:
    cdef Level* level = tree.levels + depth
    cdef const Level* parent
    cdef int gap
    if depth == 0:
        level.order[0], level.order[1] = START, END
    else:
        parent = level - 1
        memcpy(level.order, parent.order, parent.gap + 1)
        level.order[parent.gap + 1] = tree.size - depth
        memcpy(level.order + parent.gap + 2, parent.order + parent.gap + 1, depth - parent.gap)
    for gap in range(depth + 1):
        level.child_bounds[gap] = ceiling
    start_node(&tree.bound, &tree.charges, level.order, depth + 1, tree.size - depth)


cdef inline Score bound_node(Tree* tree, int depth, Score ceiling, Score need) noexcept nogil:
    """A bound, at most `ceiling`, on the child that the deepest open node stands at, or the root.

    Unless it is below `need`, the child's chains are left in their queues, ready for `open_node`.
    """
    cdef int64_t bound, first_bound = 0, rounds = 0
    start_level(tree, depth, ceiling)
    while True:
        bound = bound_children(tree, tree.levels + depth, need)
        if bound < need:
            if rounds > 0 and depth > 0:
                dequeue_successors(tree, depth - 1)
            return bound
        if rounds == 0:
            first_bound = bound
            if depth > 0:
                enqueue_successors(tree, depth - 1)
        if rounds >= FEWEST_ROUNDS and (first_bound - bound) * PATIENCE < (bound - need) * rounds:
            return bound
        if rounds == MOST_ROUNDS or recharge_chains(tree, tree.size - depth) == 0:
            return bound
        rounds += 1


cdef inline void mark_neighbours(Tree* tree, int unplaced, uint8_t* is_neighbour) noexcept nogil:
    """Mark the placed items that some live chain has next to an unplaced one."""
    cdef int item
    cdef int64_t index
    cdef const uint8_t* at
    memset(is_neighbour, False, IDS)
    for item in range(unplaced - 1, -1, -1):
        tree.bound.effort += tree.queue_ends[item] - tree.queue_starts[item]
        for index in range(tree.queue_starts[item], tree.queue_ends[item]):
            at = tree.charges.sequences + tree.chains[index].sequence + 1
            while at[0] != END:
                is_neighbour[at[0]] |= min((at - 1)[0], at[1]) < unplaced
                at += 1
        if memchr(is_neighbour + unplaced, False, tree.size - unplaced) == NULL:
            return


cdef inline void make_successors(Tree* tree, int depth, uint8_t* is_neighbour) noexcept nogil:
    """For the chains of the next item. Also marks the neighbours that it has in them."""
    cdef int item = tree.size - 1 - depth, place, before, after
    cdef int64_t start = tree.queue_starts[item], end = tree.queue_ends[item], index
    cdef const uint8_t* sequences = tree.charges.sequences
    cdef const LiveChain* chains = tree.chains
    cdef LiveChain* successors = tree.successors
    cdef Range* ranges = tree.ranges
    cdef const uint8_t* at
    cdef uint8_t place_of[IDS]
    cdef LiveChain* chain
    for place in range(depth + 2):
        place_of[tree.levels[depth].order[place]] = place
    for index in range(start, end):
        prefetch(sequences + chains[min(index + LOOK_AHEAD, end - 1)].sequence)
        at = find(sequences + chains[index].sequence, item)
        before, after = placed_before(at, item), placed_after(at, item)
        ranges[index] = Range(place_of[before], place_of[after] - place_of[before])
        is_neighbour[before] = is_neighbour[after] = True
        chain = successors + index
        chain[0] = chains[index]
        chain.unplaced -= 1
        settle(chain, sequences + chain.sequence, item - 1)
    tree.bound.effort += (end - start) * EFFORT_OF_A_CHAIN


cdef inline void open_node(Tree* tree, int depth) noexcept nogil:
    """Take out the charges of the next item's chains, and make ready to place it."""
    cdef Level* level = tree.levels + depth
    cdef int item = tree.size - 1 - depth, gap
    cdef bint has_chains = tree.queue_ends[item] > tree.queue_starts[item]
    cdef uint8_t is_neighbour[IDS]
    memset(is_neighbour, False, IDS)
    charge_queue(tree, item, -1)
    make_successors(tree, depth, is_neighbour)
    # Gaps are twins if the next item, or the one between them, no longer matters. In a long
    # list, the next item's own chains already have every placed item as a neighbour.
    if has_chains and memchr(is_neighbour + item + 1, False, depth) != NULL:
        mark_neighbours(tree, item + 1, is_neighbour)
    for gap in range(depth + 1):
        level.is_twin[gap] = gap > 0 and not is_neighbour[level.order[gap]]
    level.gap = NO_GAP
    tree.open_levels = depth + 1


cdef inline void close_node(Tree* tree) noexcept nogil:
    """Undo `open_node` and `bound_node` for the deepest open node."""
    cdef int depth = tree.open_levels - 1
    move_item(tree, depth, NO_GAP)
    charge_queue(tree, tree.size - 1 - depth, 1)
    if depth > 0:
        dequeue_successors(tree, depth - 1)
    tree.open_levels = depth
