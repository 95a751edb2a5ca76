# Complete a board by always filling the row or column that has the fewest open squares.
#
# Rows and columns are both "lines", and the open squares are kept from either side, so that one
# piece of code serves both. A search that learns also counts how often each line runs out of
# squares, and turns to those lines sooner.

from libc.stdint cimport INT64_MAX, int64_t, uint8_t, uint32_t, uint64_t

from puzzlecore._simd.bits cimport low_bits, lowest_bit, popcount
from puzzlecore._simd.draws cimport draw_below
from puzzlecore.queens._rows cimport NextRow, row_below
from puzzlecore.queens._search.depth_first cimport LARGEST, DepthFirst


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
    bint learns
    int64_t failures[2][LARGEST]  # One more than the times that each line has run out of squares.
    int64_t choice_cost[2][LARGEST]  # In inverse proportion to those.


cdef inline void set_failures(Completion* search, int side, int line, int64_t count) noexcept nogil:
    search.failures[side][line] = count
    search.choice_cost[side][line] = (<int64_t>1 << 48) // count * 2 * LARGEST


cdef inline int64_t rank_of(
    const Completion* search, int side, int line, uint64_t squares
) noexcept nogil:
    """The line of least rank is filled next. A rank ends in the side and the line."""
    return (popcount(squares) - 1) * search.choice_cost[side][line] + side * LARGEST + line


cdef inline void choose(Position* position, int64_t rank) noexcept nogil:
    position.side, position.line = (rank & LARGEST) != 0, rank & (LARGEST - 1)
    position.untried = position.open[position.side][position.line]


cdef inline int64_t strike(
    const Completion* search, const Position* before, Position* after, int side, int line,
    int crossing,
) noexcept nogil:
    """Close the squares that a new queen attacks, as seen from one side. Return the least rank."""
    cdef uint64_t squares, queen = <uint64_t>1 << crossing
    cdef uint64_t lines = before.empty[side] ^ <uint64_t>1 << line
    cdef int64_t least = INT64_MAX
    cdef int other, distance
    after.empty[side] = lines
    while lines:
        other = lowest_bit(lines)
        lines &= lines - 1
        distance = other - line if other > line else line - other
        squares = before.open[side][other] & ~(queen | queen << distance | queen >> distance)
        after.open[side][other] = squares
        least = min(least, rank_of(search, side, other, squares))
    return least


cdef inline bint place(
    Completion* search, const Position* before, Position* after, int crossing
) noexcept nogil:
    """Put a queen on the chosen line. True if the board is full; if not, choose the next line."""
    cdef int row = before.line if before.side == ROWS else crossing
    cdef int column = crossing if before.side == ROWS else before.line
    cdef int64_t least = strike(search, before, after, ROWS, row, column)
    search.columns[row] = <uint8_t>column
    if not after.empty[ROWS]:
        return True
    if least >= 0:
        least = min(least, strike(search, before, after, COLUMNS, column, row))
    choose(after, least)
    return False


cdef inline void start_completion(
    Completion* search, const DepthFirst* walk, bint learns
) noexcept nogil:
    """Set out from the walk's partial board, which must have an empty row."""
    cdef Position* start = &search.positions[0]
    cdef NextRow below = walk.rows[walk.placed]
    cdef uint64_t squares
    cdef int64_t least = INT64_MAX
    cdef int row, column, side, line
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
    for side in range(2):
        for line in range(walk.n):
            set_failures(search, side, line, 1)
            if start.empty[side] >> line & 1:
                least = min(least, rank_of(search, side, line, start.open[side][line]))
    search.depth, search.learns = 0, learns
    choose(start, least)


cdef inline int take_any(uint64_t* squares, uint64_t* random) noexcept nogil:
    cdef uint64_t rest = squares[0]
    cdef uint32_t _
    for _ in range(draw_below(random, popcount(rest))):
        rest &= rest - 1
    squares[0] ^= rest & (0 - rest)
    return lowest_bit(rest)


cdef inline Verdict pursue(Completion* search, uint64_t steps) noexcept nogil:
    """Search on for at most so many steps."""
    cdef uint64_t last_step = search.steps + steps
    cdef Position* position
    cdef int side, line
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
        if place(search, position, position + 1, take_any(&position.untried, &search.random)):
            return COMPLETED
        if position[1].untried:
            search.depth += 1
        elif search.learns:
            side, line = position[1].side, position[1].line
            set_failures(search, side, line, search.failures[side][line] + 1)
