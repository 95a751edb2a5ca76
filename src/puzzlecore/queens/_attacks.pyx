"""Find the queens that attack each other, in one pass down the board."""

from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.stdint cimport uint32_t


cdef enum:
    SLICE_ROWS = 1 << 12  # Rows between looks for Ctrl-C.


def attacks(board, Py_ssize_t limit):
    """The first pairs of rows whose queens share a line, with no queen between them."""
    cdef Py_ssize_t row, column, line, n = len(board)
    cdef Py_ssize_t lines[3]
    cdef list pairs = []
    # For each column and diagonal, one more than the row of its latest queen.
    cdef uint32_t* latest = <uint32_t*>PyMem_Calloc(5 * n, sizeof(uint32_t))
    if not latest:
        raise MemoryError
    try:
        for row in range(n):
            column = board[row]
            if not 0 <= column < n:
                raise ValueError(f"row {row} has its queen off the board")
            lines[0], lines[1], lines[2] = column, n + row + column, 4 * n + row - column
            for line in lines:
                if latest[line]:
                    pairs.append((latest[line] - 1, row))
                    if len(pairs) >= limit:
                        return pairs
                latest[line] = <uint32_t>(row + 1)
            if row % SLICE_ROWS == 0:
                PyErr_CheckSignals()
        return pairs
    finally:
        PyMem_Free(latest)
