# Go over one colour's placements on a batch of boards, and add each one's weight to its squares.
#
# The search runs in vectors, in stages of four rows. A placement carries only the columns of its
# stage, and the number of the placement that it began the stage from, its anchor. At the end of a
# stage its weight goes to that anchor and to two histograms, so three sums serve all of its queens.
#
# A slide leaves one colour's rows as they were, so one search serves two windows, each with
# weights and sums of its own.
#
# Bit k of a mask is column 2k or 2k + 1, whichever the row has on this colour.

from libc.stdint cimport uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from puzzlecore._simd.vectors.bit_index cimport bit_index32
from puzzlecore._simd.vectors.lanes cimport (
    ALL32, LANES32, Lanes32, Mask, and32, but32, disjoint32, down_each32, load32, mask_count, or32,
    pack32, splat32, store32, sub32, up_each32,
)
from puzzlecore._simd.stop cimport stop_requested
from puzzlecore.queens._counting.colours.labels cimport MOST_N

cdef enum:
    SHARED_WINDOWS = 2
    STAGE_ROWS = 4
    STAGES = MOST_N // STAGE_ROWS
    WEIGHED_PASS = 256  # Placements in one pass: more spreads its cost, fewer stays in the cache.
    WEIGHED_ROOM = 2 * WEIGHED_PASS + 16

# Placements with the same number of rows to go.
cdef struct Pile:
    uint32_t rising[WEIGHED_ROOM]  # By (column + row) / 2.
    uint32_t falling[WEIGHED_ROOM]  # By (column - row + 31) / 2.
    uint32_t taken[WEIGHED_ROOM]  # The columns, and from bit 16 the board.
    uint32_t untried[WEIGHED_ROOM]
    uint32_t path[WEIGHED_ROOM]  # Four bits for each row of the stage, and from bit 16 the anchor.
    int size
    int padding[15]  # To whole cache lines, since a sum that lies across two is slow.

cdef struct Sums:
    uint64_t of[SHARED_WINDOWS]

cdef struct Stage:
    Sums anchors[WEIGHED_ROOM]  # Their weights so far.
    Sums pairs[2][256]  # The weights, by each byte of the path.
    Pile ended  # Those that have all its rows.

cdef struct WeighedRow:
    int row
    int parity  # Of its columns.
    uint32_t allowed
    uint32_t kept  # Of `taken`. The last outer row clears the columns for the inner ones.

cdef struct Weighing:
    Stage stages[STAGES + 1]  # Stage 0 has the last rows.
    int size
    WeighedRow rows[MOST_N + 1]  # By the number of rows to go, with that one.
    Pile piles[MOST_N + 1]  # Likewise.
    int windows
    const int* slides  # How many rows each window has moved the queens up.
    const uint64_t* weights  # By board, then by a cell's rank. Each window has half of the bits.
    const uint16_t* ranks  # By a placement's inner columns, after `flip`.
    uint32_t flip
    int table_size
    uint64_t squares[MOST_N][MOST_N]
    const char* stop

# How far a row's columns are shifted to give their diagonals, and those that it allows.
cdef struct RowLanes:
    Lanes32 rising
    Lanes32 falling
    Lanes32 allowed


cdef void add_weighed_board(Weighing* weighing, int board, uint32_t outer_set) noexcept nogil:
    """Up to 2 * WEIGHED_PASS of them, after the rows are set and before `weigh`."""
    cdef Pile* boards = &weighing.stages[stage_of(weighing.size) + 1].ended
    boards.rising[boards.size] = boards.falling[boards.size] = 0
    boards.taken[boards.size] = board << 16 | (~outer_set & 0xFFFF if outer_set else 0)
    boards.untried[boards.size] = weighing.rows[weighing.size].allowed & ~boards.taken[boards.size]
    boards.size += boards.untried[boards.size] != 0


cdef void weigh(Weighing* weighing, int columns) noexcept nogil:
    """Each row has so many columns at most."""
    cdef Pile* boards = &weighing.stages[stage_of(weighing.size) + 1].ended
    cdef int to_go
    if boards.size:
        run_stage(weighing, weighing.size, boards)
        boards.size = 0
        for to_go in range(1, weighing.size + 1, 2):
            share_out_pairs(weighing, to_go, columns)
        # A first stage of one or two rows has credited a byte that stands for no row.
        memset(weighing.stages[stage_of(weighing.size)].pairs[1], 0, sizeof(Sums))


