from libc.stdint cimport uint32_t, uint64_t

from puzzlecore.queens._counting.colours.labels cimport MOST_N

# Some rows to place, and the weight that has come to each of the board's squares.
cdef struct Weighing:
    int size
    int rows[MOST_N]  # The one that is placed last comes first.
    uint32_t allowed[MOST_N]
    uint32_t cell_columns  # Those that make up a placement's cell.
    const uint64_t* weights  # By cell.
    uint64_t squares[MOST_N][MOST_N]
    const char* stop


cdef uint64_t weigh(Weighing* weighing) noexcept nogil
