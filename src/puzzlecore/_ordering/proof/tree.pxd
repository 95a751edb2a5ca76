"""Open and close the nodes of the tree of insertions, and keep their live words charged.

Each live word waits in the queue of its next letter to be inserted. So opening a node touches only
one queue, and moving the letter on to the next gap only the words whose range begins or ends there.
"""

from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memchr, memcpy, memset

from puzzlecore._simd.cache cimport prefetch
from puzzlecore._ordering.proof.bound cimport (
    Bound, guess_order, pass_inward, pass_outward, start_node, sum_cells,
)
from puzzlecore._ordering.proof.charges cimport (
    NO_FAULT, Charges, Word, charge, fault_of, find, is_counted, placed_after, placed_before,
    recharge, settle,
)
from puzzlecore._ordering.proof.layout cimport END, IDS, MAX_GAPS, START
from puzzlecore._ordering.proof.score cimport Score


cdef enum:
    NO_GAP = 255
    BATCH = 256  # Words are first picked, without a branch, and then worked on, so many at a time.
    LOOK_AHEAD = 8  # How many words early a spelling is fetched.
    EFFORT_OF_A_WORD = 8  # In cells.
    RUN = 8  # A round takes its part of the words in runs of this many, to use whole cache lines.

    # More work on a node prunes a few more nodes, and slows the others.
    ROUND_TRIPS = 2  # Of messages, after the first pass.
    MOST_ROUNDS = 6  # Of recharging.
    FEWEST_ROUNDS = 2  # After these a node is opened unless, at the pace so far,
    PATIENCE = 8  # so many more would prune it.

cdef struct Range:  # The gaps of its due letter in which a word stays live.
    uint8_t first
    uint8_t count

cdef struct Level:  # An open node.
    int gap  # Where its letter stands now.
    uint8_t order[MAX_GAPS + 1]  # As in `Bound`.
    uint8_t is_twin[MAX_GAPS]  # By gap: whether its best score must be that of the gap before.
    Score child_bounds[MAX_GAPS]

cdef struct Tree:
    int size
    Charges charges
    Bound bound
    const int64_t* queue_starts  # By letter, into the next three arrays.
    Word* words
    Word* successors  # The words of an open node's queue, as they are once its letter is placed.
    Range* ranges
    int64_t queue_ends[IDS]
    Level* levels
    int open_levels
    int parts  # A round looks at one of so many parts of the words,
    int part  # and the next round at another.
    uint8_t precedes[IDS * IDS]  # The last guess.


cdef inline bint is_within(Range gaps, int gap) noexcept nogil:
    return <uint8_t>(gap - gaps.first) < gaps.count


cdef inline void charge_queue(Tree* tree, int letter, int sign) noexcept nogil:
    cdef Charges charges = tree.charges
    cdef const Word* words = tree.words
    cdef int64_t index
    for index in range(tree.queue_starts[letter], tree.queue_ends[letter]):
        charge(&charges, words + index, sign * words[index].weight)


cdef inline void move_letter(Tree* tree, int depth, int gap) noexcept nogil:
    """Charge the successors that are live with the node's letter in this gap, and no others."""
    cdef int letter = tree.size - 1 - depth, old_gap = tree.levels[depth].gap, count, index
    cdef int64_t start = tree.queue_starts[letter], end = tree.queue_ends[letter]
    cdef Charges charges = tree.charges
    cdef uint8_t picked[BATCH]
    cdef signed char signs[BATCH]
    cdef const Range* ranges
    cdef const Word* word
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
            word = tree.successors + start + picked[index]
            charge(&charges, word, signs[picked[index]] * word.weight)
        start += BATCH


cdef inline int pick_successors(
    const Tree* tree, int64_t start, int64_t end, int gap, uint8_t* picked
) noexcept nogil:
    """List those of one batch that are live at this gap, and have a letter left. Says how many."""
    cdef const Range* ranges = tree.ranges + start
    cdef const Word* successors = tree.successors + start
    cdef int count = 0, index
    for index in range(end - start):
        picked[count] = index
        count += is_within(ranges[index], gap) & (successors[index].unplaced > 0)
    return count


cdef inline void enqueue_successors(Tree* tree, int depth) noexcept nogil:
    cdef int letter = tree.size - 1 - depth, gap = tree.levels[depth].gap, index
    cdef int64_t start = tree.queue_starts[letter], end = tree.queue_ends[letter]
    cdef uint8_t picked[BATCH]
    cdef Word word
    while start < end:
        for index in range(pick_successors(tree, start, min(start + BATCH, end), gap, picked)):
            word = tree.successors[start + picked[index]]
            tree.words[tree.queue_ends[word.due]] = word
            tree.queue_ends[word.due] += 1
        start += BATCH


cdef inline void dequeue_successors(Tree* tree, int depth) noexcept nogil:
    """Take them back, last first, with the charges that they have by now."""
    cdef int letter = tree.size - 1 - depth, gap = tree.levels[depth].gap, index
    cdef int64_t start, end = tree.queue_ends[letter]
    cdef uint8_t picked[BATCH]
    cdef Word* word
    while end > tree.queue_starts[letter]:
        start = max(end - BATCH, tree.queue_starts[letter])
        for index in range(pick_successors(tree, start, end, gap, picked) - 1, -1, -1):
            word = tree.successors + start + picked[index]
            tree.queue_ends[word.due] -= 1
            word[0] = tree.words[tree.queue_ends[word.due]]
        end = start


