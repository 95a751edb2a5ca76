# The bound of a node, from the charges of its live words. docs/proof.md shows why it is true.
#
# Tables are never stored. Each message sums its table from the cells as it goes, for eight pairs
# of letters at once. `_proof_plan.py` says what lanes, slots, hubs and blocks are.

from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memcpy

cdef enum:
    MAX_GAPS = 121
    START = 0
    END = 1
    FIRST_SLOT = 2
    KEPT = 0
    ROUND_TRIPS = 2  # After the first pass. More of them prune a few nodes, and slow the others.

cdef struct Tables:
    # From the plan
    int size
    int row_length
    int first_row_cell
    const int32_t* block_lanes
    const Score* block_masks
    const int32_t* hub_blocks
    const int32_t* earlier_partners
    const int32_t* later_partners
    const int32_t* stretches
    # The node
    int gaps
    const uint8_t* slots  # START, the placed letters in order, END. Gap g follows slots[g].
    Score* cells
    # Scratch
    int32_t* inward_walk
    int32_t* outward_walk
    Score* own_rows  # By gap and lane: the words with one unplaced letter.
    Score* rows  # The same, with the messages of the last outward pass.
    Score* heard  # The sum of the messages of the last inward pass.
    Score* shares
    Score* inward  # By block, gap and lane: the messages to the hub,
    Score* outward  # and from it.
    Score next_row[MAX_GAPS]  # Of the next letter, less its peak.
    int64_t effort


cdef void plan_walk(const Tables* tables, int32_t* walk, bint inward) noexcept nogil:
    """List the cells in the order in which `send` reads them."""
    cdef int last = tables.gaps - 1, slot_count = tables.size + FIRST_SLOT, receiver, sender
    cdef int sender_stride = slot_count if inward else 1
    cdef int receiver_stride = 1 if inward else slot_count
    cdef const uint8_t* slots = tables.slots
    cdef const int32_t* ahead
    cdef const int32_t* behind
    for receiver in range(last, -1, -1):
        ahead = tables.stretches + slots[receiver + 1] * receiver_stride
        behind = tables.stretches + slots[last - receiver] * receiver_stride
        for sender in range(receiver + 1):
            walk[0] = ahead[slots[sender] * sender_stride]
            walk[1] = behind[slots[last + 1 - sender] * sender_stride]
            walk += 2


cdef inline Scores send(
    const Score* cells, const int32_t* walk, int gaps, Scores* offers, Score* messages
) noexcept nogil:
    """Set messages[h] to the most that offers[g] + table[g][h] can be, less what is returned.

    One triangle of a table has the words with the sender first, the other those with it second.
    They are mirror images, and both have the diagonal. `offers` is used up.
    """
    cdef Scores mirrored[MAX_GAPS]
    cdef Scores leading[MAX_GAPS]
    cdef Scores trailing[MAX_GAPS]
    cdef Scores run, mirror_run, best, mirror_best, level
    cdef Score lowest = -(<Score>1 << (8 * sizeof(Score) - 2))
    cdef int last = gaps - 1, receiver, sender
    leading[0] = trailing[0] = splat(lowest)  # Compilers cannot tell that there is a gap.
    for sender in range(gaps):
        mirrored[sender] = offers[last - sender]
    for receiver in range(last, -1, -1):
        run = mirror_run = splat(0)
        best = mirror_best = splat(lowest)
        for sender in range(receiver + 1):
            run = plus(run, load(cells + walk[0]))
            mirror_run = plus(mirror_run, load(cells + walk[1]))
            walk += 2
            offers[sender] = plus(offers[sender], run)
            mirrored[sender] = plus(mirrored[sender], mirror_run)
            best = larger(best, offers[sender])
            mirror_best = larger(mirror_best, mirrored[sender])
        leading[receiver], trailing[last - receiver] = best, mirror_best
    # Taking the level out keeps each message within its table's weight, so nothing overflows.
    level = larger(leading[0], trailing[0])
    for receiver in range(gaps):
        best = larger(leading[receiver], trailing[receiver])
        store(messages + receiver * LANES, minus(best, level))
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


cdef inline Score share_of(Score lowered, unsigned partners) noexcept nogil:
    """Rounded toward zero, so that the shares never add up to less than the whole."""
    return lowered // <Score>max(partners, 1u)


