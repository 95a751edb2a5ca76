# A partial board as the next row sees it. Bit c of a mask is column c.

from libc.stdint cimport uint64_t

from puzzlecore._simd.bits cimport low_bits


cdef struct NextRow:
    uint64_t free  # Columns that no row above has used.
    uint64_t leftward, rightward  # Squares on a diagonal from above, by the way that it runs down.
    uint64_t untried  # Open squares that the search has yet to try.


cdef inline NextRow first_row(int n, uint64_t allowed) noexcept nogil:
    return NextRow(low_bits(n), 0, 0, allowed & low_bits(n))


cdef inline NextRow row_below(const NextRow* row, uint64_t queen, uint64_t allowed) noexcept nogil:
    cdef NextRow below
    below.free = row.free ^ queen
    below.leftward = (row.leftward | queen) >> 1
    below.rightward = (row.rightward | queen) << 1
    below.untried = allowed & below.free & ~(below.leftward | below.rightward)
    return below
