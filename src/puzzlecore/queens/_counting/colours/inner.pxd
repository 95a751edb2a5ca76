# Finish outer placements with a colour's inner rows, a vector of them at a time.
#
# A placement is its cell, and a mask of open columns for each row to go. A pass gives each
# placement its lowest open column and goes straight on to the next row, in registers. Only what is
# left to try is packed and stored, so most placements are never written before they are whole.
#
# Two windows that differ in one inner row can share a search. It is then *forked*: its last two
# rows are not both placed, but each ends the placements of one window.
#
# All whole placements take as many columns, so a cell's lowest bit follows from its others. The
# number of a counter drops it, or in a forked search flips it for the second window.

from libc.stdint cimport uint16_t, uint32_t
from libc.stdlib cimport abs

from puzzlecore._simd.vectors.shorts cimport (
    LANES16, Chosen16, Lanes16, add16, and16, but16, high_times16, least16, load16, nonzero16,
    or16, pack16, past16, splat16, store16, times16, where16, xor16,
)
from puzzlecore._simd.stop cimport stop_requested
from puzzlecore.queens._counting.colours.outer cimport TAG_SHIFT, Roots
from puzzlecore.queens._counting.colours.colour_rows cimport LAST_POSITION, MOST_ROWS, Rows

cdef enum:
    INNER_PASS = 512  # Placements in one pass: more spreads its cost, fewer stays in the cache.
    INNER_ROOM = 3 * INNER_PASS + 32
    SLOT_BITS = 8  # A root's tag is its slot, then a mask of its extra columns.

# What a queen takes from a later row, as multipliers of its bit.
cdef struct Attack:
    uint16_t up[32]
    uint16_t down[32]

# The placements with the same number of rows to go.
cdef struct InnerLevel:
    # Their cells, then each row's masks, INNER_ROOM apart so that one pointer serves them all.
    uint16_t fields[(1 + MOST_ROWS) * INNER_ROOM]
    Attack attacks[MOST_ROWS]  # From the next row.

# A vector of placements.
cdef struct Placements:
    Lanes16 cell
    Lanes16 open[MOST_ROWS]  # The next row's mask is the last.
    Lanes16 least  # Zero where a row has no open column.

cdef struct Inner:
    InnerLevel levels[MOST_ROWS + 1]
    int sizes[MOST_ROWS + 1]
    Rows rows
    bint forked
    int columns  # The inner columns of one board. A root may have extra ones, above them.
    int cell_bits  # A cell is the columns that are taken, and from this bit up the slot.


cdef inline uint16_t* end_of(Inner* inner, int to_go) noexcept nogil:
    return &inner.levels[to_go].fields[inner.sizes[to_go]]


cdef inline void end_at(Inner* inner, int to_go, const uint16_t* end) noexcept nogil:
    inner.sizes[to_go] = end - &inner.levels[to_go].fields[0]


cdef inline void set_attacks(Inner* inner) noexcept nogil:
    # Columns that never lie on one board exclude each other too.
    cdef uint16_t far_up = 0xFFFFU << inner.columns, far_down = (1 << 17 - inner.columns) - 2
    cdef int row, later, distance
    cdef Attack* attack
    for row in range(1 + inner.forked, inner.rows.size):
        for later in range(row):
            distance = abs(inner.rows.position[row] - inner.rows.position[later])
            attack = &inner.levels[row + 1].attacks[later]
            store16(attack.up, splat16(1 | 1 << distance | far_up))
            store16(attack.down, splat16(1 << 16 - distance | far_down))


cdef inline void admit(Inner* inner, const Roots* roots, int start, int count) noexcept nogil:
    """Put some roots on the top level."""
    cdef const uint32_t* rising = roots.rising + start
    cdef const uint32_t* falling = roots.falling + start
    cdef const uint32_t* tags = roots.tags + start
    cdef int row, position, columns = inner.columns
    cdef int cell_bits = inner.cell_bits - (inner.rows.size == 0)
    cdef uint16_t allowed, attacked, one_board = (1 << columns) - 1
    cdef uint16_t on_board[INNER_PASS]
    cdef uint16_t* out = end_of(inner, inner.rows.size)
    cdef Py_ssize_t i, whole_vectors = count + LANES16 - 1 & -LANES16
    for i in range(whole_vectors):
        out[i] = (tags[i] >> TAG_SHIFT & (1 << SLOT_BITS) - 1) << cell_bits
        on_board[i] = one_board | tags[i] >> TAG_SHIFT + SLOT_BITS << columns
    for row in range(inner.rows.size):
        position, allowed = inner.rows.position[row], inner.rows.allowed[row]
        out += INNER_ROOM
        if position >= -1:
            for i in range(whole_vectors):
                attacked = rising[i] >> position + 1 | falling[i] >> LAST_POSITION - position
                out[i] = allowed & on_board[i] & ~attacked
        else:
            for i in range(whole_vectors):
                attacked = rising[i] << -position - 1 | falling[i] >> LAST_POSITION - position
                out[i] = allowed & on_board[i] & ~attacked
    inner.sizes[inner.rows.size] += count


cdef inline uint16_t* push(
    uint16_t* end, const Placements* placements, int rows, Lanes16 alive
) noexcept nogil:
    """Append those that are alive to the level whose cells `end` here, and return its new end."""
    cdef Chosen16 chosen = nonzero16(alive)
    cdef int row
    pack16(end, placements.cell, chosen)
    for row in range(rows):
        pack16(end + (row + 1) * INNER_ROOM, placements.open[row], chosen)
    return past16(end, chosen)


