"""The live words, and the cells that they are charged to.

A word's range of gaps, or its rectangle for two letters, is kept only as its corners: two cells
gain its weight and two lose it. A cell is named by two neighbours and not by gaps, so inserting a
letter changes only the charges of the words that have it.
"""

from libc.stdint cimport int32_t, uint8_t, uint32_t

from puzzlecore._simd.bits cimport lowest_bit
from puzzlecore._simd.windows cimport WINDOW, window_above, window_equal, window_last
from puzzlecore._ordering.proof.layout cimport END, IDS, NOWHERE, ROW
from puzzlecore._ordering.proof.score cimport Score


cdef enum:
    NO_FAULT = 0

cdef struct Word:
    Score weight
    uint32_t spelling  # Where its START is.
    uint8_t due  # Its next letter to be inserted, or NOWHERE.
    uint8_t unplaced  # How many of its letters are.
    # The two charged letters and their neighbours. If those are the same, the two letters have
    # a triangle, which takes only the outer corner: the sides that face each other are NOWHERE.
    uint8_t hub  # NOWHERE if fewer than two letters are unplaced.
    uint8_t hub_before
    uint8_t hub_after
    uint8_t spoke  # NOWHERE if none is.
    uint8_t spoke_before
    uint8_t spoke_after

cdef struct Charges:
    # From the plan
    const uint8_t* spellings
    const int32_t* stretches
    const int32_t* pair_offsets
    # Sums over the live words
    Score* cells
    Score* pair_weights  # By pair offset.


cdef inline void charge(const Charges* charges, const Word* word, Score weight) noexcept nogil:
    """Add a weight, which may be negative, to the word's corners."""
    cdef Py_ssize_t offset = charges.pair_offsets[word.hub * IDS + word.spoke]
    cdef const int32_t* before = charges.stretches + word.hub_before * IDS
    cdef const int32_t* after = charges.stretches + word.hub_after * IDS
    cdef Score* cells = charges.cells + offset
    cdef Score* gains = cells + before[word.spoke_after]
    cdef Score* also_gains = cells + after[word.spoke_before]
    cdef Score* loses = cells + before[word.spoke_before]
    cdef Score* also_loses = cells + after[word.spoke_after]
    cdef Score* pair_weight = charges.pair_weights + offset
    pair_weight[0] += weight * (word.hub != NOWHERE)
    gains[0] += weight
    also_gains[0] += weight
    loses[0] -= weight
    also_loses[0] -= weight


cdef inline int rare_letter(const uint8_t* spelling, int rank) noexcept nogil:
    """The word's letter that is inserted last, for rank 1, or last but one, for 2, and so on."""
    return (spelling - rank)[0]


cdef inline const uint8_t* find(const uint8_t* at, int letter) noexcept nogil:
    """Where a letter is in the spelling that starts here."""
    while not window_equal(at, letter):
        at += WINDOW
    return at + lowest_bit(window_equal(at, letter))


cdef inline int placed_before(const uint8_t* at, int next_letter) noexcept nogil:
    """The nearest placed letter before this one, or START."""
    at -= WINDOW
    while not window_above(at, next_letter):
        at -= WINDOW
    return at[window_last(window_above(at, next_letter))]


cdef inline int placed_after(const uint8_t* at, int next_letter) noexcept nogil:
    at += 1
    while not window_above(at, next_letter):
        at += WINDOW
    return at[lowest_bit(window_above(at, next_letter))]


cdef inline int choose(bint condition, int if_so, int if_not) noexcept nogil:
    """A choice without a branch, for conditions that cannot be predicted."""
    return if_not ^ ((if_so ^ if_not) & -condition)


cdef inline void assign(
    Word* word, const uint8_t* spelling, int one, int other, int next_letter
) noexcept nogil:
    """Name two unplaced letters of the word as its charged ones."""
    cdef int hub = max(one, other), spoke = min(one, other)
    cdef const uint8_t* hub_at = find(spelling, hub)
    cdef const uint8_t* spoke_at = find(spelling, spoke)
    cdef int hub_before = placed_before(hub_at, next_letter)
    cdef int hub_after = placed_after(hub_at, next_letter)
    cdef int spoke_before = placed_before(spoke_at, next_letter)
    cdef int spoke_after = placed_after(spoke_at, next_letter)
    cdef bint hub_leads = (hub_before == spoke_before) & (hub_at < spoke_at)
    cdef bint spoke_leads = (hub_before == spoke_before) ^ hub_leads
    word.hub, word.spoke = hub, spoke
    word.hub_before = choose(spoke_leads, NOWHERE, hub_before)
    word.hub_after = choose(hub_leads, NOWHERE, hub_after)
    word.spoke_before = choose(hub_leads, NOWHERE, spoke_before)
    word.spoke_after = choose(spoke_leads, NOWHERE, spoke_after)


cdef inline void settle(Word* word, const uint8_t* spelling, int next_letter) noexcept nogil:
    """Set a word's charge once `unplaced` is right. A placed hub yields to the next one due."""
    cdef int spare
    cdef const uint8_t* at
    if word.unplaced >= 2:
        word.due = rare_letter(spelling, word.unplaced)
        spare = rare_letter(spelling, word.unplaced - (word.due == word.spoke))
        assign(
            word, spelling, word.spoke, choose(word.hub > next_letter, spare, word.hub), next_letter
        )
        return
    word.hub, word.hub_before, word.hub_after = NOWHERE, ROW, NOWHERE
    if word.unplaced == 1:
        word.due = word.spoke = rare_letter(spelling, 1)
        at = find(spelling, word.spoke)
        word.spoke_before = placed_before(at, next_letter)
        word.spoke_after = placed_after(at, next_letter)
    else:
        word.due, word.spoke, word.spoke_before, word.spoke_after = NOWHERE, NOWHERE, NOWHERE, ROW


cdef inline bint is_counted(const Word* word, const uint8_t* precedes) noexcept nogil:
    """Whether the bound counts a word with two charged letters, if they stand as guessed."""
    cdef int hub = word.hub, spoke = word.spoke
    return (
        precedes[word.hub_before * IDS + hub]
        & precedes[word.spoke_before * IDS + spoke]
        & precedes[hub * IDS + choose(word.hub_after == NOWHERE, spoke, word.hub_after)]
        & precedes[spoke * IDS + choose(word.spoke_after == NOWHERE, hub, word.spoke_after)]
    )


cdef inline int fault_of(const uint8_t* spelling, const uint8_t* precedes) noexcept nogil:
    """Two letters side by side that the guess has the wrong way round, or else NO_FAULT.

    Its high byte is the lower id, and its low byte the other. The greatest fault is returned, since
    letters that are inserted soon have the least freedom to avoid it.
    """
    cdef int fault = NO_FAULT, first = spelling[1], second = spelling[2], pair
    spelling += 2
    while second != END:
        pair = min(first, second) << 8 | max(first, second)
        fault = max(fault, choose(precedes[first * IDS + second], NO_FAULT, pair))
        spelling += 1
        first, second = second, spelling[0]
    return fault


cdef inline void recharge(
    const Charges* charges, Word* word, int fault, int next_letter
) noexcept nogil:
    """Charge a word to the unplaced letters of its fault, and if need be one of its old ones."""
    cdef int low = fault >> 8, high = fault & 255
    high = choose(high > next_letter, choose(low == word.hub, word.spoke, word.hub), high)
    charge(charges, word, -word.weight)
    assign(word, charges.spellings + word.spelling, low, high, next_letter)
    charge(charges, word, word.weight)