cdef inline int recharge_batch(Tree* tree, Word** words, int count, int next_letter) noexcept nogil:
    cdef Charges charges = tree.charges
    cdef int faults[BATCH]
    cdef int index, lost = 0
    for index in range(count):
        prefetch(charges.spellings + words[index].spelling)
    for index in range(count):
        words[lost] = words[index]
        faults[lost] = fault_of(charges.spellings + words[index].spelling, tree.precedes)
        lost += faults[lost] != NO_FAULT
    for index in range(lost):
        recharge(&charges, words[index], faults[index], next_letter)
    return lost


cdef inline int64_t recharge_words(Tree* tree, int unplaced) noexcept nogil:
    """Move some of the words that the bound counts though its guess loses them. Says how many."""
    cdef const uint8_t* precedes = tree.precedes
    cdef Word* picked[BATCH]
    cdef Word* words = tree.words
    cdef Word* word
    cdef int64_t at, end, moved = 0
    cdef int letter, count, index, stride = tree.parts * RUN
    guess_order(&tree.bound, tree.precedes)
    tree.part = (tree.part + 1) % tree.parts
    for letter in range(2, unplaced):
        at = tree.queue_starts[letter] + (tree.part + letter) % tree.parts * RUN
        end = tree.queue_ends[letter]
        tree.bound.effort += end - tree.queue_starts[letter]
        while at < end:
            count = 0
            while at < end and count <= BATCH - RUN:
                prefetch(words + min(at + LOOK_AHEAD * stride, end))
                for index in range(min(RUN, end - at)):
                    word = picked[count] = words + at + index
                    count += (word.unplaced > 2) & is_counted(word, precedes)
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

    Unless it is below `need`, the child's words are left in their queues, ready for `open_node`.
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
        if rounds == MOST_ROUNDS or recharge_words(tree, tree.size - depth) == 0:
            return bound
        rounds += 1


cdef inline void mark_neighbours(Tree* tree, int unplaced, uint8_t* is_neighbour) noexcept nogil:
    """Mark the placed letters that some live word has next to an unplaced one."""
    cdef int letter
    cdef int64_t index
    cdef const uint8_t* at
    memset(is_neighbour, False, IDS)
    for letter in range(unplaced - 1, -1, -1):
        tree.bound.effort += tree.queue_ends[letter] - tree.queue_starts[letter]
        for index in range(tree.queue_starts[letter], tree.queue_ends[letter]):
            at = tree.charges.spellings + tree.words[index].spelling + 1
            while at[0] != END:
                is_neighbour[at[0]] |= min((at - 1)[0], at[1]) < unplaced
                at += 1
        if memchr(is_neighbour + unplaced, False, tree.size - unplaced) == NULL:
            return


cdef inline void make_successors(Tree* tree, int depth, uint8_t* is_neighbour) noexcept nogil:
    """For the words of the next letter. Also marks the neighbours that it has in them."""
    cdef int letter = tree.size - 1 - depth, place, before, after
    cdef int64_t start = tree.queue_starts[letter], end = tree.queue_ends[letter], index
    cdef const uint8_t* spellings = tree.charges.spellings
    cdef const Word* words = tree.words
    cdef Word* successors = tree.successors
    cdef Range* ranges = tree.ranges
    cdef const uint8_t* at
    cdef uint8_t place_of[IDS]
    cdef Word* word
    for place in range(depth + 2):
        place_of[tree.levels[depth].order[place]] = place
    for index in range(start, end):
        prefetch(spellings + words[min(index + LOOK_AHEAD, end - 1)].spelling)
        at = find(spellings + words[index].spelling, letter)
        before, after = placed_before(at, letter), placed_after(at, letter)
        ranges[index] = Range(place_of[before], place_of[after] - place_of[before])
        is_neighbour[before] = is_neighbour[after] = True
        word = successors + index
        word[0] = words[index]
        word.unplaced -= 1
        settle(word, spellings + word.spelling, letter - 1)
    tree.bound.effort += (end - start) * EFFORT_OF_A_WORD


cdef inline void open_node(Tree* tree, int depth) noexcept nogil:
    """Take out the charges of the next letter's words, and make ready to place it."""
    cdef Level* level = tree.levels + depth
    cdef int letter = tree.size - 1 - depth, gap
    cdef bint has_words = tree.queue_ends[letter] > tree.queue_starts[letter]
    cdef uint8_t is_neighbour[IDS]
    memset(is_neighbour, False, IDS)
    charge_queue(tree, letter, -1)
    make_successors(tree, depth, is_neighbour)
    # Gaps are twins if the next letter, or the one between them, no longer matters. In a long
    # list, the next letter's own words already have every placed letter as a neighbour.
    if has_words and memchr(is_neighbour + letter + 1, False, depth) != NULL:
        mark_neighbours(tree, letter + 1, is_neighbour)
    for gap in range(depth + 1):
        level.is_twin[gap] = gap > 0 and not is_neighbour[level.order[gap]]
    level.gap = NO_GAP
    tree.open_levels = depth + 1


cdef inline void close_node(Tree* tree) noexcept nogil:
    """Undo `open_node` and `bound_node` for the deepest open node."""
    cdef int depth = tree.open_levels - 1
    move_letter(tree, depth, NO_GAP)
    charge_queue(tree, tree.size - 1 - depth, 1)
    if depth > 0:
        dequeue_successors(tree, depth - 1)
    tree.open_levels = depth
