"""Breed a population of locally best orders, and keep its members apart.

A child is a cross of two members, or one member shaken, and it descends to a local best of its own.
It then competes with the members that are near it, or if there are none, with the worst. What
counts as near shrinks to nothing over a restart, so the search first explores and then refines.
"""

from libc.stdint cimport INT64_MIN, int64_t, uint8_t
from libc.stdlib cimport abs
from libc.string cimport memcpy, memset

from puzzlecore._simd.stop cimport stop_requested
from puzzlecore._ordering.annealing.walks.walk cimport (
    MOST_RECORDS, ORDER_BYTES, SCATTERED_SHARE, ChainWalker, Records, Walk, Walker, below, decay,
    load_order, load_walk, loaded_score, move_item, note_if_best, obey, saved_walk, scatter,
)

cdef enum:
    MOST_MEMBERS = 256  # More than any plan asks for.
    NICHE_SHARE = 2  # At first, near is within one part in so many of the members' distance.
    MUTATED_SHARE = 8  # On a matrix, one item in so many of a child is scattered.
    MOST_RESCUED = 2  # Lost chains that one shake forces in. More wreck a weighted list's order.
    # A rescue draws 4, 8, ... or 64 chains. More find better ones, but the same ones again.
    LEAST_DRAWS = 4
    DRAW_DOUBLINGS = 5
    # The chances of the ways to make a child.
    CROSSES = 4
    RESCUES = 4
    SWAPS = 1
    SCATTERS = 1

cdef struct Member:
    uint8_t order[ORDER_BYTES]
    uint8_t places[ORDER_BYTES]  # Of each item, and 0 past the last.
    int64_t score

cdef struct Population:
    Member members[MOST_MEMBERS]
    int count
    int capacity
    int64_t steps  # Of the whole restart.
    int64_t spread  # The mean distance between the first members.
    int64_t parent_score  # Or INT64_MIN. A child with this score has most likely come back.
    int heat  # The row of temperatures at which the present child cools.


cdef void fill(Member* member, const uint8_t* order, int size, int64_t score) noexcept nogil:
    cdef int place
    memcpy(member.order, order, size)
    memset(member.places, 0, ORDER_BYTES)
    for place in range(size):
        member.places[order[place]] = <uint8_t>place
    member.score = score


cdef inline int distance(const Member* one, const Member* other) noexcept nogil:
    """How far the items move, in all."""
    cdef int item, total = 0
    for item in range(ORDER_BYTES):
        total += abs(one.places[item] - other.places[item])
    return total


cdef void admit(Population* population, const Walk* walk) noexcept nogil:
    cdef Member* members = population.members
    cdef Member child
    cdef int at
    fill(&child, walk.order, walk.size, walk.score)
    if population.count == population.capacity:
        compete(population, &child, 1 - <double>walk.step / population.steps)
        return
    members[population.count] = child
    population.count += 1
    if population.count == population.capacity:
        for at in range(population.count):
            population.spread += distance(&members[at], &members[(at + 1) % population.count])
        population.spread //= population.count


cdef void compete(Population* population, const Member* child, double share_left) noexcept nogil:
    cdef int at, niche = <int>(population.spread * share_left / NICHE_SHARE)
    cdef Member* member
    cdef Member* worst = population.members
    cdef Member* worst_near = NULL
    for at in range(population.count):
        member = &population.members[at]
        if member.score < worst.score:
            worst = member
        if distance(child, member) <= niche:
            if member.score > child.score:
                return
            if not worst_near or member.score < worst_near.score:
                worst_near = member
    if worst_near:
        worst_near[0] = child[0]
    elif child.score >= worst.score:
        worst[0] = child[0]


cdef void shuffle(Walk* walk) noexcept nogil:
    cdef int place, other
    for place in range(walk.size - 1, 0, -1):
        other = below(walk, place + 1)
        walk.order[place], walk.order[other] = walk.order[other], walk.order[place]


cdef void cross(Walk* walk, const Member* mother, const Member* father) noexcept nogil:
    """Each cycle of places that the parents fill with the same items comes from one of them."""
    cdef uint8_t seen[ORDER_BYTES]
    cdef int start, place
    cdef bint from_father
    memset(seen, 0, ORDER_BYTES)
    for start in range(walk.size):
        if not seen[start] and mother.order[start] != father.order[start]:
            place, from_father = start, below(walk, 2)
            while not seen[place]:
                seen[place] = True
                if from_father:
                    walk.order[place] = father.order[place]
                place = mother.places[father.order[place]]


cdef void swap_blocks(Walk* walk) noexcept nogil:
    """Long chains tie items into blocks, which no item leaves alone."""
    cdef int first = below(walk, walk.size)
    cdef int last = below(walk, walk.size)
    cdef int _nth
    if first > last:
        first, last = last, first
    for _nth in range(1 + below(walk, last - first)):
        move_item(walk.order, first, last)


