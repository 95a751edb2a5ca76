"""Write boards as lines of text, faster than the search finds them."""

from libc.stdint cimport uint8_t


cdef inline char* write_board(char* at, const uint8_t* board, int n, bint as_json) noexcept nogil:
    cdef int row
    at[0] = c"["
    at += as_json
    for row in range(n):
        # What is not wanted is written all the same, then overwritten: a branch would mispredict.
        at[0] = <char>(c"0" + board[row] // 10)
        at += board[row] >= 10
        at[0] = <char>(c"0" + board[row] % 10)
        at[1] = c","
        at += 1 + as_json
        at[0] = c" "
        at += 1
    if as_json:
        (at - 2)[0] = c"]"
    (at - 1)[0] = c"\n"
    return at


def as_lines(bytes boards not None, int n, bint as_json):
    """One line for each n bytes, which are columns below 100."""
    if n < 1:
        raise ValueError("a line needs at least one column")
    cdef Py_ssize_t index, count = len(boards) // n
    cdef const uint8_t* columns = boards
    cdef bytearray text = bytearray(count * (n * len("63, ") + len("[")))
    cdef char* start = text
    cdef char* end = start
    for index in range(count):
        end = write_board(end, columns + index * n, n, as_json)
    return start[:end - start].decode("ascii")
