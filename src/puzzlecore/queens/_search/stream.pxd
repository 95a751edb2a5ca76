from libc.stdint cimport uint8_t, uint64_t

from puzzlecore.queens._search.depth_first cimport DepthFirst


cdef class CachedSearch:
    cdef DepthFirst walk
    cdef bint unique
    cdef uint8_t* cache  # The solutions found, at a byte for each queen.
    cdef Py_ssize_t capacity  # In boards.
    cdef readonly Py_ssize_t found
    cdef readonly uint64_t steps
    cdef readonly bint exhausted

    cdef int make_room(self, Py_ssize_t boards) except -1
    cdef int walk_on(self, Py_ssize_t wanted, int highest_row) except -1
