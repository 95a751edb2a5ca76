# Walk the tree of insertions in the order of its paths. search32.pyx and search64.pyx build this.

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.string cimport memcmp, memset

from puzzlecore._simd.cache cimport CACHE_LINE, line_aligned
from puzzlecore._simd.stop cimport stop_requested
from puzzlecore._ordering.proof.insertion.search.charges cimport (
    LiveChain, charge, find, rare_item, settle,
)
from puzzlecore._ordering.proof.insertion.search.layout cimport END, IDS, MAX_GAPS
from puzzlecore._ordering.proof.insertion.search.score cimport LANES, Score
from puzzlecore._ordering.proof.insertion.search.tree cimport (
    Level, Range, Tree, bound_node, close_node, move_item, open_node,
)

import numpy as np


cpdef enum:
    EXHAUSTED = -1
    PAUSED = -2

cdef enum:
    RECHARGED_PARTS = 4  # Recharging all chains at once would only swing the bound another way.

cdef struct Query:  # The arguments of `TreeSearch.advance`, with `need` scaled.
    int fixed
    Score need
    const uint8_t* last_tie
    int64_t effort
    const char* stop


cdef void close_down_to(Tree* tree, int open_levels) noexcept nogil:
    while tree.open_levels > open_levels:
        close_node(tree)


cdef Score try_to_open(Tree* tree, Score ceiling, Score need) noexcept nogil:
    """Bound the next node down, and open it unless the bound, which is returned, falls short."""
    cdef Score bound = bound_node(tree, tree.open_levels, ceiling, need)
    if bound >= need:
        open_node(tree, tree.open_levels)
    return bound


cdef bint enter_child(Tree* tree, int depth, int gap, Score need) noexcept nogil:
    """Open a child of an open node, unless it is open already or its bound falls short."""
    cdef Level* level = tree.levels + depth
    if level.gap == gap and tree.open_levels > depth + 1:
        return True
    close_down_to(tree, depth + 1)
    move_item(tree, depth, gap)
    level.child_bounds[gap] = try_to_open(tree, level.child_bounds[gap], need)
    return level.child_bounds[gap] >= need


cdef inline bint is_worth_entering(
    const Level* level, const uint8_t* path, int depth, Query query
) noexcept nogil:
    cdef int gap = path[depth]
    if gap > depth or level.child_bounds[gap] < query.need:
        return False
    if not level.is_twin[gap]:
        return True
    if query.last_tie == NULL:
        return False
    # When ties are listed, a twin is passed over only if this unit has seen the one before fail.
    if depth < query.fixed:
        return True
    return memcmp(path, query.last_tie, depth) == 0 and query.last_tie[depth] >= gap - 1


cdef int64_t walk(Tree* tree, uint8_t* path, Query query) noexcept nogil:
    """Returns a scaled score, EXHAUSTED or PAUSED."""
    cdef int size = tree.size, depth = 0, gap
    cdef Level* level
    tree.bound.effort = 0
    while not stop_requested(query.stop):
        level, gap = tree.levels + depth, path[depth]
        if is_worth_entering(level, path, depth, query):
            if depth == size - 1:
                return level.child_bounds[gap]  # With one item left it is exact.
            if enter_child(tree, depth, gap, query.need):
                depth += 1
                continue
        while depth >= query.fixed and path[depth] >= depth:
            depth -= 1
        if depth < query.fixed:
            return EXHAUSTED
        path[depth] += 1
        memset(path + depth + 1, 0, size - 1 - depth)
        if tree.bound.effort > query.effort:
            break
    return PAUSED


