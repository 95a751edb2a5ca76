"""The search behind the lazy stream, and the solutions that it has found.

It works in short slices and keeps the GIL. So each call is atomic: neither another thread nor
Ctrl-C can come between finding a board and storing it, and no lock is needed.
"""

from cpython.mem cimport PyMem_Free, PyMem_Realloc
from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.stdint cimport uint8_t
from libc.string cimport memcpy

from puzzlecore.queens._search.images cimport leads_its_class
from puzzlecore.queens._search.depth_first cimport LARGEST, DepthFirst, start_walk, take_step

LARGEST_SEARCH = LARGEST


cdef enum:
    SLICE_STEPS = 1 << 17  # About a millisecond, well below the interpreter's own time slice.


cdef class CachedSearch:
    def __cinit__(self, list allowed not None, bint unique):
        start_walk(&self.walk, allowed)
        self.unique = unique
        self.make_room(1)
        self.found = self.walk.n == 0  # The empty board is a solution before any step.

    def __dealloc__(self):
        PyMem_Free(self.cache)

    cdef int make_room(self, Py_ssize_t boards) except -1:
        cdef Py_ssize_t needed = self.found + boards
        if needed <= self.capacity:
            return 0
        cdef Py_ssize_t capacity = needed + needed // 8 + 16
        cdef void* cache = PyMem_Realloc(self.cache, <size_t>capacity * self.walk.n)
        if not cache:
            raise MemoryError
        self.cache, self.capacity = <uint8_t*>cache, capacity
        return 0

    cdef int walk_on(self, Py_ssize_t wanted, int highest_row) except -1:
        """Step for one slice at most, and only while the next row to fill is not above that one."""
        cdef DepthFirst* walk = &self.walk
        cdef int _
        self.make_room(1)
        for _ in range(SLICE_STEPS):
            if self.found >= wanted or walk.placed < highest_row:
                break
            if not take_step(walk):
                self.exhausted = True
                break
            self.steps += 1
            if walk.placed == walk.n and (not self.unique or leads_its_class(walk.columns, walk.n)):
                memcpy(self.cache + self.found * walk.n, walk.columns, walk.n)
                self.found += 1
                self.make_room(1)
        return 0

    def advance(self, wanted):
        """Search until so many solutions are found, or for one slice."""
        self.walk_on(min(wanted, PY_SSIZE_T_MAX), 0)

    def columns(self, Py_ssize_t index):
        if not 0 <= index < self.found:
            raise IndexError(index)
        return (self.cache + index * self.walk.n)[:self.walk.n]


cdef class Trace:
    """The partial board after each step."""

    cdef DepthFirst walk

    def __cinit__(self, list allowed not None):
        start_walk(&self.walk, allowed)

    def __iter__(self):
        return self

    def __next__(self):
        if not take_step(&self.walk):
            raise StopIteration
        return tuple(self.walk.columns[:self.walk.placed])
