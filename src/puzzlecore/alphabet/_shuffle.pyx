"""Shuffle rows from a given stream of random words.

NumPy promises the words of its bit generators, but not what a `Generator` makes of them. This is
the shuffle that the first release had from NumPy, so its seeds give what they gave.
"""

from libc.stdint cimport uint8_t, uint32_t


def shuffle_rows(uint8_t[:, ::1] rows, const uint32_t[::1] draws):
    """Returns how many of the draws it took, or -1 if they were too few."""
    cdef Py_ssize_t row, used = 0
    cdef uint32_t place, other, mask
    for row in range(rows.shape[0]):
        mask = 255
        for place in range(<uint32_t>rows.shape[1] - 1, 0, -1):
            while mask >> 1 >= place:
                mask >>= 1
            other = place + 1
            while other > place:
                if used == draws.shape[0]:
                    return -1
                other, used = draws[used] & mask, used + 1
            rows[row, place], rows[row, other] = rows[row, other], rows[row, place]
    return used
