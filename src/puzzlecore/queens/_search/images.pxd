# Whether a solution comes before its images, which are its turns and reflections.

from libc.stdint cimport uint8_t

from puzzlecore.queens._search.depth_first cimport LARGEST


cdef inline bint precedes_image(
    const uint8_t* board, const uint8_t* other, int n, bint upside_down, bint mirrored
) noexcept nogil:
    """Whether the board comes no later than a flipped copy of the other."""
    cdef int row, column
    for row in range(n):
        column = other[n - 1 - row if upside_down else row]
        if mirrored:
            column = n - 1 - column
        if board[row] != column:
            return board[row] < column
    return True


cdef inline bint leads_its_class(const uint8_t* board, int n) noexcept nogil:
    """Whether no turn or reflection of a solution comes before it."""
    cdef uint8_t transposed[LARGEST]
    cdef int row, flips
    for row in range(n):
        transposed[board[row]] = <uint8_t>row
    for flips in range(4):
        if not precedes_image(board, transposed, n, flips & 1, flips & 2):
            return False
        if flips and not precedes_image(board, board, n, flips & 1, flips & 2):
            return False
    return True
