# What the units of one board have in common, and what a unit's number stands for.

from libc.stdint cimport uint32_t

from puzzlecore._simd.bits cimport popcount
from puzzlecore.queens._counting.join.halves cimport Half
from puzzlecore.queens._counting.join.strips cimport BINOMIAL

cdef struct JoinPlan:
    int n
    Half top
    Half bottom
    uint32_t bottom_only  # Columns that are in every unit's set,
    uint32_t either  # and those that are in some.
    int pattern_rows  # 0 when transposing is not a symmetry.
    bint orbits  # Whether mirroring and swapping the halves are symmetries.


cdef inline uint32_t columns_of(const JoinPlan* plan, uint32_t rank) noexcept nogil:
    cdef uint32_t columns = plan.bottom_only
    cdef int column, lower = popcount(plan.either), picks = plan.n // 2 - popcount(columns)
    for column in range(plan.n - 1, -1, -1):
        if plan.either >> column & 1:
            lower -= 1
            if picks and rank >= BINOMIAL[lower][picks]:
                rank -= BINOMIAL[lower][picks]
                picks -= 1
                columns |= <uint32_t>1 << column
    return columns


cdef inline uint32_t mirrored(uint32_t columns, int n) noexcept nogil:
    cdef uint32_t image = 0
    cdef int column
    for column in range(n):
        image = image << 1 | columns >> column & 1
    return image


cdef inline int orbit_size(const JoinPlan* plan, uint32_t columns) noexcept nogil:
    """How many sets this one stands for: 0 unless it is the least of its orbit."""
    if not plan.orbits:
        return 1
    cdef uint32_t image = mirrored(columns, plan.n)
    if columns > min(columns ^ plan.either, image, image ^ plan.either):
        return 0
    return 2 if columns == image or columns == image ^ plan.either else 4