cdef inline int stage_of(int to_go) noexcept nogil:
    return (to_go - 1) // STAGE_ROWS


cdef void run_stage(Weighing* weighing, int top, const Pile* anchors) noexcept nogil:
    """Find the weights of some anchors that have `top` rows to go."""
    cdef Pile* pile = &weighing.piles[top]
    cdef int at, to_go, stage = stage_of(top)
    for at in range(anchors.size):
        pile.rising[at], pile.falling[at] = anchors.rising[at], anchors.falling[at]
        pile.taken[at], pile.untried[at] = anchors.taken[at], anchors.untried[at]
        pile.path[at] = at << 16
    pile.size = anchors.size
    memset(weighing.stages[stage].anchors, 0, anchors.size * sizeof(Sums))
    for to_go in range(top, stage * STAGE_ROWS, -1):
        drain_pile(weighing, to_go, 1)
    if stage:
        end_stage(weighing, stage)


cdef void drain_pile(Weighing* weighing, int to_go, int fewest) noexcept nogil:
    """Work until the pile holds fewer than so many, and each later one under a pass."""
    cdef Pile* pile = &weighing.piles[to_go]
    cdef Pile* ended = &weighing.stages[stage_of(to_go)].ended
    while pile.size >= fewest:
        if to_go == 1:
            weigh_last_row(weighing)
        elif stop_requested(weighing.stop):
            pile.size = 0
        elif stage_of(to_go - 1) == stage_of(to_go):
            weighed_pass(weighing, to_go, pile - 1, to_go == 2)
            drain_pile(weighing, to_go - 1, WEIGHED_PASS)
        else:
            weighed_pass(weighing, to_go, ended, False)
            if ended.size >= WEIGHED_PASS:
                end_stage(weighing, stage_of(to_go))


cdef void end_stage(Weighing* weighing, int number) noexcept nogil:
    cdef Stage* stage = &weighing.stages[number]
    cdef Py_ssize_t at
    run_stage(weighing, number * STAGE_ROWS, &stage.ended)
    for at in range(stage.ended.size):
        credit(stage, stage.ended.path[at], (stage - 1).anchors[at])
    stage.ended.size = 0


cdef inline void credit(Stage* stage, uint32_t path, Sums weight) noexcept nogil:
    add_sums(&stage.pairs[0][path & 255], weight)
    add_sums(&stage.pairs[1][path >> 8 & 255], weight)
    add_sums(&stage.anchors[path >> 16], weight)


cdef inline void add_sums(Sums* sums, Sums more) noexcept nogil:
    cdef int window
    for window in range(SHARED_WINDOWS):
        sums.of[window] += more.of[window]


cdef inline RowLanes lanes_of(const WeighedRow* row) noexcept nogil:
    cdef RowLanes lanes
    lanes.rising = splat32(row.parity + row.row >> 1)
    lanes.falling = splat32(row.parity - row.row + 31 >> 1)
    lanes.allowed = splat32(row.allowed)
    return lanes


cdef inline void weighed_pass(
    Weighing* weighing, int to_go, Pile* children, bint leaves_one_row
) noexcept nogil:
    """Give the top placements of a pile their next queen."""
    cdef Pile* parents = &weighing.piles[to_go]
    cdef RowLanes row = lanes_of(&weighing.rows[to_go]), below = lanes_of(&weighing.rows[to_go - 1])
    cdef Lanes32 kept_bits = splat32(weighing.rows[to_go].kept)
    cdef Lanes32 place = splat32(4 * ((to_go - 1) % STAGE_ROWS))
    cdef Lanes32 rising, falling, taken, untried, path, queen, attacked
    cdef Py_ssize_t end = parents.size, at = max(0, end - WEIGHED_PASS)
    cdef Py_ssize_t kept = at, born = children.size
    # Fill the last vector with placements that have no children.
    store32(&parents.untried[end], splat32(0))
    store32(&parents.rising[end], splat32(0xFFFFFFFFU))
    while at < end:
        rising, falling = load32(&parents.rising[at]), load32(&parents.falling[at])
        taken, untried = load32(&parents.taken[at]), load32(&parents.untried[at])
        path = load32(&parents.path[at])
        at += LANES32
        queen = and32(untried, sub32(splat32(0), untried))
        kept += pile_up(parents, kept, rising, falling, taken, sub32(untried, queen), path, False)
        rising = or32(rising, up_each32(queen, row.rising))
        falling = or32(falling, up_each32(queen, row.falling))
        taken = and32(or32(taken, queen), kept_bits)
        path = or32(path, up_each32(bit_index32(queen), place))
        attacked = or32(down_each32(rising, below.rising), down_each32(falling, below.falling))
        untried = but32(below.allowed, or32(taken, attacked))
        born += pile_up(children, born, rising, falling, taken, untried, path, leaves_one_row)
    parents.size, children.size = kept, born


