"""Find one solution on the allowed squares, or show that there is none.

An unlucky early queen can cost a random search hours, so it starts again, with ever longer tries.
But only a search that runs to its end shows that there is no solution, and each retry throws
that work away. So long tries take turns with a steady search, which learns and never starts again.
"""

from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.stdint cimport uint64_t

from puzzlecore.queens._search.completion cimport (
    COMPLETED, UNDECIDED, Completion, Verdict, pursue, start_completion,
)
from puzzlecore.queens._search.depth_first cimport DepthFirst, start_walk


cdef enum:
    FIRST_TRY_STEPS = 256  # Enough for most boards; a longer try wastes more when it is unlucky.
    STEADY_SHARE = 4  # Steps for each of a try's. More refute sooner, but escape bad luck later.
    SLICE_STEPS = 1 << 13  # Some milliseconds between looks at the clock and for Ctrl-C.


cdef Verdict pursue_for(Completion* search, uint64_t steps, check_time) except *:
    cdef Verdict verdict
    cdef uint64_t part
    while steps:
        part = min(steps, <uint64_t>SLICE_STEPS)
        steps -= part
        with nogil:
            verdict = pursue(search, part)
        if verdict != UNDECIDED:
            return verdict
        PyErr_CheckSignals()
        check_time()
    return UNDECIDED


def complete(list allowed not None, uint64_t seed, uint64_t long_try, check_time):
    """A try of `long_try` steps or more is long. `check_time` ends the search by raising."""
    cdef DepthFirst empty_board
    cdef Verdict verdict = UNDECIDED
    cdef uint64_t steps = FIRST_TRY_STEPS
    if not allowed:
        return b""
    start_walk(&empty_board, allowed)
    cdef Completion* retried = <Completion*>PyMem_Malloc(2 * sizeof(Completion))
    if not retried:
        raise MemoryError
    cdef Completion* steady = retried + 1
    cdef Completion* latest = retried
    try:
        retried.random, steady.random = seed, ~seed
        retried.steps = steady.steps = 0
        start_completion(steady, &empty_board, True)
        while verdict == UNDECIDED:
            start_completion(retried, &empty_board, False)
            latest, verdict = retried, pursue_for(retried, steps, check_time)
            if verdict == UNDECIDED and steps >= long_try:
                latest, verdict = steady, pursue_for(steady, STEADY_SHARE * steps, check_time)
            steps += steps // 2
        return latest.columns[:empty_board.n] if verdict == COMPLETED else None
    finally:
        PyMem_Free(retried)
