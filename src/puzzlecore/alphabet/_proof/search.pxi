# Walk the tree of insertions, gap by gap, and keep the charges of the live words up to date.
#
# Inserting a letter touches only the words that have it. Moving it on to the next gap touches
# only those that have the letter it passes as a neighbour.

cimport cython
from libc.stdint cimport uint32_t
from libc.string cimport memchr, memcmp, memset

from puzzlecore._simd.cache cimport CACHE_LINE, line_aligned
from puzzlecore._simd.stop cimport stop_requested

import numpy as np

include "bound.pxi"

cpdef enum:
    EXHAUSTED = -1
    PAUSED = -2

cdef enum:
    NO_GAP = -1

cdef struct Corners:
    int32_t gains[2]
    int32_t losses[2]

cdef struct Group:
    int32_t start
    int32_t stop
    int32_t before
    int32_t after

cdef struct Span:  # The live steps of a group, which are kept in gaps from `low` up to `high`.
    int32_t start
    int32_t stop
    int32_t low
    int32_t high

cdef struct Level:  # An open node.
    int gap  # Where its letter stands now.
    Span* spans
    int span_count
    uint8_t slots[MAX_GAPS + 1]
    uint8_t is_twin[MAX_GAPS]  # By gap: whether its best score must be that of the gap before.
    Score child_bounds[MAX_GAPS]

cdef struct Errand:  # The arguments of `Search.advance`.
    int fixed
    Score need
    const uint8_t* last_tie
    int64_t effort
    const char* stop

cdef struct Tree:
    Tables tables
    Score scale
    const int32_t* next_steps
    const Corners* corners
    const Group* groups
    const int32_t* lane_groups
    Score* weights  # By step: of the live words that are at it, or have passed it.
    int32_t* live_steps  # Those of a group, from the group's start.
    uint32_t* visits  # By step: the last search for twins that reached it.
    uint32_t visit
    Span* spans
    Level* levels
    int open_levels


cdef inline void charge(Score* cells, Corners corners, Score weight) noexcept nogil:
    cells[corners.gains[0]] += weight
    cells[corners.gains[1]] += weight
    cells[corners.losses[0]] -= weight
    cells[corners.losses[1]] -= weight


cdef inline void charge_span(Tree* tree, Span span, int sign, bint onward) noexcept nogil:
    """Add or remove the words of a span: at their own steps, or at the next ones."""
    cdef Score* cells = tree.tables.cells
    cdef Score* weights = tree.weights
    cdef const Corners* corners = tree.corners
    cdef const int32_t* live_steps = tree.live_steps
    cdef const int32_t* next_steps = tree.next_steps
    cdef Py_ssize_t index, step
    cdef Score weight
    tree.tables.effort += span.stop - span.start
    for index in range(span.start, span.stop):
        step = live_steps[index]
        weight = sign * weights[step]
        if onward:
            step = next_steps[step]
            weights[step] += weight
        charge(cells, corners[step], weight)


cdef void move_letter(Tree* tree, Level* level, int gap) noexcept nogil:
    cdef Span span
    cdef bint was_kept, is_kept
    cdef int index
    for index in range(level.span_count):
        span = level.spans[index]
        was_kept, is_kept = span.low <= level.gap < span.high, span.low <= gap < span.high
        if is_kept and not was_kept:
            charge_span(tree, span, 1, True)
        elif was_kept and not is_kept:
            charge_span(tree, span, -1, True)
    level.gap = gap


cdef void gather_spans(Tree* tree, Level* level, int depth) noexcept nogil:
    """List the live steps of the node's next letter."""
    cdef int lane = tree.tables.size - 1 - depth, place, index
    cdef uint8_t place_of[MAX_GAPS + 1]
    cdef const Score* weights = tree.weights
    cdef int32_t* live_steps = tree.live_steps
    cdef int32_t step, stop
    cdef Group group
    for place in range(depth + 2):
        place_of[level.slots[place]] = <uint8_t>place
    level.spans, level.span_count = tree.spans + tree.lane_groups[lane], 0
    for index in range(tree.lane_groups[lane], tree.lane_groups[lane + 1]):
        group = tree.groups[index]
        if place_of[group.before] > place_of[group.after]:
            continue
        tree.tables.effort += group.stop - group.start
        stop = group.start
        for step in range(group.start, group.stop):
            live_steps[stop] = step
            stop += weights[step] != 0
        if stop > group.start:
            level.spans[level.span_count] = Span(
                group.start, stop, place_of[group.before], place_of[group.after]
            )
            level.span_count += 1


