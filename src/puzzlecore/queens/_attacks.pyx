"""Find the queens that attack each other, in one pass down a board or a listing."""

from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memset


cdef enum:
    SLICE_ROWS = 1 << 12  # Rows between looks for Ctrl-C.
    LARGEST_LISTED = 255  # A column fits a byte.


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


def listed_solutions(bytes text not None, bytes form not None, bint from_one):
    """The columns of all the lines, if each is a solution and has the form; otherwise None.

    The form is a whole line, with a 0 for each number.
    """
    cdef Py_ssize_t n = form.count(b"0"), lines = text.count(b"\n"), width = len(form)
    if not 0 < n <= LARGEST_LISTED or n * lines > len(text) or b"\0" in form:
        return None
    cdef bytearray found = bytearray(n * lines)
    cdef uint8_t* columns = found
    cdef const uint8_t* marks = form
    cdef const uint8_t* start = text
    cdef const uint8_t* at = start  # The zero that ends a bytes object matches nothing.
    cdef uint8_t taken[5 * LARGEST_LISTED]  # Columns, then the diagonals of each slope.
    cdef Py_ssize_t _, place, row, column
    for _ in range(lines):
        memset(taken, 0, 5 * n)
        row = 0
        for place in range(width):
            if marks[place] != ord("0"):
                if at[0] != marks[place]:
                    return None
                at += 1
                continue
            if not is_digit(at[0]):
                return None
            column = 0
            while is_digit(at[0]) and column <= n:
                column = 10 * column + at[0] - ord("0")
                at += 1
            column -= from_one
            if not 0 <= column < n or is_digit(at[0]):
                return None
            if taken[column] | taken[n + row + column] | taken[4 * n + row - column]:
                return None
            taken[column] = taken[n + row + column] = taken[4 * n + row - column] = 1
            columns[row] = <uint8_t>column
            row += 1
        columns += n
    return bytes(found) if at - start == len(text) else None


cdef inline bint is_digit(uint8_t character) noexcept:
    return ord("0") <= character <= ord("9")


def fingerprints(bytes columns not None, Py_ssize_t n):
    """A hash of 8 bytes for each n columns, by which boards that repeat are found."""
    cdef Py_ssize_t board, row, boards = len(columns) // n
    cdef bytearray found = bytearray(8 * boards)
    cdef uint64_t* hashes = <uint64_t*><char*>found
    cdef const uint8_t* at = columns
    cdef uint64_t value
    for board in range(boards):
        value = n
        for row in range(n):
            value = (value ^ at[board * n + row]) * 0x9E3779B97F4A7C15ULL
            value ^= value >> 32
        hashes[board] = value
    return found
