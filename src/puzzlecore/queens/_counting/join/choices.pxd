# The ways to share a set of columns out between a strip and the rows before it.
#
# Each way needs the ranks of two sets. A rank is a sum over the set's members, so it is put
# together from two small tables: for the lower columns, and for the higher.

from libc.stdint cimport uint32_t

from puzzlecore._simd.bits cimport low_bits, lowest_bit, popcount
from puzzlecore.queens._counting.join.strips cimport BINOMIAL, MAX_COLUMNS, Strip

cdef enum:
    MOST_CHOICES = 4368  # Of columns for one strip: 5 of 16.
    MOST_SHARES = 256  # Subsets of 8 of those 16.

cdef struct Fillings:
    uint32_t start
    uint32_t size

cdef struct Choice:
    Fillings fillings
    uint32_t earlier_columns
    Fillings edge_fillings  # Only for the strip after the first.

# What some of the columns add to a choice.
cdef struct Share:
    uint32_t rank
    uint32_t earlier_rank
    uint32_t earlier_columns


cdef inline uint32_t next_choice(uint32_t choice) noexcept nogil:
    """The next larger number with as many bits."""
    cdef uint32_t carried = choice + (choice & -choice)
    return carried | (choice ^ carried) >> 2 >> lowest_bit(choice)


cdef inline Fillings fillings_of(const Strip* strip, uint32_t rank) noexcept nogil:
    return Fillings(strip.starts[rank], strip.starts[rank + 1] - strip.starts[rank])


cdef inline void tabulate_shares(
    Share* shares, const int* members, int count, int direction, int place, int earlier_place
) noexcept nogil:
    """Walk over members, up or down. The places, from 1, are those of each set's first find."""
    cdef int nth, picked, taken, column
    cdef const uint32_t* terms
    shares[0] = Share(0, 0, 0)
    for nth in range(count):
        column = members[direction * nth]
        terms = BINOMIAL[column]
        for picked in range(1 << nth):
            taken = popcount(picked)
            # A place below 0 belongs to a share that no choice uses.
            shares[picked | 1 << nth] = shares[picked]
            shares[picked | 1 << nth].rank += terms[max(0, place + direction * taken)]
            shares[picked].earlier_rank += terms[max(0, earlier_place + direction * (nth - taken))]
            shares[picked].earlier_columns |= <uint32_t>1 << column


cdef inline int share_out(
    const Strip* strips, int index, uint32_t columns, Choice* choices
) noexcept nogil:
    """List a strip's choices ahead of their use, so that misses of the cache overlap."""
    cdef Choice* choice = choices
    cdef int members[MAX_COLUMNS]
    cdef Share lows[MOST_SHARES]
    cdef Share highs[MOST_SHARES]
    cdef Share low, high
    cdef int count = 0, rows = strips[index].rows
    cdef uint32_t picked = <uint32_t>low_bits(rows)
    while columns:
        members[count] = lowest_bit(columns)
        columns, count = columns & (columns - 1), count + 1
    tabulate_shares(lows, members, count // 2, 1, 1, 1)
    tabulate_shares(highs, members + count - 1, count - count // 2, -1, rows, count - rows)
    while not picked >> count:
        low, high = lows[picked & low_bits(count // 2)], highs[picked >> count // 2]
        picked = next_choice(picked)
        choice.fillings = fillings_of(&strips[index], low.rank + high.rank)
        choice.earlier_columns = low.earlier_columns | high.earlier_columns
        if index == 1:
            choice.edge_fillings = fillings_of(&strips[0], low.earlier_rank + high.earlier_rank)
        choice += 1
    return <int>(choice - choices)
