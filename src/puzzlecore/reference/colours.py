"""The colour split: count the white and the black squares apart, and multiply.

A row's label is 1 if its queen stands in an odd column. Sets of rows and of columns are masks, and
a set of even or of odd columns has one bit for each column of that kind.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import combinations

from puzzlecore.reference.boards import Squares
from puzzlecore.reference.counting import allowed_columns

_EVEN = 0x5555_5555_5555_5555
_ODD = _EVEN << 1

_Masks = tuple[tuple[int, int], ...]


def table(allowed: Sequence[int], labels: int, colour: int, outer_set: int) -> Counter[int]:
    """How many placements of one colour take each set of odd columns. White is colour 0."""
    return _table(_masks(allowed, labels, colour, outer_set))


def _masks(allowed: Sequence[int], labels: int, colour: int, outer_set: int) -> _Masks:
    """One colour's rows, each with its columns. Outer rows come first, since they have fewer."""
    rows = [row for row in range(len(allowed)) if (row + (labels >> row)) % 2 == colour]
    outer_columns = int(f"{outer_set:b}", 4)
    outer = [(row, allowed[row] & outer_columns) for row in rows if not labels >> row & 1]
    return (*outer, *[(row, allowed[row] & _ODD) for row in rows if labels >> row & 1])


def _table(masks: _Masks) -> Counter[int]:
    last = max(masks, default=(0, 0))[0]
    placements = [(0, 0, 0)]
    for row, mask in masks:
        longer, rows_below = [], last - row
        for columns, rising, falling in placements:
            untried = mask & ~(columns | rising >> row | falling >> rows_below)
            while untried:
                queen = untried & -untried
                untried ^= queen
                longer.append(
                    (columns | queen, rising | queen << row, falling | queen << rows_below)
                )
        placements = longer
    return Counter([_cell(columns & _ODD) for columns, _, _ in placements])


@cache
def _cell(odd_columns: int) -> int:
    return int(f"{odd_columns:064b}"[::2], 2)


def products(allowed: Sequence[int], labels: int, outer_set: int) -> dict[int, int]:
    """The solutions with these labels and white even columns, by their white odd columns."""
    return _products(len(allowed), partial(table, allowed), labels, outer_set)


def _products(
    n: int, table: Callable[[int, int, int], Counter[int]], labels: int, outer_set: int
) -> dict[int, int]:
    white, odd_columns = table(labels, 0, outer_set), (1 << n // 2) - 1
    black = table(labels, 1, (1 << (n + 1) // 2) - 1 ^ outer_set) if white else white
    return {cell: found * black.get(odd_columns ^ cell, 0) for cell, found in white.items()}


def count(n: int, *, fixed: Squares = (), blocked: Squares = ()) -> int:
    """Count by the colour split. On an open board, keys choose among a solution's images."""
    allowed = allowed_columns(n, fixed, blocked)
    if fixed or blocked or n < 2:
        return sum(sum(products(allowed, *board).values()) for board in _boards(n))
    remembered = cache(_table)

    def moved_table(labels: int, colour: int, outer_set: int) -> Counter[int]:
        """A table stays the same when its rows are moved. The kernel slides a window."""
        masks = _masks(allowed, labels, colour, outer_set)
        first = min(masks, default=(0, 0))[0]
        return remembered(tuple([(row - first, mask) for row, mask in masks]))

    total = Fraction()
    for labels in _sets(n, n // 2):
        if labels <= (reversal := _reversed(labels, n)):
            found = weighted(n, labels, _outer_sets(n, labels), partial(_products, n, moved_table))
            total += found if labels == reversal else 2 * found
    return int(total)


def weighted(
    n: int, labels: int, outer_sets: Sequence[int], products: Callable[[int, int], dict[int, int]]
) -> Fraction:
    """What the solutions of an open board count for, with these labels and any of the outer sets.

    The symmetries move each of a solution's sets to the outer set's place. It counts only where
    the outer set has the greatest key, and then for all of them, shared among those that tie.
    """
    white = labels ^ _EVEN
    row_sets = [
        sum((white >> row & 1) << row // 2 for row in range(first, n, 2)) for first in (0, 1)
    ]
    by_ties = [0] * 5
    for outer_set in outer_sets:
        rivals = [key(n, rows) for rows in row_sets[: 2 - n % 2]]
        if (own := key(n, outer_set)) >= max(rivals):
            for cell, found in products(labels, outer_set).items():
                keys = rivals if n % 2 else [*rivals, key(n, cell)]
                if own >= max(keys):
                    by_ties[1 + keys.count(own)] += found
    shares = (Fraction(by_ties[ties], ties) for ties in range(1, 5))
    return (2 if n % 2 else 4) * sum(shares, Fraction())


@cache
def key(n: int, members: int) -> int:
    """The least of a set's images. On an even board, those of its complement count too."""
    bits = (n + 1) // 2
    sets = [members] if n % 2 else [members, (1 << bits) - 1 ^ members]
    return min(min(images(one, bits)) for one in sets)


def images(members: int, bits: int) -> set[int]:
    """A set's rotations, and their reversals."""
    rotations = {(members | members << bits) >> turn & (1 << bits) - 1 for turn in range(bits)}
    return rotations | {_reversed(rotation, bits) for rotation in rotations}


def square_counts(n: int, *, fixed: Squares = (), blocked: Squares = ()) -> list[list[int]]:
    """For each square, its solutions: each placement counts for the other colour's cell."""
    allowed, counts = allowed_columns(n, fixed, blocked), [[0] * n for _ in range(n)]

    def weigh(masks: _Masks, other: Counter[int], columns: int, rising: int, falling: int) -> int:
        if not masks:
            return other[(1 << n // 2) - 1 ^ _cell(columns & _ODD)]
        (row, mask), total = masks[0], 0
        untried = mask & ~(columns | rising >> row | falling >> n - row)
        while untried:
            queen = untried & -untried
            untried ^= queen
            attacks = columns | queen, rising | queen << row, falling | queen << n - row
            weight = weigh(masks[1:], other, *attacks)
            counts[row][queen.bit_length() - 1] += weight
            total += weight
        return total

    for labels, white_set in _boards(n):
        white = _masks(allowed, labels, 0, white_set)
        black = _masks(allowed, labels, 1, (1 << (n + 1) // 2) - 1 ^ white_set)
        weigh(white, _table(black), 0, 0, 0)
        weigh(black, _table(white), 0, 0, 0)
    return counts


def _boards(n: int) -> Iterator[tuple[int, int]]:
    """All labels, each with all white outer sets."""
    return ((labels, outer) for labels in _sets(n, n // 2) for outer in _outer_sets(n, labels))


def _outer_sets(n: int, labels: int) -> list[int]:
    return _sets((n + 1) // 2, (~labels & _EVEN & (1 << n) - 1).bit_count())


@cache
def _sets(bits: int, size: int) -> list[int]:
    return [sum(1 << bit for bit in chosen) for chosen in combinations(range(bits), size)]


def _reversed(members: int, bits: int) -> int:
    return int(f"{members:0{bits}b}"[::-1], 2)