cdef void mark_neighbours(Tree* tree, int depth, uint8_t* is_neighbour) noexcept nogil:
    """Mark the placed letters that some live word has as the neighbour of an unplaced one."""
    cdef int unmarked = depth, index
    cdef int32_t step
    cdef Group group
    cdef bint is_live
    tree.visit += 1
    memset(is_neighbour, True, MAX_GAPS + 1)
    memset(is_neighbour + FIRST_SLOT, False, depth)
    for index in range(tree.lane_groups[tree.tables.size - depth] - 1, -1, -1):
        if unmarked == 0:
            break
        group, is_live = tree.groups[index], False
        tree.tables.effort += group.stop - group.start
        for step in range(group.start, group.stop):
            if tree.weights[step] != 0 or tree.visits[step] == tree.visit:
                tree.visits[tree.next_steps[step]] = tree.visit
                is_live = True
        if is_live:
            unmarked -= 2 - is_neighbour[group.before] - is_neighbour[group.after]
            is_neighbour[group.before] = is_neighbour[group.after] = True


cdef void find_twins(Tree* tree, Level* level, int depth) noexcept nogil:
    """Gaps are twins if the next letter, or the one between them, no longer matters."""
    cdef uint8_t is_neighbour[MAX_GAPS + 1]
    cdef uint8_t bounds_span[MAX_GAPS + 1]
    cdef int index, gap
    memset(level.is_twin, level.span_count == 0, depth + 1)
    level.is_twin[0] = False
    if level.span_count == 0:
        return
    # In a long list the next letter's own words have every letter as a neighbour.
    memset(bounds_span, False, depth + 2)
    for index in range(level.span_count):
        bounds_span[level.spans[index].low] = bounds_span[level.spans[index].high] = True
    if memchr(bounds_span + 1, False, depth) != NULL:
        mark_neighbours(tree, depth, is_neighbour)
        for gap in range(1, depth + 1):
            level.is_twin[gap] = not is_neighbour[level.slots[gap]]


cdef Score open_node(Tree* tree, Score need) noexcept nogil:
    """Bound the child that the deepest open node stands at, and open it unless it falls short."""
    cdef int depth = tree.open_levels, gap, index
    cdef Level* level = tree.levels + depth
    cdef Level* parent
    cdef Score bound
    if depth == 0:
        level.slots[0], level.slots[1] = START, END
    else:
        parent, gap = level - 1, (level - 1).gap
        memcpy(level.slots, parent.slots, gap + 1)
        level.slots[gap + 1] = <uint8_t>(FIRST_SLOT + depth - 1)
        memcpy(level.slots + gap + 2, parent.slots + gap + 1, depth - gap)
    tree.tables.gaps, tree.tables.slots = depth + 1, level.slots
    bound = bound_node(&tree.tables, need)
    if bound < need:
        return bound
    for gap in range(depth + 1):
        level.child_bounds[gap] = bound + tree.tables.next_row[gap]
    gather_spans(tree, level, depth)
    find_twins(tree, level, depth)
    for index in range(level.span_count):
        charge_span(tree, level.spans[index], -1, False)
    level.gap = NO_GAP
    tree.open_levels += 1
    return bound


cdef void close_down_to(Tree* tree, int open_levels) noexcept nogil:
    cdef Level* level
    cdef int index
    while tree.open_levels > open_levels:
        tree.open_levels -= 1
        level = tree.levels + tree.open_levels
        move_letter(tree, level, NO_GAP)
        for index in range(level.span_count):
            charge_span(tree, level.spans[index], 1, False)


cdef bint enter_child(Tree* tree, int depth, int gap, Score need) noexcept nogil:
    """Open a child of an open node, unless it is open already or its bound falls short."""
    cdef Level* level = tree.levels + depth
    if level.gap == gap and tree.open_levels > depth + 1:
        return True
    close_down_to(tree, depth + 1)
    move_letter(tree, level, gap)
    cdef Score bound = open_node(tree, need)
    level.child_bounds[gap] = min(level.child_bounds[gap], bound)
    return bound >= need


cdef inline bint is_worth_entering(
    const Level* level, const uint8_t* path, int depth, Errand errand
) noexcept nogil:
    cdef int gap = path[depth]
    if gap > depth or level.child_bounds[gap] < errand.need:
        return False
    if not level.is_twin[gap]:
        return True
    if errand.last_tie == NULL:
        return False
    # When ties are listed, a twin is passed over only if this unit has seen the one before fail.
    if depth < errand.fixed:
        return True
    return memcmp(path, errand.last_tie, depth) == 0 and errand.last_tie[depth] >= gap - 1


cdef int64_t walk(Tree* tree, uint8_t* path, Errand errand) noexcept nogil:
    cdef int size = tree.tables.size, depth = 0, gap
    cdef Level* level
    tree.tables.effort = 0
    while not stop_requested(errand.stop):
        level, gap = tree.levels + depth, path[depth]
        if is_worth_entering(level, path, depth, errand):
            if depth == size - 1:
                return level.child_bounds[gap] // tree.scale  # With one letter left it is exact.
            if enter_child(tree, depth, gap, errand.need):
                depth += 1
                continue
        while depth >= errand.fixed and path[depth] >= depth:
            depth -= 1
        if depth < errand.fixed:
            return EXHAUSTED
        path[depth] += 1
        memset(path + depth + 1, 0, size - 1 - depth)
        if tree.tables.effort > errand.effort:
            break
    return PAUSED


