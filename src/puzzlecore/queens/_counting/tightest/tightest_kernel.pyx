"""Count a puzzle's solutions with the search of completion.pxd, and predict its steps.

A step takes fifty times as long as one of the vector search, but on a sparse board this search
needs thousands of times fewer, whichever rows or columns are the tight ones.
"""

cimport cython
from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free

from puzzlecore._simd.bits cimport lowest_bit, popcount
from puzzlecore._simd.draws cimport draw_below
from puzzlecore._simd.stop cimport stop_requested
from puzzlecore.queens._search.completion cimport (
    ROWS, Completion, Position, place, start_completion,
)
from puzzlecore.queens._search.depth_first cimport DepthFirst, start_walk

cdef enum:
    MOST_LINES = 32
    SAMPLED = 32  # Positions that stand for one depth. Checkpoints rely on it.

cdef struct Tallying:
    Completion search
    uint64_t squares[MOST_LINES][MOST_LINES]  # They grow by one at a time, so cannot overflow.
    const char* stop


cdef uint64_t count_below(
    Tallying* tallying, Position* position, uint64_t untried, uint64_t path
) noexcept nogil:
    """The solutions that have one of the `untried` squares of the position's line.

    The bits of the path below its highest one, from the lowest, each keep half of the choices.
    """
    cdef uint64_t below, lower, found = 0
    cdef int _, crossing
    while path > 1 and untried & untried - 1:
        lower = untried
        for _ in range(popcount(untried) // 2):
            untried &= untried - 1
        untried, path = untried if path & 1 else lower ^ untried, path >> 1
    while untried and not stop_requested(tallying.stop):
        crossing = lowest_bit(untried)
        untried &= untried - 1
        if place(&tallying.search, position, position + 1, crossing):
            below = not path & path - 1  # Of the units that reach a board, only one counts it.
        elif position[1].untried:
            below = count_below(tallying, position + 1, position[1].untried, path)
        else:
            continue
        found += below
        if position.side == ROWS:
            tallying.squares[position.line][crossing] += below
        else:
            tallying.squares[crossing][position.line] += below
    return found


cdef int sample_children(
    Completion* search, const Position* parents, int children, Position* kept
) noexcept nogil:
    """Keep one child from each of some equal stretches, and return how many."""
    cdef int at, _, chosen, start, passed = 0, size = min(children, <int>SAMPLED)
    cdef uint64_t untried
    for at in range(size):
        start = at * children // size
        chosen = start + draw_below(&search.random, (at + 1) * children // size - start)
        while chosen >= passed + popcount(parents.untried):
            passed += popcount(parents.untried)
            parents += 1
        untried = parents.untried
        for _ in range(chosen - passed):
            untried &= untried - 1
        if place(search, parents, &kept[at], lowest_bit(untried)):
            kept[at].untried = 0
    return size


@cython.final
cdef class TightestCounter:
    """One worker's memory, for a board of 1 to 32 rows."""

    cdef Tallying tallying
    cdef int n

    def __cinit__(self, list allowed not None):
        cdef DepthFirst empty_board
        if not 0 < len(allowed) <= MOST_LINES:
            raise ValueError(f"a board has from 1 to {MOST_LINES} rows")
        start_walk(&empty_board, allowed)
        start_completion(&self.tallying.search, &empty_board, False)
        self.n = len(allowed)

    def count(self, list paths not None, bytearray stop not None):
        """The solutions on these paths. Meaningless once `stop` is set."""
        cdef Position* root = &self.tallying.search.positions[0]
        cdef uint64_t path, found = 0
        self.tallying.stop = stop
        for path in paths:
            with nogil:
                found += count_below(&self.tallying, root, root.untried, path)
        return found

    def square_counts(self, list paths not None, bytearray stop not None):
        """For each square, row by row, the solutions on these paths that use it."""
        cdef int at, n = self.n
        for at in range(n * n):
            self.tallying.squares[at // n][at % n] = 0
        self.count(paths, stop)
        return [self.tallying.squares[at // n][at % n] for at in range(n * n)]

    def choices(self):
        """At each depth, the positions in a fixed sample and the choices that they have."""
        cdef Completion* search = &self.tallying.search
        cdef Position* levels = <Position*>calloc(2 * SAMPLED, sizeof(Position))
        cdef Position* parents = levels
        cdef int at, children, size = 1
        cdef list found = []
        if not levels:
            raise MemoryError
        try:
            levels[0], search.random = search.positions[0], 0
            while size:
                children = 0
                for at in range(size):
                    children += popcount(parents[at].untried)
                found.append((size, children))
                size = sample_children(search, parents, children, levels + len(found) % 2 * SAMPLED)
                parents = levels + len(found) % 2 * SAMPLED
            return found
        finally:
            free(levels)
