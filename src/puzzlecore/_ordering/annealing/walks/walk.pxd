# What all annealers share. One seed must give one result everywhere, so nothing here calls the C
# library's mathematics, whose last bits differ.

from libc.stdint cimport INT64_MIN, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy, memmove

from puzzlecore._simd.draws cimport draw_below, random_bits

cdef enum:
    ORDER_BYTES = 128  # A byte an item. A byte look-up reaches no more.
    MOST_RECORDS = 256  # A call returns early when it has so many.
    SCATTERED_SHARE = 4  # A shake moves one item in so many: more go further, and cost more.

cdef struct Walk:
    int size
    uint8_t order[ORDER_BYTES]
    int64_t score
    int64_t step
    int64_t age  # Steps into the present cooling.
    uint64_t random
    const uint8_t* before  # At a * size + b: whether a must stand before b. May be NULL.
    void* scratch  # The walker's `scratch_bytes`, for this walk alone.

cdef struct Cooling:  # The fields of `Schedule` in schedule.py.
    double hot
    double cooling
    int64_t quench
    int64_t patience
    int64_t target

cdef struct Records:
    uint8_t best_order[ORDER_BYTES]
    int64_t best_score
    int64_t steps[MOST_RECORDS]  # At which the best score rose, in this call,
    int64_t scores[MOST_RECORDS]  # and to what.
    int count

cdef struct Places:
    int first
    int last


cdef class Walker:
    cdef int size
    cdef size_t scratch_bytes
    cdef bint climbs_at_once  # A quick step goes all the way to a local best.

    cdef int64_t begin(self, Walk* walk) noexcept nogil
    cdef void take_quick_step(self, Walk* walk, double temperature) noexcept nogil


cdef class ChainWalker(Walker):
    cdef const uint8_t[::1] codes
    cdef const int64_t[::1] starts, weights
    cdef const int64_t[::1] tickets  # A running total: each chain's chance to be drawn for a shake.

    cdef void take_step(self, Walk* walk, double temperature) noexcept nogil
    cdef void cool(self, Walk* walk, const Cooling* schedule) noexcept nogil
    cdef size_t draw_chain(self, Walk* walk) noexcept nogil
    cdef bint rescue_chain(self, Walk* walk, size_t chain) noexcept nogil
    cdef void shake(self, Walk* walk) noexcept nogil


cdef void scatter(Walk* walk, int items) noexcept nogil
cdef void obey(Walk* walk) noexcept nogil
cdef bint obeys(const Walk* walk, const uint8_t* order, int left, int right) noexcept nogil
cdef int load_order(uint8_t* target, bytes order, int size) except -1
cdef int load_walk(Walk* walk, Records* records, int size, state, bytes before) except -1
cdef tuple saved_walk(const Walk* walk, const Records* records)


cdef inline int64_t loaded_score(score) except? -1:
    """None, for no score yet, becomes a number below every score."""
    return INT64_MIN if score is None else score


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


cdef inline void move_item(uint8_t* order, int source, int place) noexcept nogil:
    cdef uint8_t item = order[source]
    if source < place:
        memmove(order + source, order + source + 1, place - source)
    else:
        memmove(order + place + 1, order + place, source - place)
    order[place] = item


cdef inline Places open_places(const Walk* walk, int source) noexcept nogil:
    """Where the precedences let the item at `source` go."""
    if not walk.before:
        return Places(0, walk.size - 1)
    cdef int first = source, last = source, item = walk.order[source]
    while first > 0 and not walk.before[walk.order[first - 1] * walk.size + item]:
        first -= 1
    while last < walk.size - 1 and not walk.before[item * walk.size + walk.order[last + 1]]:
        last += 1
    return Places(first, last)


cdef inline void note_if_best(Records* records, const Walk* walk) noexcept nogil:
    if walk.score > records.best_score:
        records.best_score = walk.score
        memcpy(records.best_order, walk.order, walk.size)
        records.steps[records.count], records.scores[records.count] = walk.step, walk.score
        records.count += 1
