"""Find one solution on the allowed squares, or show that there is none.

An unlucky early queen can cost a random search hours, so it starts again now and then. Each try
is longer than the last, so one of them runs to its end and the search is complete.
"""

from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_Free, PyMem_Malloc

include "walk.pxi"
include "completion.pxi"


cdef enum:
    FIRST_TRY_STEPS = 256  # Enough for most boards; a longer try wastes more when it is unlucky.
    SLICE_STEPS = 1 << 15  # Some milliseconds between looks for Ctrl-C.


cdef Verdict try_for(Completion* search, uint64_t steps) except *:
    cdef Verdict verdict = UNDECIDED
    cdef uint64_t part
    while steps and verdict == UNDECIDED:
        part = min(steps, <uint64_t>SLICE_STEPS)
        steps -= part
        with nogil:
            verdict = pursue(search, part)
        PyErr_CheckSignals()
    return verdict


def complete(list allowed not None, uint64_t seed):
    cdef Walk empty_board
    cdef Verdict verdict = UNDECIDED
    cdef uint64_t steps = FIRST_TRY_STEPS
    if not allowed:
        return b""
    start_walk(&empty_board, allowed)
    cdef Completion* search = <Completion*>PyMem_Malloc(sizeof(Completion))
    if not search:
        raise MemoryError
    try:
        search.random, search.steps = seed, 0
        while verdict == UNDECIDED:
            start_completion(search, &empty_board)
            verdict = try_for(search, steps)
            steps += steps // 2
        return search.columns[:empty_board.n] if verdict == COMPLETED else None
    finally:
        PyMem_Free(search)
