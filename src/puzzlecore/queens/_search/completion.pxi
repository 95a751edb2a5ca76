# Complete a board by always filling the row or column that has the fewest open squares.
#
# Rows and columns are both "lines", and the open squares are kept from either side, so that one
# piece of code serves both. The file that includes this one includes walk.pxi first.

from libc.stdint cimport uint32_t, uint64_t

from puzzlecore._simd.bits cimport popcount
from puzzlecore._simd.draws cimport draw_below


cdef enum:
    ROWS, COLUMNS


cdef enum Verdict:
    UNDECIDED, COMPLETED, IMPOSSIBLE


cdef struct Position:
    uint64_t empty[2]  # The rows, and the columns, that have no queen yet.
    uint64_t open[2][LARGEST]
    int side, line  # The line to fill next.
    uint64_t untried


cdef struct Completion:
    Position positions[LARGEST + 1]
    int depth
    uint64_t random
    uint64_t steps
    uint8_t columns[LARGEST]


cdef inline void choose_line(Position* position) noexcept nogil:
    cdef int side, line, squares, fewest = LARGEST + 1
    cdef uint64_t lines
    for side in range(2):
        lines = position.empty[side]
        while lines and fewest:
            line = lowest_bit(lines)
            lines &= lines - 1
            squares = popcount(position.open[side][line])
            if squares < fewest:
                fewest, position.side, position.line = squares, side, line
    position.untried = position.open[position.side][position.line]


cdef inline void strike(
    Position* after, const Position* before, int side, int line, int crossing
) noexcept nogil:
    """Close the squares that a new queen attacks, as seen from one side."""
    cdef uint64_t queen = <uint64_t>1 << crossing
    cdef uint64_t lines = before.empty[side] ^ <uint64_t>1 << line
    cdef int other, distance
    after.empty[side] = lines
    while lines:
        other = lowest_bit(lines)
        lines &= lines - 1
        distance = other - line if other > line else line - other
        after.open[side][other] = (
            before.open[side][other] & ~(queen | queen << distance | queen >> distance)
        )


cdef void start_completion(Completion* search, const Walk* walk) noexcept nogil:
    """Set out from the walk's partial board, which must have an empty row."""
    cdef Position* start = &search.positions[0]
    cdef Row below = walk.rows[walk.placed]
    cdef uint64_t squares
    cdef int row, column
    start.empty[ROWS] = low_bits(walk.n) ^ low_bits(walk.placed)
    start.empty[COLUMNS] = below.free
    for column in range(walk.n):
        start.open[COLUMNS][column] = 0
    for row in range(walk.placed, walk.n):
        squares = start.open[ROWS][row] = below.untried
        while squares:
            start.open[COLUMNS][lowest_bit(squares)] |= <uint64_t>1 << row
            squares &= squares - 1
        below = row_below(&below, 0, walk.allowed[row + 1])
    search.depth = 0
    choose_line(start)


cdef inline int take_any(uint64_t* squares, uint64_t* random) noexcept nogil:
    cdef uint64_t rest = squares[0]
    cdef uint32_t _
    for _ in range(draw_below(random, popcount(rest))):
        rest &= rest - 1
    squares[0] ^= rest & (0 - rest)
    return lowest_bit(rest)


cdef Verdict pursue(Completion* search, uint64_t steps) noexcept nogil:
    """Search on for at most so many steps."""
    cdef uint64_t last_step = search.steps + steps
    cdef Position* position
    cdef int crossing, row, column
    while True:
        position = &search.positions[search.depth]
        if not position.untried:
            if search.depth == 0:
                return IMPOSSIBLE
            search.depth -= 1
            continue
        if search.steps == last_step:
            return UNDECIDED
        search.steps += 1
        crossing = take_any(&position.untried, &search.random)
        row = position.line if position.side == ROWS else crossing
        column = crossing if position.side == ROWS else position.line
        search.columns[row] = <uint8_t>column
        strike(position + 1, position, ROWS, row, column)
        strike(position + 1, position, COLUMNS, column, row)
        if not position[1].empty[ROWS]:
            return COMPLETED
        choose_line(position + 1)
        search.depth += 1