@cython.final
cdef class Search:
    """One thread's place in the tree. It keeps its open nodes from one call to the next."""

    cdef Tree tree
    cdef list memory  # The arrays that `tree` points into.

    def __cinit__(self, plan):
        if np.dtype(plan.score_type).itemsize != sizeof(Score) or not 0 < plan.size < MAX_GAPS:
            raise ValueError("the plan is not for this kernel")
        self.memory = []
        self.set_up_tables(plan)
        self.set_up_tree(plan)
        open_node(&self.tree, 0)

    cdef void* share(self, array) except NULL:
        # An empty array has no first item to point at.
        cdef const uint8_t[::1] raw = array.reshape(-1).view(np.uint8) if array.size else b"-"
        self.memory.append(raw)
        return <void*>&raw[0]

    cdef void* zeros(self, size_t count, size_t item_size) except NULL:
        return line_aligned(self.share(np.zeros(count * item_size + CACHE_LINE, np.uint8)))

    cdef int set_up_tables(self, plan) except -1:
        cdef Tables* tables = &self.tree.tables
        cdef size_t size = plan.size, row_cells = size * plan.row_length
        cdef size_t message_cells = len(plan.block_lanes) * size * LANES
        tables.size, tables.row_length = plan.size, plan.row_length
        tables.first_row_cell = plan.first_row_cell
        tables.block_lanes = <int32_t*>self.share(plan.block_lanes)
        tables.block_masks = <Score*>self.share(plan.block_masks)
        tables.hub_blocks = <int32_t*>self.share(plan.hub_blocks)
        tables.earlier_partners = <int32_t*>self.share(plan.earlier_partners)
        tables.later_partners = <int32_t*>self.share(plan.later_partners)
        tables.stretches = <int32_t*>self.share(plan.stretches)
        tables.cells = <Score*>self.zeros(plan.cells, sizeof(Score))
        tables.inward_walk = <int32_t*>self.zeros(size * (size + 1), sizeof(int32_t))
        tables.outward_walk = <int32_t*>self.zeros(size * (size + 1), sizeof(int32_t))
        tables.own_rows = <Score*>self.zeros(row_cells, sizeof(Score))
        tables.rows = <Score*>self.zeros(row_cells, sizeof(Score))
        tables.heard = <Score*>self.zeros(row_cells, sizeof(Score))
        tables.shares = <Score*>self.zeros(row_cells, sizeof(Score))
        tables.inward = <Score*>self.zeros(message_cells, sizeof(Score))
        tables.outward = <Score*>self.zeros(message_cells, sizeof(Score))
        return 0

    cdef int set_up_tree(self, plan) except -1:
        cdef Tree* tree = &self.tree
        cdef Py_ssize_t steps = len(plan.next_steps), step
        tree.scale = plan.scale
        tree.next_steps = <int32_t*>self.share(plan.next_steps)
        tree.corners = <Corners*>self.share(plan.corners)
        tree.groups = <Group*>self.share(plan.groups)
        tree.lane_groups = <int32_t*>self.share(plan.lane_groups)
        tree.weights = <Score*>self.share(plan.first_weights.copy())
        tree.live_steps = <int32_t*>self.zeros(steps, sizeof(int32_t))
        tree.visits = <uint32_t*>self.zeros(steps, sizeof(uint32_t))
        tree.spans = <Span*>self.zeros(len(plan.groups), sizeof(Span))
        tree.levels = <Level*>self.zeros(plan.size, sizeof(Level))
        for step in range(steps):
            if tree.weights[step] != 0:
                charge(tree.tables.cells, tree.corners[step], tree.weights[step])
        return 0

    def child_bounds(self, bytes path):
        """The bound of each child of the node that these gaps lead to."""
        cdef int depth, gap
        for depth, gap in enumerate(path):
            if gap > depth or depth + 1 >= self.tree.tables.size:
                raise ValueError("no node has this path")
        close_down_to(&self.tree, 0)
        open_node(&self.tree, 0)
        for depth, gap in enumerate(path):
            enter_child(&self.tree, depth, gap, 0)
        cdef Level* level = self.tree.levels + len(path)
        return [level.child_bounds[gap] // self.tree.scale for gap in range(len(path) + 1)]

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
        reading about `effort` cells and steps it returns PAUSED, with the path where it left off.

        With None for `last_tie`, it may pass over an order if an earlier one scores as much.
        Otherwise that is the last path found with these fixed gaps, or all zeros.
        """
        cdef int size = self.tree.tables.size
        cdef Errand errand = Errand(fixed, need * self.tree.scale, NULL, effort, stop)
        cdef int64_t result
        if path.shape[0] != size or fixed < 0 or (last_tie is not None and len(last_tie) != size):
            raise ValueError("a path has one gap for each letter")
        if last_tie is not None:
            errand.last_tie = last_tie
        with nogil:
            result = walk(&self.tree, &path[0], errand)
        return result
