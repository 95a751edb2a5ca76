"""The bound of a node, from the cells of its live chains. docs/proof.md shows why it is true.

Each vector holds one cell, or one message, for the eight pairs of items of a block.
"""

from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memcpy, memset

from puzzlecore._ordering.proof.insertion.search.charges cimport Charges
from puzzlecore._ordering.proof.insertion.search.layout cimport IDS, MAX_GAPS, ROW
from puzzlecore._ordering.proof.insertion.search.score cimport (
    LANES, Score, Scores, lane_sum, larger, load, masked, minus, plus, splat, store,
)


cdef struct Bound:
    # From the plan
    int row_length
    const int32_t* hub_blocks
    const int32_t* block_spokes
    # The node
    int gaps
    int unplaced
    const uint8_t* order  # START, the placed items, END. Gap g follows order[g].
    Score sure  # The weight of the chains with no unplaced item.
    # By block
    uint8_t* is_used  # Whether any of its pairs has a table.
    Score* masks  # [lane]: all ones for a pair with a table.
    Score* tables  # [hub's gap, spoke's gap, lane]
    Score* hub_margins  # [gap, lane]: with both in the gap, what putting the hub first gains.
    Score* inward  # [gap, lane]: the messages to the hub,
    Score* outward  # and from it.
    # By gap and item
    Score* own_rows  # The chains with one unplaced item.
    Score* rows  # The same, with the outward messages.
    Score* heard  # The sum of the inward messages.
    Score* shares
    # By item
    int hub_counts[MAX_GAPS + LANES]  # Its tables as a spoke,
    int spoke_counts[MAX_GAPS]  # and as a hub.
    Score next_row[MAX_GAPS]  # By gap: the belief of the next item, less its peak.
    int32_t* stretches  # [place, place]: those of the node's order.
    int64_t effort


cdef inline void start_node(
    Bound* bound, const Charges* charges, const uint8_t* order, int gaps, int unplaced
) noexcept nogil:
    cdef int first, second
    bound.order, bound.gaps, bound.unplaced = order, gaps, unplaced
    for first in range(gaps + 1):
        for second in range(gaps + 1):
            bound.stretches[first * (gaps + 1) + second] = (
                charges.stretches[order[first] * IDS + order[second]]
            )
    memset(bound.outward, 0, bound.hub_blocks[unplaced] * gaps * LANES * sizeof(Score))


cdef inline void sum_table(Bound* bound, const Score* cells, int block) noexcept nogil:
    """Running sums of corners give the chains with the hub first, then those with it second."""
    cdef Scores sums[MAX_GAPS]
    cdef Scores run, hub_first
    cdef Py_ssize_t gaps = bound.gaps, hub, spoke
    cdef Score* table = bound.tables + block * gaps * gaps * LANES
    cdef Score* row
    cdef const int32_t* stretches
    for spoke in range(gaps):
        sums[spoke] = splat(0)
    for hub in range(gaps):
        run, row = splat(0), table + hub * gaps * LANES
        stretches = bound.stretches + hub * (gaps + 1) + 1
        for spoke in range(gaps - 1, hub - 1, -1):
            run = plus(run, load(cells + stretches[spoke]))
            sums[spoke] = plus(sums[spoke], run)
            store(row + spoke * LANES, sums[spoke])
    for spoke in range(gaps):
        sums[spoke] = splat(0)
    for hub in range(gaps - 1, -1, -1):
        run, row = splat(0), table + hub * gaps * LANES
        stretches = bound.stretches + (hub + 1) * (gaps + 1)
        hub_first = load(row + hub * LANES)
        for spoke in range(hub + 1):
            run = plus(run, load(cells + stretches[spoke]))
            sums[spoke] = plus(sums[spoke], run)
            store(row + spoke * LANES, sums[spoke])
        store(row + hub * LANES, larger(hub_first, sums[hub]))
        store(bound.hub_margins + (block * gaps + hub) * LANES, minus(hub_first, sums[hub]))


cdef inline void find_tables(Bound* bound, const Charges* charges) noexcept nogil:
    """Mark and count the pairs of items that some chain is charged to."""
    cdef int hub, block, lane, count
    cdef bint has_table
    memset(bound.hub_counts, 0, sizeof(bound.hub_counts))
    for hub in range(bound.unplaced):
        bound.spoke_counts[hub] = 0
        for block in range(bound.hub_blocks[hub], bound.hub_blocks[hub + 1]):
            count = 0
            for lane in range(LANES):
                has_table = charges.pair_weights[block * LANES + lane] != 0
                bound.masks[block * LANES + lane] = -has_table
                bound.hub_counts[bound.block_spokes[block] + lane] += has_table
                count += has_table
            bound.is_used[block] = count > 0
            bound.spoke_counts[hub] += count


