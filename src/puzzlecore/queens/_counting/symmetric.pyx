"""Count the solutions that a half turn or a quarter turn leaves unchanged.

Each queen brings its images along, so these searches are tiny beside a full count.
"""

from libc.stdint cimport uint64_t

from puzzlecore._simd.bits cimport low_bits, lowest_bit
from puzzlecore._simd.stop cimport stop_requested

cdef struct Taken:
    uint64_t rows
    uint64_t columns
    uint64_t falling  # By column - row + n - 1.
    uint64_t rising  # By column + row.

cdef struct Search:
    int n
    int images
    uint64_t first_rows[2]  # The columns that rows 0 and 1 allow.
    const char* stop


cdef inline uint64_t open_columns(Taken* taken, int n, int row) noexcept nogil:
    return low_bits(n) & ~(taken.columns | taken.falling >> (n - 1 - row) | taken.rising >> row)


cdef inline bint place_with_images(
    Search* search, Taken* taken, int row, int column
) noexcept nogil:
    cdef int _image, last = search.n - 1
    for _image in range(1 if 2 * row == last == 2 * column else search.images):
        if taken.rows >> row & 1 or not open_columns(taken, search.n, row) >> column & 1:
            return False
        if row < 2 and not search.first_rows[row] >> column & 1:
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


cdef uint64_t completions(Search* search, Taken* taken) noexcept nogil:
    cdef int row = lowest_bit(~taken.rows)
    if row == search.n:
        return 1
    cdef uint64_t found = 0, untried = open_columns(taken, search.n, row)
    cdef Taken child
    while untried and not stop_requested(search.stop):
        child = taken[0]
        if place_with_images(search, &child, row, lowest_bit(untried)):
            found += completions(search, &child)
        untried &= untried - 1
    return found


def count(int n, int images, int first, int second, bytearray stop):
    """Those whose queens come in sets of 2 or 4 images, with these columns in rows 0 and 1."""
    cdef Search search
    cdef Taken taken = Taken(0, 0, 0, 0)
    cdef uint64_t found
    search.n, search.images, search.stop = n, images, stop
    search.first_rows[0], search.first_rows[1] = <uint64_t>1 << first, <uint64_t>1 << second
    with nogil:
        found = completions(&search, &taken)
    return found