cdef void rescue(ChainWalker walker, Walk* walk, const uint8_t* places) noexcept nogil:
    """Force in a lost chain or two: of some that are drawn, the heaviest for its faults."""
    cdef int _nth, _draw, faults, fewest, draws = LEAST_DRAWS << below(walk, DRAW_DOUBLINGS)
    cdef size_t chain, nearest = 0
    cdef int64_t at, weight
    for _nth in range(1 + below(walk, MOST_RESCUED)):
        weight, fewest = -1, 1
        for _draw in range(draws):
            chain, faults = walker.draw_chain(walk), 0
            for at in range(walker.starts[chain] + 1, walker.starts[chain + 1]):
                faults += places[walker.codes[at]] < places[walker.codes[at - 1]]
            if faults and walker.weights[chain] * fewest > weight * faults:
                nearest, weight, fewest = chain, walker.weights[chain], faults
        if weight >= 0:
            walker.rescue_chain(walk, nearest)


cdef void breed(Walker walker, Population* population, Walk* walk) noexcept nogil:
    cdef const Member* members = population.members
    cdef int mother, rival, father, way, count = population.count
    if count < population.capacity:
        shuffle(walk)
        population.parent_score = INT64_MIN
        return
    mother = below(walk, count)
    rival = below(walk, count)
    if members[rival].score > members[mother].score:
        mother = rival
    father = (mother + 1 + below(walk, count - 1)) % count
    memcpy(walk.order, members[mother].order, walk.size)
    population.parent_score = members[mother].score
    if walker.climbs_at_once:
        cross(walk, &members[mother], &members[father])
        scatter(walk, walk.size // MUTATED_SHARE + 1)
        return
    way = below(walk, CROSSES + RESCUES + SWAPS + SCATTERS)
    if way < CROSSES and count > 1:
        cross(walk, &members[mother], &members[father])
    elif way < CROSSES + RESCUES:
        rescue(<ChainWalker>walker, walk, members[mother].places)
    elif way < CROSSES + RESCUES + SWAPS:
        swap_blocks(walk)
    else:
        scatter(walk, walk.size // SCATTERED_SHARE + 1)


cdef inline int resting_age(const Walk* walk) noexcept nogil:
    """A child is warm for a sweep, then climbs until a sweep gains nothing."""
    return 2 * walk.size


cdef void descend(
    Walker walker, const Population* population, Walk* walk, const double* heats, double cooling
) noexcept nogil:
    cdef int64_t previous = walk.score
    if walk.age < walk.size:
        walker.take_quick_step(walk, heats[walk.step % walk.size] * decay(cooling * walk.age))
        walk.age += 1
        return
    walker.take_quick_step(walk, 0)
    if walk.score == population.parent_score:
        walk.age = resting_age(walk)
    elif walk.score > previous:
        walk.age = walk.size
    else:  # One that is worse than its mother gets half the patience.
        walk.age += 2 if walk.score < population.parent_score else 1


cdef int load_population(Population* population, int size, saved, plan) except -1:
    cdef uint8_t order[ORDER_BYTES]
    population.count, population.capacity = len(saved.members), plan.members
    if not max(1, population.count) <= population.capacity <= MOST_MEMBERS:
        raise ValueError("no restart has such a population")
    for at, (items, score) in enumerate(saved.members):
        load_order(order, items, size)
        fill(&population.members[at], order, size, score)
    population.steps, population.spread = plan.steps, saved.spread
    population.parent_score, population.heat = loaded_score(saved.parent_score), saved.heat
    return 0


def advance(
    Walker walker not None, state, saved, plan, int64_t until, bytearray stop, bytes before=b""
):
    """As `ChainWalker.advance`, with the fields of a `PopulationState` as well."""
    cdef const double[:, ::1] heats = plan.heats
    cdef double cooling = plan.cooling
    cdef int64_t target = plan.target
    cdef const char* flag = stop
    cdef Walk walk
    cdef Records records
    cdef Population population
    load_walk(&walk, &records, walker.size, state, before)
    load_population(&population, walk.size, saved, plan)
    if not 0 <= population.heat < heats.shape[0] or heats.shape[1] != walk.size:
        raise ValueError("the temperatures are those of another problem")
    if not walker.climbs_at_once and not isinstance(walker, ChainWalker):
        raise TypeError("a child that cools needs chains")
    with nogil:
        walk.score = walker.begin(&walk)
        note_if_best(&records, &walk)
        while walk.step < until and records.best_score < target:
            if records.count == MOST_RECORDS or stop_requested(flag):
                break
            if walk.age >= resting_age(&walk):
                admit(&population, &walk)
                breed(walker, &population, &walk)
                obey(&walk)
                walk.age = 0
                if not walker.climbs_at_once:
                    population.heat = below(&walk, <int>heats.shape[0])
                    walk.score = walker.begin(&walk)
            if walker.climbs_at_once:
                walker.take_quick_step(&walk, 0)
                walk.age = resting_age(&walk)
            else:
                descend(walker, &population, &walk, &heats[population.heat, 0], cooling)
            walk.step += 1
            note_if_best(&records, &walk)
    cdef tuple members = tuple([
        (population.members[at].order[:walk.size], population.members[at].score)
        for at in range(population.count)
    ])
    parent_score = None if population.parent_score == INT64_MIN else population.parent_score
    return saved_walk(&walk, &records), (members, population.spread, parent_score, population.heat)