cdef inline void sum_cells(Bound* bound, const Charges* charges) noexcept nogil:
    """Make the rows and tables. The outward messages of the pairs with a table stay."""
    cdef int gaps = bound.gaps, length = bound.row_length, block, spoke = 0, gap
    cdef const int32_t* row_stretches = charges.stretches + ROW * IDS
    cdef Score* message
    cdef Scores run
    bound.sure = charges.cells[row_stretches[ROW]]
    while spoke < bound.unplaced:
        run = splat(0)
        for gap in range(gaps):
            run = minus(run, load(charges.cells + row_stretches[bound.order[gap]] + spoke))
            store(bound.own_rows + gap * length + spoke, run)
        spoke += LANES
    memcpy(bound.rows, bound.own_rows, gaps * length * sizeof(Score))
    find_tables(bound, charges)
    for block in range(bound.hub_blocks[bound.unplaced]):
        for gap in range(gaps):
            message = bound.outward + (block * gaps + gap) * LANES
            store(message, masked(load(message), load(bound.masks + block * LANES)))
        if bound.is_used[block]:
            sum_table(bound, charges.cells + block * LANES, block)
            add_to_rows(bound, block, bound.outward + block * gaps * LANES)
            bound.effort += gaps * gaps
    bound.effort += bound.unplaced * gaps * LANES


cdef inline void add_to_rows(Bound* bound, int block, const Score* by_gap) noexcept nogil:
    cdef Score* row = bound.rows + bound.block_spokes[block]
    cdef Py_ssize_t length = bound.row_length, gap
    for gap in range(bound.gaps):
        store(row + gap * length, plus(load(row + gap * length), load(by_gap + gap * LANES)))


cdef inline Scores send(
    const Score* table, Py_ssize_t gaps, bint inward, const Scores* offers, Score* messages
) noexcept nogil:
    """Set messages[h] to the most that offers[g] and the table can be, less what is returned."""
    cdef Py_ssize_t sender_step = LANES if inward else gaps * LANES
    cdef Py_ssize_t receiver_step = gaps * LANES if inward else LANES
    cdef Py_ssize_t receiver = 0, sender, second, third
    cdef Scores best, second_best, third_best, level
    cdef const Score* cell
    while receiver < gaps:  # Three at a time. At the end, one may be done more than once.
        second, third = min(1, gaps - 1 - receiver), min(2, gaps - 1 - receiver)
        cell = table + receiver * receiver_step
        best = plus(offers[0], load(cell))
        second_best = plus(offers[0], load(cell + second * receiver_step))
        third_best = plus(offers[0], load(cell + third * receiver_step))
        for sender in range(1, gaps):
            cell += sender_step
            best = larger(best, plus(offers[sender], load(cell)))
            second_best = larger(
                second_best, plus(offers[sender], load(cell + second * receiver_step))
            )
            third_best = larger(
                third_best, plus(offers[sender], load(cell + third * receiver_step))
            )
        store(messages + receiver * LANES, best)
        store(messages + (receiver + second) * LANES, second_best)
        store(messages + (receiver + third) * LANES, third_best)
        receiver += 3
    # Taking the level out keeps each message within its table's weight, so nothing overflows.
    level = load(messages)
    for receiver in range(gaps):
        store(messages + receiver * LANES, minus(load(messages + receiver * LANES), level))
    return level


cdef inline Score lower_to_zero(Score* row, int gaps) noexcept nogil:
    """Take the row's peak out of it, and return the peak."""
    cdef Score peak = row[0]
    cdef int gap
    for gap in range(1, gaps):
        peak = max(peak, row[gap])
    for gap in range(gaps):
        row[gap] -= peak
    return peak


cdef inline Score share_of(Score lowered, int tables) noexcept nogil:
    """Rounded toward zero, so that the shares never add up to less than the whole."""
    return lowered // max(tables, 1)


