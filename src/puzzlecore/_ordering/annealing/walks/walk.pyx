"""A walk from order to order as the temperature falls. Each method adds its own step."""

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memchr, memcpy

from puzzlecore._simd.cache cimport CACHE_LINE, line_aligned
from puzzlecore._simd.draws cimport random_bits
from puzzlecore._simd.stop cimport stop_requested

cdef enum:
    DRAWS = 8  # Of a chain, in search of one that is lost.


cdef class Walker:
    """The tables of one problem. They are only read, so threads share them."""

    def __init__(self, int size):
        if size > ORDER_BYTES - 2:  # Two codes stand for the ends of an order.
            raise ValueError("too many items for a walk")
        self.size = size

    cdef int64_t begin(self, Walk* walk) noexcept nogil:
        """Score the walk's order afresh. Each method has its own way."""

    cdef void take_quick_step(self, Walk* walk, double temperature) noexcept nogil:
        """The step of the memetic method."""


cdef class ChainWalker(Walker):
    """One that cools step by step, and shakes an order by forcing a lost chain in."""

    def __init__(self, chains):
        Walker.__init__(self, chains.size)
        self.codes, self.starts, self.weights = chains.codes, chains.starts, chains.weights
        # Half of the draws go by weight, and half treat all chains alike.
        tickets = chains.weights + (chains.weights.sum() // len(chains) + 1)
        self.tickets = tickets.cumsum(out=tickets)

    cdef void take_step(self, Walk* walk, double temperature) noexcept nogil:
        """Make one of the method's moves, and update the score."""

    cdef void cool(self, Walk* walk, const Cooling* schedule) noexcept nogil:
        """Take a step at the temperature of the walk's age. At 0, a gain renews its patience."""
        cdef int64_t previous = walk.score
        if walk.age < schedule.quench:
            self.take_step(walk, schedule.hot * decay(schedule.cooling * walk.age))
            walk.age += 1
        else:
            self.take_step(walk, 0)
            walk.age = schedule.quench if walk.score > previous else walk.age + 1

    cdef size_t draw_chain(self, Walk* walk) noexcept nogil:
        cdef size_t middle, low = 0, high = self.tickets.shape[0] - 1
        cdef int64_t ticket = random_bits(&walk.random) % <uint64_t>self.tickets[high]
        while low < high:
            middle = (low + high) // 2
            if self.tickets[middle] <= ticket:
                low = middle + 1
            else:
                high = middle
        return low

    cdef bint rescue_chain(self, Walk* walk, size_t chain) noexcept nogil:
        """Sort a chain's items within the places that they hold. False if none moved."""
        cdef const uint8_t* item = &self.codes[self.starts[chain]]
        cdef size_t length = self.starts[chain + 1] - self.starts[chain]
        cdef int place, nth = 0
        cdef bint moved = False
        for place in range(walk.size):
            if memchr(item, walk.order[place], length):
                moved |= walk.order[place] != item[nth]
                walk.order[place], nth = item[nth], nth + 1
        return moved

    cdef void shake(self, Walk* walk) noexcept nogil:
        """Scatter some items, or force a lost chain in: no one move leads toward a long chain."""
        cdef int _nth
        for _nth in range(DRAWS * below(walk, 2)):
            if self.rescue_chain(walk, self.draw_chain(walk)):
                break
        else:
            scatter(walk, walk.size // SCATTERED_SHARE + 1)
        obey(walk)

    def advance(self, state, plan, int64_t until, bytearray stop, bytes before=b""):
        """The state's fields by step `until` at the latest, and the new (step, best score)."""
        cdef Cooling schedule = plan._asdict()
        cdef const char* flag = stop
        cdef Walk walk
        cdef Records records
        load_walk(&walk, &records, self.size, state, before)
        scratch = bytearray(self.scratch_bytes + CACHE_LINE)
        walk.scratch = line_aligned(<char*>scratch)
        with nogil:
            walk.score = self.begin(&walk)
            note_if_best(&records, &walk)
            while walk.step < until and records.best_score < schedule.target:
                if records.count == MOST_RECORDS or stop_requested(flag):
                    break
                if walk.age - schedule.quench >= schedule.patience:
                    memcpy(walk.order, records.best_order, walk.size)
                    self.shake(&walk)
                    walk.score, walk.age = self.begin(&walk), 0
                else:
                    self.cool(&walk, &schedule)
                walk.step += 1
                note_if_best(&records, &walk)
        return saved_walk(&walk, &records)


cdef void scatter(Walk* walk, int items) noexcept nogil:
    cdef int _nth, source
    for _nth in range(items):
        source = below(walk, walk.size)
        move_item(walk.order, source, below(walk, walk.size))


cdef bint obeys(const Walk* walk, const uint8_t* order, int left, int right) noexcept nogil:
    """Whether the items in the places left..right stand as the precedences ask."""
    cdef int early, late
    if walk.before:
        for late in range(left + 1, right + 1):
            for early in range(left, late):
                if walk.before[order[late] * walk.size + order[early]]:
                    return False
    return True


cdef void obey(Walk* walk) noexcept nogil:
    """Mend the order, from a random end: each item waits for those that it must follow."""
    if obeys(walk, walk.order, 0, walk.size - 1):
        return
    cdef int waits_for[ORDER_BYTES]
    cdef int item, other, nth, source, size = walk.size
    cdef bint forward = below(walk, 2)
    cdef int stride = 1 if forward else -1, place = 0 if forward else size - 1
    for item in range(size):
        waits_for[item] = sum_of_leaders(walk, item, forward)
    for nth in range(size):
        source = place
        while nth < size - 1 and waits_for[walk.order[source]]:
            source += stride
        move_item(walk.order, source, place)
        for other in range(size):
            waits_for[other] -= leads(walk, walk.order[place], other, forward)
        place += stride


cdef inline int leads(const Walk* walk, int item, int other, bint forward) noexcept nogil:
    return walk.before[item * walk.size + other if forward else other * walk.size + item]


cdef inline int sum_of_leaders(const Walk* walk, int item, bint forward) noexcept nogil:
    cdef int other, leaders = 0
    for other in range(walk.size):
        leaders += leads(walk, other, item, forward)
    return leaders


cdef int load_order(uint8_t* target, bytes order, int size) except -1:
    if sorted(order) != list(range(size)):
        raise ValueError("an order has each item once")
    memcpy(target, <const char*>order, size)
    return 0


cdef int load_walk(Walk* walk, Records* records, int size, state, bytes before) except -1:
    """The walk points into `before`, which is empty or has a byte for each pair of items."""
    if len(before) not in (0, size * size):
        raise ValueError("the precedences are those of another problem")
    load_order(walk.order, state.order, size)
    load_order(records.best_order, state.best_order, size)
    walk.size, walk.step, walk.age, walk.random = size, state.step, state.age, state.random
    walk.before, walk.scratch = <const uint8_t*>before, NULL
    if not before:
        walk.before = NULL
    if min(walk.step, walk.age) < 0 or not obeys(walk, walk.order, 0, size - 1):
        raise ValueError("no walk leads to this state")
    records.best_score, records.count = loaded_score(state.best_score), 0
    return 0


cdef tuple saved_walk(const Walk* walk, const Records* records):
    cdef tuple fields = (
        walk.step, walk.age, walk.random, walk.order[:walk.size], walk.score,
        records.best_order[:walk.size], records.best_score,
    )
    return fields, [(records.steps[nth], records.scores[nth]) for nth in range(records.count)]
