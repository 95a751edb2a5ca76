"""A random solution of a large board, in expected linear time, after Sosič and Gu.

The columns are always a permutation, so only diagonals can clash. Each row draws from the unused
columns until it finds a safe one. The few rows that find none then trade columns with others.
"""

from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from puzzlecore._simd.draws cimport draw_below


cdef enum:
    DRAWS = 64  # For each row. More leave fewer rows to trade, at the cost of futile draws.
    TRADES = 1 << 14  # Offered for one row, before the whole board is begun again.
    SLICE_ROWS = 1 << 12  # Rows placed between looks at the clock and for Ctrl-C.


cdef struct Scatter:
    uint32_t n
    uint64_t random
    uint32_t* columns
    uint8_t* placed  # For each row, whether its queen is on the board.
    uint8_t* rising  # For each diagonal, whether a queen holds it.
    uint8_t* falling


cdef inline bint is_safe(const Scatter* board, uint32_t row, uint32_t column) noexcept nogil:
    return not (board.rising[row + column] | board.falling[board.n + row - column])


cdef inline void mark(Scatter* board, uint32_t row, uint32_t column, bint held) noexcept nogil:
    board.rising[row + column] = board.falling[board.n + row - column] = <uint8_t>held
    board.placed[row] = <uint8_t>held


cdef inline void swap(Scatter* board, uint32_t row, uint32_t other) noexcept nogil:
    board.columns[row], board.columns[other] = board.columns[other], board.columns[row]


cdef void place_rows(Scatter* board, uint32_t start, uint32_t stop) noexcept nogil:
    cdef uint32_t row, other
    cdef int _
    for row in range(start, stop):
        for _ in range(DRAWS):
            other = row + draw_below(&board.random, board.n - row)
            if is_safe(board, row, board.columns[other]):
                swap(board, row, other)
                mark(board, row, board.columns[row], True)
                break


cdef bint trade(Scatter* board, uint32_t row) noexcept nogil:
    """Place a row's queen by swapping columns with a placed queen, so that both are safe."""
    cdef uint32_t other, theirs, ours = board.columns[row]
    cdef int _
    for _ in range(TRADES):
        other = draw_below(&board.random, board.n)
        if not board.placed[other]:
            continue
        theirs = board.columns[other]
        mark(board, other, theirs, False)
        if is_safe(board, row, theirs):
            mark(board, row, theirs, True)
            if is_safe(board, other, ours):
                mark(board, other, ours, True)
                swap(board, row, other)
                return True
            mark(board, row, theirs, False)
        mark(board, other, theirs, True)
    return False


cdef bint attempt(Scatter* board, check_time) except -1:
    cdef uint32_t row, start = 0
    while start < board.n:
        with nogil:
            place_rows(board, start, min(start + SLICE_ROWS, board.n))
        start += SLICE_ROWS
        PyErr_CheckSignals()
        check_time()
    for row in range(board.n):
        if not board.placed[row]:
            PyErr_CheckSignals()
            check_time()
            if not trade(board, row):
                return False
    return True


def scatter(uint32_t n, uint64_t seed, check_time):
    """The columns as native 32-bit words. For large n: a small board may never be solved.

    `check_time` ends the search by raising.
    """
    cdef Scatter board
    cdef uint32_t row
    board.n, board.random = n, seed
    board.columns = <uint32_t*>PyMem_Calloc(n, sizeof(uint32_t) + 1 + 2 + 2)
    if not board.columns:
        raise MemoryError
    try:
        board.placed = <uint8_t*>(board.columns + n)
        board.rising = board.placed + n
        board.falling = board.rising + 2 * n
        for row in range(n):
            board.columns[row] = row
            if row % SLICE_ROWS == 0:
                check_time()
        while not attempt(&board, check_time):
            memset(board.placed, 0, n)
            memset(board.rising, 0, 2 * n)
            memset(board.falling, 0, 2 * n)
        return (<char*>board.columns)[:n * sizeof(uint32_t)]
    finally:
        PyMem_Free(board.columns)
