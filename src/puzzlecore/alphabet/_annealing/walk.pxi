# What both annealers share: a walk from order to order as the temperature falls.
#
# The including file defines `Method`, with `begin` and `take_step`. One seed must give one result
# everywhere, so nothing here calls the C library's mathematics, whose last bits differ.

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memchr, memcpy, memmove

from puzzlecore._simd.draws cimport draw_below, random_bits
from puzzlecore._simd.stop cimport stop_requested

cdef enum:
    MAX_LETTERS = 120
    MOST_RECORDS = 256  # A call returns early when it has so many.
    SCATTERED_SHARE = 4  # A shake moves one letter in so many: more go further, and cost more.
    DRAWS = 8  # Of a chain, in search of one that is lost.

cdef struct Walk:
    int size
    uint8_t order[MAX_LETTERS]
    int64_t score
    int64_t step
    int64_t age  # Steps into the present cooling.
    uint64_t random

cdef struct Schedule:  # As in _schedule.py.
    double hot
    double cooling
    int64_t quench
    int64_t patience
    int64_t target

cdef struct Chains:
    const uint8_t* codes
    const int64_t* starts
    const int64_t* tickets  # A running total: each chain's chance to be drawn for a shake.
    size_t count

cdef struct Records:
    uint8_t best_order[MAX_LETTERS]
    int64_t best_score
    int64_t steps[MOST_RECORDS]
    int64_t scores[MOST_RECORDS]
    int count


cdef inline double uniform(Walk* walk) noexcept nogil:
    return <int64_t>(random_bits(&walk.random) >> 11) / 9007199254740992.0


cdef inline int below(Walk* walk, int bound) noexcept nogil:
    return draw_below(&walk.random, bound)


cdef inline double decay(double x) noexcept nogil:
    """exp(-x) to three digits, for x of 0 or more. Past 700 it is 0."""
    if x > 700:
        return 0
    cdef double power, halvings = x * 1.4426950408889634
    cdef int whole = <int>halvings
    cdef double part = halvings - whole
    cdef uint64_t bits = <uint64_t>(1023 - whole) << 52
    memcpy(&power, &bits, 8)
    return power * (1 - part * (0.6915 - part * (0.2310 - part * 0.0395)))


cdef inline double odds(int64_t loss, double temperature) noexcept nogil:
    """The Boltzmann factor of a loss, which is 0 or more."""
    if temperature == 0:
        return loss == 0
    return decay(loss / temperature)


cdef inline void move_letter(uint8_t* order, int source, int place) noexcept nogil:
    cdef uint8_t letter = order[source]
    if source < place:
        memmove(order + source, order + source + 1, place - source)
    else:
        memmove(order + place + 1, order + place, source - place)
    order[place] = letter


cdef inline void note_if_best(Records* records, const Walk* walk) noexcept nogil:
    if walk.score > records.best_score:
        records.best_score = walk.score
        memcpy(records.best_order, walk.order, walk.size)
        records.steps[records.count], records.scores[records.count] = walk.step, walk.score
        records.count += 1


cdef size_t draw_chain(Walk* walk, const Chains* chains) noexcept nogil:
    cdef int64_t ticket = random_bits(&walk.random) % <uint64_t>chains.tickets[chains.count - 1]
    cdef size_t middle, low = 0, high = chains.count - 1
    while low < high:
        middle = (low + high) // 2
        if chains.tickets[middle] <= ticket:
            low = middle + 1
        else:
            high = middle
    return low


cdef bint rescue_chain(Walk* walk, const Chains* chains) noexcept nogil:
    """Sort a random chain's letters within the places that they hold. False if none moved."""
    cdef size_t chain = draw_chain(walk, chains)
    cdef const uint8_t* letter = chains.codes + chains.starts[chain]
    cdef size_t length = chains.starts[chain + 1] - chains.starts[chain]
    cdef int place, nth = 0
    cdef bint moved = False
    for place in range(walk.size):
        if memchr(letter, walk.order[place], length):
            moved |= walk.order[place] != letter[nth]
            walk.order[place], nth = letter[nth], nth + 1
    return moved


cdef void shake(Walk* walk, const Chains* chains) noexcept nogil:
    """Scatter some letters, or force a lost word in: no one move leads toward a long word."""
    cdef int _nth, source
    if below(walk, 2):
        for _nth in range(DRAWS):
            if rescue_chain(walk, chains):
                return
    for _nth in range(walk.size // SCATTERED_SHARE + 1):
        source = below(walk, walk.size)
        move_letter(walk.order, source, below(walk, walk.size))


cdef void anneal(
    Method* method, const Chains* chains, Walk* walk, const Schedule* schedule, Records* records,
    int64_t until, const char* stop,
) noexcept nogil:
    cdef int64_t before
    walk.score = begin(method, walk)
    note_if_best(records, walk)
    while walk.step < until and records.best_score < schedule.target:
        if records.count == MOST_RECORDS or stop_requested(stop):
            return
        if walk.age - schedule.quench >= schedule.patience:
            memcpy(walk.order, records.best_order, walk.size)
            shake(walk, chains)
            walk.score, walk.age = begin(method, walk), 0
        elif walk.age < schedule.quench:
            take_step(method, walk, schedule.hot * decay(schedule.cooling * walk.age))
            walk.age += 1
        else:
            before = walk.score
            take_step(method, walk, 0)
            walk.age = schedule.quench if walk.score > before else walk.age + 1
        walk.step += 1
        note_if_best(records, walk)


cdef int load_order(uint8_t* target, bytes order, int size) except -1:
    if sorted(order) != list(range(size)):
        raise ValueError("an order has each letter of the list once")
    memcpy(target, <const char*>order, size)
    return 0


cdef class Walker:
    """What the annealers have in common. It is only read, so threads share it."""

    cdef int size
    cdef const uint8_t[::1] codes
    cdef const int64_t[::1] starts, weights, tickets

    def __init__(self, chains):
        self.size = len(chains.letters)
        self.codes, self.starts, self.weights = chains.codes, chains.starts, chains.weights
        # Half of the draws go by weight, and half treat all chains alike.
        self.tickets = (chains.weights + chains.weights.sum() // len(chains) + 1).cumsum()

    cdef tuple walk(self, Method* method, state, plan, int64_t until, bytearray stop):
        """The state's fields by step `until` at the latest, and the new (step, best score)."""
        cdef Chains chains = Chains(
            &self.codes[0], &self.starts[0], &self.tickets[0], self.tickets.shape[0]
        )
        cdef Schedule schedule = Schedule(
            plan.hot, plan.cooling, plan.quench, plan.patience, plan.target
        )
        cdef const char* flag = stop
        cdef Walk walk
        cdef Records records
        load_order(walk.order, state.order, self.size)
        load_order(records.best_order, state.best_order, self.size)
        walk.size, walk.step, walk.age, walk.random = self.size, state.step, state.age, state.random
        records.best_score, records.count = state.best_score, 0
        with nogil:
            anneal(method, &chains, &walk, &schedule, &records, until, flag)
        fields = (
            walk.step, walk.age, walk.random, walk.order[:self.size], walk.score,
            records.best_order[:self.size], records.best_score,
        )
        return fields, [(records.steps[nth], records.scores[nth]) for nth in range(records.count)]
