"""Predict the size of a search from a fixed sample, for the methods' costs.

This is Chen's stratified form of Knuth's estimate: the partial boards are thinned after each row,
and each that is kept stands for its neighbours.
"""

from libc.stdint cimport uint32_t, uint64_t

from puzzlecore._simd.bits cimport lowest_bit, popcount
from puzzlecore._simd.draws cimport draw_below

cdef enum:
    MOST_SAMPLED = 256
    MOST_ROWS = 32

cdef struct Sampled:
    uint64_t columns
    uint64_t rising  # By column + row.
    uint64_t falling  # By column - row + MOST_ROWS.
    uint32_t open  # In the row that is being filled.


cdef void thin(
    const Sampled* parents, int children, Sampled* kept, int size, int row, uint64_t* random
) noexcept nogil:
    """Keep one child from each of `size` equal stretches."""
    cdef int at, _, chosen, start, passed = 0
    cdef uint64_t queen
    for at in range(size):
        start = at * children // size
        chosen = start + draw_below(random, (at + 1) * children // size - start)
        while chosen >= passed + popcount(parents.open):
            passed += popcount(parents.open)
            parents += 1
        queen = parents.open
        for _ in range(chosen - passed):
            queen &= queen - 1
        queen = <uint64_t>1 << lowest_bit(queen)
        kept[at].columns = parents.columns | queen
        kept[at].rising = parents.rising | queen << row
        kept[at].falling = parents.falling | queen << MOST_ROWS - row


def partial_boards(list rows not None, int sample):
    """About how many partial boards there are after each (row, mask) is filled."""
    cdef Sampled levels[2][MOST_SAMPLED]
    cdef Sampled* boards = levels[0]
    cdef Sampled* kept = levels[1]
    cdef uint64_t random = 0
    cdef uint32_t mask
    cdef double weight = 1
    cdef int row, at, children, size = 1
    cdef list sizes = []
    boards[0] = Sampled(0, 0, 0, 0)
    for row, mask in rows:
        if not (0 <= row < MOST_ROWS and 0 < sample <= MOST_SAMPLED):
            raise ValueError("the row or the sample is out of range")
        children = 0
        for at in range(size):
            boards[at].open = mask & ~(
                boards[at].columns
                | boards[at].rising >> row
                | boards[at].falling >> MOST_ROWS - row
            )
            children += popcount(boards[at].open)
        sizes.append(weight * children)
        size = min(children, sample)
        thin(boards, children, kept, size, row, &random)
        boards, kept, weight = kept, boards, weight * children / max(1, size)
    return sizes
