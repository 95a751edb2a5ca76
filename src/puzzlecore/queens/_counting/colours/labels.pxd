# The labels of a unit, and the windows that slide over them. Checkpoints rely on all of this.
#
# Bit r of some labels is set where row r's queen stands in an odd column.

from libc.stdint cimport uint32_t, uint64_t

from puzzlecore._simd.bits cimport low_bits, lowest_bit, popcount

cdef enum:
    MOST_N = 32
    EVEN_ROWS = 0x55555555

# The labels that a board allows.
cdef struct Labelling:
    int n
    uint32_t forced  # The rows that must have label 1.
    uint32_t free  # Those that may have either.
    int ones  # How many of the free rows have label 1.
    uint32_t binomials[MOST_N + 1][MOST_N + 1]


cdef inline void set_labelling(
    Labelling* labelling, int n, uint32_t forced, uint32_t free
) noexcept nogil:
    cdef int rows, ones
    labelling.n, labelling.forced, labelling.free = n, forced, free
    labelling.ones = n // 2 - popcount(forced)
    for rows in range(MOST_N + 1):
        for ones in range(MOST_N + 1):
            labelling.binomials[rows][ones] = ones == 0 if ones == 0 or rows == 0 else (
                labelling.binomials[rows - 1][ones - 1] + labelling.binomials[rows - 1][ones]
            )


cdef inline uint32_t labels_at(const Labelling* labelling, uint32_t rank) noexcept nogil:
    """The labels that come at this rank, in ascending order."""
    cdef uint32_t labels = labelling.forced, without, taken
    cdef int row, below = popcount(labelling.free), ones = labelling.ones
    for row in range(labelling.n - 1, -1, -1):
        if labelling.free >> row & 1:
            below -= 1
            without = labelling.binomials[below][ones]
            taken = rank >= without
            labels, rank, ones = labels | taken << row, rank - taken * without, ones - taken
    return labels


cdef inline uint32_t slid(uint32_t rows, int n) noexcept nogil:
    """A mask of rows in the next window, which is one row on, or two on an odd board."""
    if n % 2 == 0:
        return rows >> 1 | (rows & 1) << n - 1
    return rows >> 2 | (rows >> 1 & 1) << n - 2 | (rows & 1) << n - 1


cdef inline uint32_t reversed_rows(uint32_t rows, int n) noexcept nogil:
    cdef uint32_t reversal = 0
    while rows:
        reversal |= <uint32_t>1 << n - 1 - lowest_bit(rows)
        rows &= rows - 1
    return reversal


cdef inline uint32_t every_other(uint32_t rows) noexcept nogil:
    cdef uint32_t packed = 0
    rows &= EVEN_ROWS
    while rows:
        packed |= 1 << lowest_bit(rows) // 2
        rows &= rows - 1
    return packed


cdef inline uint32_t white_rows(uint32_t labels, int n) noexcept nogil:
    return (labels ^ EVEN_ROWS) & low_bits(n)


cdef inline int windows_of(uint32_t labels, int n, int* weight) noexcept nogil:
    """How many windows an open board's labels lead, or 0 if other labels stand for them.

    The weight is 2 where they also stand for their reversals, and 1 where they are their own.
    """
    cdef uint32_t window = labels, rival
    cdef int _window, windows = 1
    if n % 2:  # Windows run from labels that end with two outer rows to those that start so.
        if labels >> n - 2 and slid(labels, n) != labels:
            return 0
        while window & 3 and slid(window, n) != labels:
            window, windows = slid(window, n), windows + 1
        rival = reversed_rows(window, n)
    else:  # They go once round, from the least.
        while slid(window, n) > labels:
            window, windows = slid(window, n), windows + 1
        if slid(window, n) < labels:
            return 0
        rival = window = reversed_rows(labels, n)
        for _window in range(windows):
            window = slid(window, n)
            rival = min(rival, window)
    weight[0] = 2 if labels < rival else 1
    return windows if labels <= rival else 0