@cython.final
cdef class TreeSearch:
    """One thread's place in the tree. It keeps its open nodes from one call to the next."""

    cdef readonly int64_t first_bound  # On every order. It is quick, and not tight.
    cdef Tree tree
    cdef Score scale, total
    cdef int64_t bonus  # The tree's scores have it, and the caller's do not.
    cdef list memory  # What `tree` points into.

    def __cinit__(self, plan, int parts=RECHARGED_PARTS):
        cdef const uint8_t[::1] sequences = plan.sequences
        cdef const int32_t[:, ::1] stretches = plan.stretches
        cdef const int32_t[:, ::1] pair_offsets = plan.pair_offsets
        cdef const int32_t[::1] hub_blocks = plan.hub_blocks
        cdef const int32_t[::1] block_spokes = plan.block_spokes
        cdef const int64_t[::1] queue_starts = plan.queue_starts
        if not 0 < plan.size <= MAX_GAPS or parts < 1:
            raise ValueError(f"a search takes 1 to {MAX_GAPS} items, in 1 or more parts")
        self.memory = [sequences, stretches, pair_offsets, hub_blocks, block_spokes, queue_starts]
        self.scale, self.tree.size, self.tree.queue_starts = plan.scale, plan.size, &queue_starts[0]
        self.bonus, self.tree.parts = plan.bonus, parts
        self.tree.charges.sequences = &sequences[0]
        self.tree.charges.stretches = &stretches[0, 0]
        self.tree.charges.pair_offsets = &pair_offsets[0, 0]
        self.tree.bound.row_length = plan.row_length
        self.tree.bound.hub_blocks = &hub_blocks[0]
        self.tree.bound.block_spokes = &block_spokes[0] if len(block_spokes) else NULL
        self.allocate(plan)
        self.enqueue(plan.offsets, plan.weights)
        # No order has what is asked for here, so this takes one pass and opens nothing.
        self.first_bound = self.unscaled(try_to_open(&self.tree, self.total, self.total + 1))

    cdef void* zeros(self, size_t count, size_t item_size) except NULL:
        cdef uint8_t[::1] block = np.zeros(count * item_size + CACHE_LINE, np.uint8)
        self.memory.append(block)
        return line_aligned(&block[0])

    cdef Score* scores(self, size_t count) except NULL:
        return <Score*>self.zeros(count, sizeof(Score))

    cdef int allocate(self, plan) except -1:
        cdef Tree* tree = &self.tree
        cdef size_t size = tree.size, places = tree.queue_starts[size], gaps, lanes
        cdef size_t message_cells = 0, table_cells = 0
        for gaps in range(1, size + 1):
            lanes = tree.bound.hub_blocks[size + 1 - gaps] * LANES
            message_cells = max(message_cells, lanes * gaps)
            table_cells = max(table_cells, lanes * gaps * gaps)
        tree.chains = <LiveChain*>self.zeros(places, sizeof(LiveChain))
        tree.successors = <LiveChain*>self.zeros(places, sizeof(LiveChain))
        tree.ranges = <Range*>self.zeros(places, sizeof(Range))
        tree.levels = <Level*>self.zeros(size, sizeof(Level))
        lanes = tree.bound.hub_blocks[size] * LANES
        tree.charges.cells = self.scores(plan.cell_count)
        tree.charges.pair_weights = self.scores(lanes + plan.row_length)
        tree.bound.is_used = <uint8_t*>self.zeros(tree.bound.hub_blocks[size], 1)
        tree.bound.masks = self.scores(lanes)
        tree.bound.tables = self.scores(table_cells)
        tree.bound.hub_margins = self.scores(message_cells)
        tree.bound.inward = self.scores(message_cells)
        tree.bound.outward = self.scores(message_cells)
        tree.bound.own_rows = self.scores(size * plan.row_length)
        tree.bound.rows = self.scores(size * plan.row_length)
        tree.bound.heard = self.scores(size * plan.row_length)
        tree.bound.shares = self.scores(size * plan.row_length)
        tree.bound.stretches = <int32_t*>self.zeros((size + 1) ** 2, sizeof(int32_t))
        return 0

    cdef int enqueue(self, const uint32_t[::1] offsets, const Score[::1] weights) except -1:
        """Start with all chains live, each charged to the two items that are inserted last."""
        cdef Tree* tree = &self.tree
        cdef Py_ssize_t index
        cdef const uint8_t* sequence
        cdef LiveChain chain
        for index in range(tree.size):
            tree.queue_ends[index] = tree.queue_starts[index]
        memset(tree.precedes, True, IDS * IDS)
        with nogil:
            for index in range(offsets.shape[0]):
                chain.weight, chain.sequence = weights[index], offsets[index]
                sequence = tree.charges.sequences + chain.sequence
                chain.unplaced = find(sequence, END) - sequence - 1
                chain.hub, chain.spoke = rare_item(sequence, 2), rare_item(sequence, 1)
                settle(&chain, sequence, tree.size - 1)
                charge(&tree.charges, &chain, chain.weight)
                tree.chains[tree.queue_ends[chain.due]] = chain
                tree.queue_ends[chain.due] += 1
                self.total += chain.weight
        return 0

    cdef int64_t unscaled(self, int64_t score) noexcept:
        return score // self.scale - self.bonus

    cdef void open_root(self) noexcept nogil:
        if self.tree.open_levels == 0:
            try_to_open(&self.tree, self.total, 0)

    def child_bounds(self, bytes path):
        """The bound of each child of the node that these gaps lead to."""
        cdef int depth, gap
        for depth, gap in enumerate(path):
            if gap > depth or depth + 1 >= self.tree.size:
                raise ValueError("no node has this path")
        self.open_root()
        for depth, gap in enumerate(path):
            enter_child(&self.tree, depth, gap, 0)
        cdef Level* level = self.tree.levels + len(path)
        return [self.unscaled(level.child_bounds[gap]) for gap in range(len(path) + 1)]

    def advance(
        self,
        uint8_t[::1] path not None,
        int fixed,
        need,
        bytes last_tie,
        int64_t effort,
        bytearray stop not None,
    ):
        """Move the path on to the first order from there that scores `need`, and return its score.

        The first `fixed` gaps stay. If they lead to no such order, this returns EXHAUSTED. After
        about as much work as reading `effort` cells it returns PAUSED, with the path where it is.

        With None for `last_tie`, it may pass over an order if an earlier one scores as much.
        Otherwise that is the last path found with these fixed gaps, or all zeros.
        """
        cdef int size = self.tree.size
        cdef Score scaled_need = (max(need, 0) + self.bonus) * self.scale
        cdef Query query = Query(fixed, scaled_need, NULL, effort, stop)
        cdef int64_t result
        if path.shape[0] != size or fixed < 0 or (last_tie is not None and len(last_tie) != size):
            raise ValueError("a path has one gap for each item")
        if last_tie is not None:
            query.last_tie = last_tie
        with nogil:
            self.open_root()
            result = walk(&self.tree, &path[0], query)
        return result if result < 0 else self.unscaled(result)
