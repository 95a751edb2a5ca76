# The plain depth-first search, with its stack in a struct so that it can pause after any step.

from libc.stdint cimport uint8_t, uint64_t

from puzzlecore._simd.bits cimport low_bits, lowest_bit


cdef enum:
    LARGEST = 64  # A row is one word.


cdef struct Row:
    uint64_t free  # Columns that no row above has used.
    uint64_t left, right  # Squares of this row on a diagonal from above.
    uint64_t untried


cdef struct Walk:
    int n
    int placed
    uint64_t allowed[LARGEST + 1]  # The row after the last allows nothing.
    Row rows[LARGEST + 1]
    uint8_t columns[LARGEST]


cdef int start_walk(Walk* walk, list allowed) except -1:
    if len(allowed) > LARGEST:
        raise ValueError(f"a search takes at most {LARGEST} rows")
    walk.n, walk.placed = len(allowed), 0
    for row, mask in enumerate([*allowed, 0]):
        walk.allowed[row] = mask
    walk.rows[0] = Row(low_bits(walk.n), 0, 0, walk.allowed[0] & low_bits(walk.n))
    return 0


cdef inline Row row_below(const Row* row, uint64_t queen, uint64_t allowed) noexcept nogil:
    cdef Row below
    below.free = row.free ^ queen
    below.left = (row.left | queen) >> 1
    below.right = (row.right | queen) << 1
    below.untried = allowed & below.free & ~(below.left | below.right)
    return below


cdef inline bint step(Walk* walk) noexcept nogil:
    """Place the next queen, after taking back as many as need be. False at the search's end."""
    cdef int row = walk.placed
    while not walk.rows[row].untried:
        if row == 0:
            return False
        row -= 1
    cdef uint64_t untried = walk.rows[row].untried
    cdef uint64_t queen = untried & (0 - untried)
    walk.rows[row].untried = untried ^ queen
    walk.rows[row + 1] = row_below(&walk.rows[row], queen, walk.allowed[row + 1])
    walk.columns[row] = <uint8_t>lowest_bit(queen)
    walk.placed = row + 1
    return True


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