cdef inline int pile_up(
    Pile* pile, Py_ssize_t at, Lanes32 rising, Lanes32 falling, Lanes32 taken, Lanes32 untried,
    Lanes32 path, bint in_last_row,
) noexcept nogil:
    """Store those that have an untried square. The last row needs no diagonals."""
    cdef Mask keep = ALL32 ^ disjoint32(untried, untried)
    if not in_last_row:
        pack32(&pile.rising[at], rising, keep)
        pack32(&pile.falling[at], falling, keep)
    pack32(&pile.taken[at], taken, keep)
    pack32(&pile.untried[at], untried, keep)
    pack32(&pile.path[at], path, keep)
    return mask_count(keep)


cdef void weigh_last_row(Weighing* weighing) noexcept nogil:
    """Give the top placements their last queen, and credit their weights."""
    cdef Pile* pile = &weighing.piles[1]
    cdef Pile* whole = &weighing.stages[0].ended
    cdef Lanes32 taken, untried, path, queen, kept_bits = splat32(weighing.rows[1].kept)
    cdef Py_ssize_t end = pile.size, first = max(0, end - WEIGHED_PASS), at = first, kept = first
    store32(&pile.untried[end], splat32(0))
    while at < end:
        taken, untried = load32(&pile.taken[at]), load32(&pile.untried[at])
        path, queen = load32(&pile.path[at]), and32(untried, sub32(splat32(0), untried))
        store32(&whole.taken[at - first], and32(or32(taken, queen), kept_bits))
        store32(&whole.path[at - first], or32(path, bit_index32(queen)))
        kept += pile_up(pile, kept, taken, taken, taken, sub32(untried, queen), path, True)
        at += LANES32
    pile.size = kept
    credit_whole(weighing, whole, end - first)


cdef inline void credit_whole(Weighing* weighing, Pile* whole, Py_ssize_t size) noexcept nogil:
    """About half have no weight. Dropping those first also keeps the look-ups clear of the sums."""
    cdef const uint64_t* weights = weighing.weights
    cdef const uint16_t* ranks = weighing.ranks
    cdef uint64_t kept_weights[WEIGHED_PASS]
    cdef uint64_t both
    cdef size_t board, cell, table_size = weighing.table_size, flip = weighing.flip
    cdef Py_ssize_t at, kept = 0
    cdef Sums weight
    for at in range(size):
        board, cell = whole.taken[at] >> 16, <uint16_t>whole.taken[at] ^ flip
        both = weights[board * table_size + ranks[cell]]
        kept_weights[kept], whole.untried[kept] = both, whole.path[at]
        kept += both != 0
    for at in range(kept):
        weight.of[0], weight.of[1] = <uint32_t>kept_weights[at], kept_weights[at] >> 32
        credit(&weighing.stages[0], whole.untried[at], weight)


cdef void share_out_pairs(Weighing* weighing, int to_go, int columns) noexcept nogil:
    """Move one histogram to the squares of its two rows. The first row may have no partner."""
    cdef Sums* pairs = weighing.stages[stage_of(to_go)].pairs[(to_go - 1) // 2 % 2]
    cdef const WeighedRow* lower = &weighing.rows[to_go]
    cdef const WeighedRow* upper = lower + 1
    cdef uint64_t* squares
    cdef uint64_t total
    cdef int low, high, window, slide
    for high in range(columns if to_go < weighing.size else 1):
        for window in range(weighing.windows):
            slide, total = weighing.slides[window], 0
            squares = &weighing.squares[lower.row - slide][lower.parity]
            for low in range(columns):
                squares[2 * low] += pairs[16 * high + low].of[window]
                total += pairs[16 * high + low].of[window]
            if to_go < weighing.size:
                weighing.squares[upper.row - slide][2 * high + upper.parity] += total
        memset(&pairs[16 * high], 0, columns * sizeof(Sums))