cdef inline Score pass_inward(Bound* bound) noexcept nogil:
    """From the last item to the next. Returns a bound, and leaves `next_row`."""
    cdef Scores offers[MAX_GAPS]
    cdef Scores received[MAX_GAPS]
    cdef Scores levels = splat(0), mask
    cdef Score total = bound.sure
    cdef Py_ssize_t gaps = bound.gaps, length = bound.row_length, hub, block, gap, at
    cdef const Score* shares
    for hub in range(bound.unplaced):
        for gap in range(gaps):
            received[gap] = splat(0)
        for block in range(bound.hub_blocks[hub], bound.hub_blocks[hub + 1]):
            if not bound.is_used[block]:
                continue
            shares, at = bound.shares + bound.block_spokes[block], block * gaps * LANES
            mask = load(bound.masks + block * LANES)
            for gap in range(gaps):
                offers[gap] = masked(
                    minus(load(shares + gap * length), load(bound.outward + at + gap * LANES)), mask
                )
            levels = plus(
                levels, send(bound.tables + at * gaps, gaps, True, offers, bound.inward + at)
            )
            for gap in range(gaps):
                received[gap] = plus(received[gap], load(bound.inward + at + gap * LANES))
        for gap in range(gaps):
            at = gap * length + hub
            bound.heard[at] = lane_sum(received[gap])
            bound.next_row[gap] = bound.rows[at] + bound.heard[at]
        total += lower_to_zero(bound.next_row, gaps)
        for gap in range(gaps):
            bound.shares[gap * length + hub] = share_of(bound.next_row[gap], bound.hub_counts[hub])
    return total + lane_sum(levels)


cdef inline Score gather_belief(const Bound* bound, int item, Score* belief) noexcept nogil:
    """The item's row with its messages, less their peak, which is returned."""
    cdef int gap, at
    for gap in range(bound.gaps):
        at = gap * bound.row_length + item
        belief[gap] = bound.rows[at] + bound.heard[at]
    return lower_to_zero(belief, bound.gaps)


cdef inline Score pass_outward(Bound* bound) noexcept nogil:
    """From the next item to the last, after an inward pass. Returns a bound."""
    cdef Scores offers[MAX_GAPS]
    cdef Score shares[MAX_GAPS]
    cdef Scores levels = splat(0), mask
    cdef Score total = bound.sure
    cdef Py_ssize_t gaps = bound.gaps, hub, block, gap, at
    memcpy(bound.rows, bound.own_rows, gaps * bound.row_length * sizeof(Score))
    for hub in range(bound.unplaced - 1, -1, -1):
        total += gather_belief(bound, hub, shares)
        for gap in range(gaps):
            shares[gap] = share_of(shares[gap], bound.spoke_counts[hub])
        for block in range(bound.hub_blocks[hub], bound.hub_blocks[hub + 1]):
            if not bound.is_used[block]:
                continue
            at, mask = block * gaps * LANES, load(bound.masks + block * LANES)
            for gap in range(gaps):
                offers[gap] = masked(
                    minus(splat(shares[gap]), load(bound.inward + at + gap * LANES)), mask
                )
            levels = plus(
                levels, send(bound.tables + at * gaps, gaps, False, offers, bound.outward + at)
            )
            add_to_rows(bound, block, bound.outward + at)
    return total + lane_sum(levels)


cdef inline void guess_order(Bound* bound, uint8_t* precedes) noexcept nogil:
    """After an inward pass, which leaves `rows` free: find the order that the bound rests on.

    Sets precedes[a, b] to whether id a stands before id b. Within a gap, that may have cycles.
    """
    cdef Score belief[MAX_GAPS]
    cdef uint8_t place_of[IDS]  # Gaps are odd.
    cdef int gaps = bound.gaps, size = bound.unplaced + gaps - 1, hub, block, gap, lane, spoke
    cdef bint hub_leads
    memcpy(bound.rows, bound.own_rows, gaps * bound.row_length * sizeof(Score))
    for gap in range(gaps + 1):
        place_of[bound.order[gap]] = 2 * gap
    for hub in range(bound.unplaced - 1, -1, -1):
        gather_belief(bound, hub, belief)
        gap = 0
        while belief[gap] < 0:
            gap += 1
        place_of[hub] = 2 * gap + 1
        for block in range(bound.hub_blocks[hub], bound.hub_blocks[hub + 1]):
            if bound.is_used[block]:
                add_to_rows(bound, block, bound.tables + (block * gaps + gap) * gaps * LANES)
    for hub in range(size):
        for spoke in range(size):
            precedes[hub * IDS + spoke] = place_of[hub] <= place_of[spoke]
    for hub in range(bound.unplaced):
        for block in range(bound.hub_blocks[hub], bound.hub_blocks[hub + 1]):
            for lane in range(LANES):
                spoke = bound.block_spokes[block] + lane
                if bound.masks[block * LANES + lane] and place_of[hub] == place_of[spoke]:
                    gap = place_of[hub] // 2
                    hub_leads = bound.hub_margins[(block * gaps + gap) * LANES + lane] >= 0
                    precedes[hub * IDS + spoke] = hub_leads
                    precedes[spoke * IDS + hub] = not hub_leads