cdef inline uint16_t* place_row(
    uint16_t* end, Placements* placements, const Attack* attacks, int to_go, bint first,
    bint forked,
) noexcept nogil:
    """Give each placement its lowest open column, and push back those that have more."""
    cdef Lanes16 open = placements.open[to_go - 1], untried, queen
    cdef int row
    if not first:
        open = where16(open, placements.least)
    placements.open[to_go - 1] = untried = and16(open, add16(open, splat16(0xFFFF)))
    end = push(end, placements, to_go, untried)
    placements.least = queen = but16(open, untried)
    placements.cell = xor16(placements.cell, queen)
    for row in range(to_go - 1):
        placements.open[row] = but16(placements.open[row], or16(
            times16(queen, load16(attacks[row].up)), high_times16(queen, load16(attacks[row].down))
        ))
        if row >= 2 * forked:
            placements.least = least16(placements.least, placements.open[row])
    if forked and to_go > 1:
        placements.least = least16(placements.least, or16(placements.open[0], placements.open[1]))
    if to_go == 1 and not forked:
        placements.cell = high_times16(placements.cell, splat16(0x8000))
    return end


cdef inline uint16_t* push_fork(uint16_t* end, Placements* placements) noexcept nogil:
    end = push(end, placements, 1, least16(placements.least, placements.open[0]))
    placements.cell, placements.open[0] = xor16(placements.cell, splat16(1)), placements.open[1]
    return push(end, placements, 1, least16(placements.least, placements.open[0]))


cdef inline void dive(
    Inner* inner, int to_go, int depth, bint forked, bint all_alive
) noexcept nogil:
    """Place 1 to 3 more rows for the top placements of a level. `all_alive` if none can fail."""
    cdef Placements placements
    cdef InnerLevel* top = &inner.levels[to_go]
    cdef uint16_t* end = end_of(inner, to_go)
    cdef uint16_t* at = end - min(inner.sizes[to_go], INNER_PASS)
    cdef uint16_t* first = at
    cdef uint16_t* second = end_of(inner, to_go - 1)
    cdef uint16_t* third = end_of(inner, to_go - 2) if depth > 2 else NULL
    cdef bint forks = forked and to_go - depth == 2
    cdef uint16_t* born = end_of(inner, to_go - depth - forks)
    cdef int row
    store16(end + to_go * INNER_ROOM, splat16(0))
    while at < end:
        placements.cell = load16(at)
        for row in range(to_go):
            placements.open[row] = load16(at + (row + 1) * INNER_ROOM)
        at += LANES16
        first = place_row(first, &placements, top.attacks, to_go, True, forked)
        if depth > 1:
            second = place_row(second, &placements, (top - 1).attacks, to_go - 1, False, forked)
        if depth > 2:
            third = place_row(third, &placements, (top - 2).attacks, to_go - 2, False, forked)
        if all_alive:
            store16(born, placements.cell)
            born += LANES16
        elif forks:
            born = push_fork(born, &placements)
        else:
            born = push(born, &placements, to_go - depth, placements.least)
    end_at(inner, to_go, first)
    if depth > 1:
        end_at(inner, to_go - 1, second)
    if depth > 2:
        end_at(inner, to_go - 2, third)
    end_at(inner, to_go - depth - forks, born - (at - end) if all_alive else born)


cdef inline void inner_pass(Inner* inner, int to_go) noexcept nogil:
    # Each call with constants becomes a loop of its own, whose masks stay in registers. A deeper
    # dive stores less, but carries more dead lanes along.
    if to_go > 7:  # So high up, the check of a forked search serves for any.
        dive(inner, to_go, 1, forked=True, all_alive=False)
    elif to_go == 7:
        dive(inner, 7, 1, forked=True, all_alive=False)
    elif to_go == 6:
        dive(inner, 6, 1, forked=True, all_alive=False)
    elif to_go == 5:
        dive(inner, 5, 1, forked=True, all_alive=False)
    elif inner.forked:
        if to_go == 4:
            dive(inner, 4, 2, forked=True, all_alive=False)
        elif to_go == 3:
            dive(inner, 3, 1, forked=True, all_alive=False)
        else:
            dive(inner, 1, 1, forked=True, all_alive=True)
    elif to_go == 4:
        dive(inner, 4, 1, forked=False, all_alive=False)
    elif to_go == 3:
        dive(inner, 3, 3, forked=False, all_alive=False)
    elif to_go == 2:
        dive(inner, 2, 2, forked=False, all_alive=False)
    elif inner.rows.size > 1:
        dive(inner, 1, 1, forked=False, all_alive=True)
    else:  # Only roots can come with a closed row.
        dive(inner, 1, 1, forked=False, all_alive=False)


cdef inline int place_inner_rows(
    Inner* inner, const Roots* roots, int* admitted, const char* stop
) noexcept nogil:
    """Put the counters of some whole placements on level 0. Return how many, or 0 at the end."""
    cdef int to_go, count, top = inner.rows.size
    inner.sizes[0] = 0
    while inner.sizes[0] < INNER_PASS:
        # The deepest full level goes first, so that every pass has room below it.
        to_go = 1
        while to_go <= top and inner.sizes[to_go] < INNER_PASS:
            to_go += 1
        if to_go > top:
            count = min(roots.size - admitted[0], INNER_PASS)
            if count and not stop_requested(stop):
                admit(inner, roots, admitted[0], count)
                admitted[0] += count
                continue
            to_go = top
            while to_go and inner.sizes[to_go] == 0:
                to_go -= 1
            if to_go == 0:
                break
        inner_pass(inner, to_go)
    return inner.sizes[0]
