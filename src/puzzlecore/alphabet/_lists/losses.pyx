"""Weigh the chains that pairs of letters lose, and find where in an order each chain is lost.

The profile kernel walks a chain once for many orders side by side. Its inner loops work on
bytes and have no branch, so a compiler turns them into vector code by itself.
"""

from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memset

cdef enum:
    LANES = 64  # Orders side by side: more would push their tallies out of the nearest cache.

ORDERS_ABREAST = LANES


def add_pair_losses(
    const uint8_t[::1] codes,
    const int64_t[::1] starts,
    const int64_t[::1] weights,
    int64_t[:, ::1] losses,
):
    """Add each chain's weight to losses[a, b] wherever it has b before a."""
    cdef Py_ssize_t chain, earlier, later
    with nogil:
        for chain in range(weights.shape[0]):
            for later in range(starts[chain] + 1, starts[chain + 1]):
                for earlier in range(starts[chain], later):
                    losses[codes[later], codes[earlier]] += weights[chain]


cdef inline uint8_t smaller(uint8_t one, uint8_t other) noexcept nogil:
    return one if one < other else other


cdef inline void find_losses(
    const uint8_t* codes, Py_ssize_t length, const uint8_t* places, uint8_t never, uint8_t* lost_at
) noexcept nogil:
    """For each order, the first place whose letter has a later letter of the chain before it."""
    cdef uint8_t lowest[LANES]
    cdef uint8_t in_order
    cdef const uint8_t* row
    cdef Py_ssize_t at, lane
    memset(lowest, never, LANES)
    memset(lost_at, never, LANES)
    for at in range(length - 1, -1, -1):
        row = places + codes[at] * <Py_ssize_t>LANES
        # As one loop, GCC would fuse it with the outer loop and leave both scalar.
        for lane in range(LANES):
            lowest[lane] = smaller(lowest[lane], row[lane])
        for lane in range(LANES):
            in_order = <uint8_t>(-<int>(lowest[lane] == row[lane]))  # All bits, or none.
            lost_at[lane] = smaller(lost_at[lane], row[lane] | in_order)


def add_place_losses(
    const uint8_t[::1] codes,
    const int64_t[::1] starts,
    const int64_t[::1] weights,
    const uint8_t[:, ::1] places,
    int64_t[:, ::1] losses,
):
    """Add each chain's weight to losses[order, the place where it is lost].

    Order i has letter c at places[c, i]. The place after the last takes the chains that are kept.
    """
    cdef uint8_t lost_at[LANES]
    cdef uint8_t never = <uint8_t>places.shape[0]
    cdef Py_ssize_t chain, lane
    cdef int64_t weight
    with nogil:
        for chain in range(weights.shape[0]):
            find_losses(
                &codes[starts[chain]], starts[chain + 1] - starts[chain], &places[0, 0], never,
                lost_at,
            )
            weight = weights[chain]
            for lane in range(LANES):
                losses[lane, lost_at[lane]] += weight
