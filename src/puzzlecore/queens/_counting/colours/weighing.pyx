"""Go over the placements of some rows, and add the weight of each to the squares of its queens.

A queen gets the sum of all that lies below it in the search, so no placement is listed.
"""

from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from puzzlecore._simd.bits cimport lowest_bit
from puzzlecore._simd.stop cimport stop_requested
from puzzlecore.queens._counting.colours.labels cimport MOST_N


cdef uint64_t weigh(Weighing* weighing) noexcept nogil:
    """The sum of the weights."""
    cdef Node root
    if weighing.size == 0:
        return weighing.weights[0]
    memset(&root, 0, sizeof(root))
    root.open = weighing.allowed[weighing.size - 1]
    if root.open:
        weigh_below(weighing, weighing.size - 1, &root, 1)
    return root.weight


cdef void weigh_below(Weighing* weighing, int at, Node* parents, int count) noexcept nogil:
    cdef uint64_t* squares = weighing.squares[weighing.rows[at]]
    cdef Node* children = weighing.nodes[at]
    cdef Py_ssize_t i, born, done = 0
    if at == 0:
        place_row(weighing, at, parents, count, True)
    elif not stop_requested(weighing.stop):
        born = place_row(weighing, at, parents, count, False)
        while done < born:
            weigh_below(weighing, at - 1, children + done, min(born - done, <Py_ssize_t>PARENTS))
            done += PARENTS
        for i in range(born):
            squares[children[i].column] += children[i].weight
            parents[children[i].parent].weight += children[i].weight


cdef inline Py_ssize_t place_row(
    Weighing* weighing, int at, Node* parents, int count, bint last
) noexcept nogil:
    """Try each parent's open columns. A queue takes the place of a loop that would mispredict."""
    cdef int row = weighing.rows[at], next_row = 0 if last else weighing.rows[at - 1]
    cdef uint32_t next_allowed = 0 if last else weighing.allowed[at - 1]
    cdef uint32_t untried, cell, cell_columns = weighing.cell_columns
    cdef uint64_t* squares = weighing.squares[row]
    cdef const uint64_t* weights = weighing.weights
    cdef Try* queue = weighing.queue
    cdef Node* child = weighing.nodes[at]
    cdef Node* parent
    cdef uint64_t queen
    cdef Py_ssize_t number, column, taken = 0, end = count
    for number in range(count):
        queue[number] = Try(number, parents[number].open)
    while taken < end:
        number, untried = queue[taken].parent, queue[taken].untried
        parent, column, queen = parents + number, lowest_bit(untried), untried & -untried
        queue[end] = Try(number, untried ^ queen)
        taken, end = taken + 1, end + (untried != queen)
        cell = parent.cell | (cell_columns >> column & 1) << (column >> 1)
        if last:
            squares[column] += weights[cell]
            parent.weight += weights[cell]
        else:
            child.rising = parent.rising | queen << row
            child.falling = parent.falling | queen << MOST_N - row
            child.columns, child.cell = parent.columns | queen, cell
            child.parent, child.column, child.weight = number, column, 0
            child.open = next_allowed & ~(
                child.columns | child.rising >> next_row | child.falling >> MOST_N - next_row
            )
            child += child.open != 0
    return child - &weighing.nodes[at][0]


def of_whole_board(list allowed, bytearray stop):
    """For each square, row by row, the solutions that use it. Meaningless once `stop` is set."""
    cdef uint64_t one = 1
    cdef int at, n = len(allowed)
    if n > MOST_N:
        raise ValueError(f"a board has at most {MOST_N} rows")
    cdef Weighing* weighing = <Weighing*>calloc(1, sizeof(Weighing))
    if not weighing:
        raise MemoryError
    try:
        weighing.size, weighing.weights, weighing.stop = n, &one, stop
        for at in range(n):
            weighing.rows[at], weighing.allowed[at] = n - 1 - at, allowed[n - 1 - at]
        with nogil:
            weigh(weighing)
        return [weighing.squares[at // n][at % n] for at in range(n * n)]
    finally:
        free(weighing)
