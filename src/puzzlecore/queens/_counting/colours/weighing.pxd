from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from puzzlecore.queens._counting.colours.labels cimport MOST_N

cdef enum:
    PARENTS = 32  # Placements that get their next queen together.
    TRIES = PARENTS * MOST_N + 1

# A partial placement.
cdef struct Node:
    uint64_t rising  # By column + row.
    uint64_t falling  # By column - row + MOST_N.
    uint64_t weight  # Of the whole placements below it.
    uint32_t columns
    uint32_t open  # In the next row.
    uint16_t cell
    uint8_t parent
    uint8_t column  # Of its last queen.

cdef struct Try:
    uint32_t parent
    uint32_t untried

# Some rows to place, and the weight that has come to each of the board's squares.
cdef struct Weighing:
    int size
    int rows[MOST_N]  # The one that is placed last comes first.
    uint32_t allowed[MOST_N]
    uint32_t cell_columns  # Those that make up a placement's cell.
    const uint64_t* weights  # By cell.
    uint64_t squares[MOST_N][MOST_N]
    const char* stop
    Node nodes[MOST_N][TRIES]
    Try queue[TRIES]


cdef uint64_t weigh(Weighing* weighing) noexcept nogil