cdef inline void receive(Tables* tables, int hub, bint first_pass, Scores* levels) noexcept nogil:
    """Gather the hub's row, in `next_row`, from the letters that are inserted after it."""
    cdef Scores offers[MAX_GAPS]
    cdef Scores received[MAX_GAPS]
    cdef Scores mask, offer
    cdef int gaps = tables.gaps, length = tables.row_length, index, lane, gap, at
    for gap in range(gaps):
        received[gap] = splat(0)
    for index in range(tables.hub_blocks[hub], tables.hub_blocks[hub + 1]):
        lane, mask = tables.block_lanes[index], load(tables.block_masks + index * LANES)
        at = index * gaps * LANES
        for gap in range(gaps):
            offer = load(tables.shares + gap * length + lane)
            if not first_pass:
                offer = minus(offer, load(tables.outward + at + gap * LANES))
            offers[gap] = masked(offer, mask)
        levels[0] = plus(levels[0], send(
            tables.cells + index * LANES, tables.inward_walk, gaps, offers, tables.inward + at
        ))
        for gap in range(gaps):
            received[gap] = plus(received[gap], load(tables.inward + at + gap * LANES))
    for gap in range(gaps):
        at = gap * length + hub
        tables.heard[at] = lane_sum(received[gap])
        tables.next_row[gap] = tables.rows[at] + tables.heard[at]


cdef Score pass_inward(Tables* tables, int unplaced, bint first_pass) noexcept nogil:
    """From the last letter to the next. Returns a bound, and leaves that letter's row."""
    cdef const int32_t* partners = tables.earlier_partners + (unplaced - 1) * tables.row_length
    cdef Scores levels = splat(0)
    cdef Score bound = tables.cells[KEPT]
    cdef int hub, gap
    for hub in range(unplaced):
        receive(tables, hub, first_pass, &levels)
        bound += lower_to_zero(tables.next_row, tables.gaps)
        for gap in range(tables.gaps):
            tables.shares[gap * tables.row_length + hub] = share_of(
                tables.next_row[gap], partners[hub]
            )
    return bound + lane_sum(levels)


cdef inline void broadcast(
    Tables* tables, int hub, const Score* row, Scores* levels
) noexcept nogil:
    """Send the hub's shares, which are in `row`, to the letters that are inserted after it."""
    cdef Scores offers[MAX_GAPS]
    cdef Scores mask
    cdef int gaps = tables.gaps, index, lane, gap, at
    cdef Score* target
    for index in range(tables.hub_blocks[hub], tables.hub_blocks[hub + 1]):
        lane, mask = tables.block_lanes[index], load(tables.block_masks + index * LANES)
        at = index * gaps * LANES
        for gap in range(gaps):
            offers[gap] = masked(
                minus(splat(row[gap]), load(tables.inward + at + gap * LANES)), mask
            )
        levels[0] = plus(levels[0], send(
            tables.cells + index * LANES, tables.outward_walk, gaps, offers, tables.outward + at
        ))
        for gap in range(gaps):
            target = tables.rows + gap * tables.row_length + lane
            store(target, plus(load(target), load(tables.outward + at + gap * LANES)))


cdef Score pass_outward(Tables* tables, int unplaced) noexcept nogil:
    """From the next letter to the last. Returns a bound."""
    cdef Score row[MAX_GAPS]
    cdef Scores levels = splat(0)
    cdef Score bound = tables.cells[KEPT]
    cdef int gaps = tables.gaps, hub, gap, at
    memcpy(tables.rows, tables.own_rows, gaps * tables.row_length * sizeof(Score))
    for hub in range(unplaced - 1, -1, -1):
        for gap in range(gaps):
            at = gap * tables.row_length + hub
            row[gap] = tables.rows[at] + tables.heard[at]
        bound += lower_to_zero(row, gaps)
        for gap in range(gaps):
            row[gap] = share_of(row[gap], tables.later_partners[hub])
        broadcast(tables, hub, row, &levels)
    return bound + lane_sum(levels)


cdef void sum_rows(Tables* tables, int unplaced) noexcept nogil:
    cdef int length = tables.row_length, lane = 0, gap
    cdef const Score* cells = tables.cells + tables.first_row_cell
    cdef Scores run
    while lane < unplaced:
        run = splat(0)
        for gap in range(tables.gaps):
            run = plus(run, load(cells + tables.slots[gap] * length + lane))
            store(tables.own_rows + gap * length + lane, run)
            store(tables.rows + gap * length + lane, run)
        lane += LANES


cdef Score bound_node(Tables* tables, Score need) noexcept nogil:
    """A bound on the node. Unless it is below `need`, adding `next_row` bounds each child."""
    cdef int gaps = tables.gaps, unplaced = tables.size + 1 - gaps, trip
    cdef Score bound
    tables.effort += (tables.hub_blocks[unplaced] + unplaced) * gaps * gaps
    sum_rows(tables, unplaced)
    plan_walk(tables, tables.inward_walk, True)
    bound = pass_inward(tables, unplaced, True)
    for trip in range(ROUND_TRIPS):
        if bound < need:
            break
        if trip == 0:
            plan_walk(tables, tables.outward_walk, False)
        bound = pass_outward(tables, unplaced)
        if bound >= need:
            bound = pass_inward(tables, unplaced, False)
    return bound
