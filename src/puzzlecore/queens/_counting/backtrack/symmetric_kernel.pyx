"""Count the solutions that a half turn or a quarter turn leaves unchanged.

Each queen brings its images along, so these searches are tiny beside a full count.
"""

from libc.stdint cimport uint32_t, uint64_t

from puzzlecore._simd.bits cimport lowest_bit
from puzzlecore._simd.stop cimport stop_requested

cdef struct Taken:
    uint64_t rows
    uint64_t columns
    uint64_t falling  # By column - row + n - 1.
    uint64_t rising  # By column + row.

cdef struct SymmetricSearch:
    int n
    int images
    uint32_t allowed[32]
    const char* stop


cdef inline uint64_t open_columns(SymmetricSearch* search, Taken* taken, int row) noexcept nogil:
    return search.allowed[row] & ~(
        taken.columns | taken.falling >> (search.n - 1 - row) | taken.rising >> row
    )


cdef inline bint place_with_images(
    SymmetricSearch* search, Taken* taken, int row, int column
) noexcept nogil:
    cdef int _image, last = search.n - 1
    for _image in range(1 if 2 * row == last == 2 * column else search.images):
        if taken.rows >> row & 1 or not open_columns(search, taken, row) >> column & 1:
            return False
        taken.rows |= <uint64_t>1 << row
        taken.columns |= <uint64_t>1 << column
        taken.falling |= <uint64_t>1 << (column - row + last)
        taken.rising |= <uint64_t>1 << (column + row)
        if search.images == 2:
            row, column = last - row, last - column
        else:
            row, column = column, last - row
    return True


cdef uint64_t completions(SymmetricSearch* search, Taken* taken) noexcept nogil:
    cdef int row = lowest_bit(~taken.rows)
    if row == search.n:
        return 1
    cdef uint64_t found = 0, untried = open_columns(search, taken, row)
    cdef Taken child
    while untried and not stop_requested(search.stop):
        child = taken[0]
        if place_with_images(search, &child, row, lowest_bit(untried)):
            found += completions(search, &child)
        untried &= untried - 1
    return found


def count(list allowed, int images, bytearray stop):
    """Those whose queens come in sets of 2 or 4 images. Meaningless once `stop` is set."""
    cdef SymmetricSearch search
    cdef Taken taken = Taken(0, 0, 0, 0)
    cdef uint64_t found
    search.n, search.images, search.stop = len(allowed), images, stop
    search.allowed = allowed + [0] * (32 - len(allowed))
    with nogil:
        found = completions(&search, &taken)
    return found
