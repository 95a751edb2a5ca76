"""The passes over all the chains that planning a search takes."""

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memchr, memcpy

from puzzlecore._simd.bits cimport lowest_bit
from puzzlecore._simd.vectors.scores cimport SCORE_LANES
from puzzlecore._simd.vectors.windows cimport WINDOW

import numpy as np

LANES = SCORE_LANES

cdef enum:
    HALVINGS = 9  # How often a weight can be halved exactly, with the sum still within 63 bits.


def insertion_order(
    const uint8_t[::1] codes, const int64_t[::1] starts, const int64_t[::1] weights, int size
):
    """The codes in the order of their insertion. It numbers the units, so it must never change.

    Next comes the item whose chains weigh most. A chain counts half as much for each item of
    it that is already inserted, since it is less and less likely to be live.
    """
    cdef Py_ssize_t count = len(weights), chain, at, picks
    cdef int64_t[::1] pulls = np.zeros(count, np.int64)
    cdef int64_t[::1] totals = np.zeros(size, np.int64)
    cdef uint64_t[:, ::1] chain_bits = np.empty((count, 2), np.uint64)
    cdef Py_ssize_t[::1] picked = np.empty(count + 1, np.intp)
    cdef uint64_t waiting[2]
    cdef uint64_t bits
    cdef int64_t drop
    cdef int code, half
    for chain in range(count):
        if starts[chain + 1] - starts[chain] > 1:
            pulls[chain] = weights[chain] << HALVINGS
        as_bits(&codes[starts[chain]], starts[chain + 1] - starts[chain], &chain_bits[chain, 0])
        for at in range(starts[chain], starts[chain + 1]):
            totals[codes[at]] += pulls[chain]
    inserted, waiting[0], waiting[1] = [], ~<uint64_t>0, ~<uint64_t>0
    for _ in range(size):
        code, picks = np.argmax(totals), 0
        inserted.append(code)
        totals[code] = -1
        waiting[code // 64] ^= <uint64_t>1 << code % 64
        for chain in range(count):
            picked[picks] = chain
            picks += chain_bits[chain, code // 64] >> code % 64 & (pulls[chain] > 1)
        for at in range(picks):
            chain = picked[at]
            drop = pulls[chain] >> 1
            pulls[chain] -= drop
            for half in range(2):
                bits = chain_bits[chain, half] & waiting[half]
                while bits:
                    totals[64 * half + lowest_bit(bits)] -= drop
                    bits &= bits - 1
    return inserted


def lay_out(const uint8_t[::1] ids, const int64_t[::1] starts, const int64_t[::1] chains):
    """The sequences of some of the chains, end to end, and where the START of each one is.

    A sequence has a chain's ids in the order of their insertion, START, the chain itself, and END.
    """
    cdef Py_ssize_t count = len(chains), index, at, first, length, end = WINDOW, room
    cdef uint64_t bits[2]
    cdef int half
    room = 2 * (len(ids) + count + WINDOW)  # Windows reach past both ends.
    if room >> 32:
        raise ValueError("the chains have too many items in all for a proof")
    cdef uint32_t[::1] offsets = np.empty(count, np.uint32)
    cdef uint8_t[::1] sequences = np.zeros(room, np.uint8)
    for index in range(count):
        first = starts[chains[index]]
        length = starts[chains[index] + 1] - first
        offsets[index] = at = end + length
        sequences[at], sequences[at + length + 1] = START, END
        memcpy(&sequences[at + 1], &ids[first], length)
        end = at + length + 2
        as_bits(&ids[first], length, bits)
        for half in range(2):
            while bits[half]:
                at -= 1
                sequences[at] = 64 * half + lowest_bit(bits[half])
                bits[half] &= bits[half] - 1
    return np.asarray(sequences), np.asarray(offsets)


cdef inline void as_bits(const uint8_t* ids, Py_ssize_t count, uint64_t* bits) noexcept:
    cdef uint64_t low = 0, high = 0
    cdef Py_ssize_t at
    for at in range(count):
        low |= <uint64_t>(ids[at] < 64) << ids[at] % 64
        high |= <uint64_t>(ids[at] >= 64) << ids[at] % 64
    bits[0], bits[1] = low, high


def meetings(const uint8_t[::1] sequences, const uint32_t[::1] offsets, int size):
    """How many sequences have each id, and at [a, b] whether one has both a and b."""
    cdef int64_t[::1] uses = np.zeros(size, np.int64)
    cdef uint64_t[:, ::1] met = np.zeros((size, 2), np.uint64)  # As bits.
    cdef uint64_t bits[2]
    cdef const uint8_t* ids
    cdef Py_ssize_t index, at, length
    for index in range(len(offsets)):
        ids = &sequences[offsets[index] + 1]
        length = <const uint8_t*>memchr(ids, END, size + 1) - ids
        as_bits(ids, length, bits)
        for at in range(length):
            uses[ids[at]] += 1
            met[ids[at], 0] |= bits[0]
            met[ids[at], 1] |= bits[1]
    as_bytes = np.asarray(met).view(np.uint8)
    return np.asarray(uses), np.unpackbits(as_bytes, axis=1, count=size, bitorder="little") != 0
