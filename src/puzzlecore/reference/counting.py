"""Count solutions: the twins of the kernels for backtracking, the join, symmetry and costs."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from typing import TypeVar

from puzzlecore.reference._random import SplitMix
from puzzlecore.reference.boards import Squares, attack, open_squares

_Child = TypeVar("_Child")
_Squares = list[tuple[int, int]]


def allowed_columns(n: int, fixed: Squares = (), blocked: Squares = ()) -> list[int]:
    """For each row, a mask of the columns where its queen may stand."""
    allowed = [0] * n
    for row, column in open_squares(n, fixed, blocked):
        allowed[row] |= 1 << column
    return allowed


def backtrack(n: int, *, fixed: Squares = (), blocked: Squares = ()) -> int:
    """Count by bitmask backtracking. An open board's first queen keeps to one side."""
    if fixed or blocked or n == 0:
        return _completions(allowed_columns(n, fixed, blocked))
    later_rows, left_side = [(1 << n) - 1] * (n - 1), (1 << n // 2) - 1
    in_the_middle = _completions([1 << n // 2, *later_rows]) if n % 2 else 0
    return 2 * _completions([left_side, *later_rows]) + in_the_middle


def _completions(allowed: list[int]) -> int:
    last = len(allowed) - 1

    def below(row: int, columns: int, left: int, right: int) -> int:
        untried = allowed[row] & ~(columns | left | right)
        if row == last:
            return 1 if untried else 0
        found = 0
        while untried:
            queen = untried & -untried
            untried ^= queen
            found += below(row + 1, columns | queen, (left | queen) << 1, (right | queen) >> 1)
        return found

    return below(0, 0, 0, 0) if allowed else 1


def halves(rows: Sequence[int], columns: int, n: int) -> Iterator[tuple[int, int]]:
    """The diagonals that each half sends across the cut: those moving right, and those left.

    `rows` runs from the edge to the cut. Bit j is the crossing between columns j and j + 1.
    """

    def below(row: int, free: int, rightward: int, leftward: int) -> Iterator[tuple[int, int]]:
        if row == len(rows):
            yield rightward >> 1 & (1 << n - 1) - 1, leftward
            return
        untried = rows[row] & free & ~(rightward | leftward)
        while untried:
            queen = untried & -untried
            untried ^= queen
            yield from below(
                row + 1, free ^ queen, (rightward | queen) << 1, (leftward | queen) >> 1
            )

    return below(0, columns, 0, 0)


def disjoint_pairs(tops: Sequence[int], bottoms: Sequence[int]) -> int:
    """The pairs of signatures that share no bit, with one bitset of the bottoms for each bit."""
    having = [
        int("".join("01"[bottom >> bit & 1] for bottom in bottoms), 2)
        for bit in range(max(bottoms, default=0).bit_length())
    ]
    found = 0
    for top in tops:
        clashing = 0
        for bit, bitset in enumerate(having):
            if top >> bit & 1:
                clashing |= bitset
        found += len(bottoms) - clashing.bit_count()
    return found


def join_unit(allowed: Sequence[int], columns: int) -> int:
    """The solutions whose bottom half uses exactly these columns."""
    n = len(allowed)
    top_rows, bottom_rows = allowed[: (n + 1) // 2], allowed[(n + 1) // 2 :][::-1]
    tops = [right << n | left for right, left in halves(top_rows, (1 << n) - 1 ^ columns, n)]
    # A diagonal that moves right on its way down moves left on its way up.
    bottoms = [left << n | right for right, left in halves(bottom_rows, columns, n)]
    return disjoint_pairs(tops, bottoms)


def join(n: int, *, fixed: Squares = (), blocked: Squares = ()) -> int:
    """Count by the half-board join. On an open board, a set of columns stands for its orbit."""
    if n == 0:
        return 1
    allowed, found = allowed_columns(n, fixed, blocked), 0
    for chosen in combinations(range(n), n // 2):
        columns = sum(1 << column for column in chosen)
        orbit = {columns}
        if not fixed and not blocked:
            orbit.add(sum(1 << n - 1 - column for column in chosen))
            if n % 2 == 0:
                orbit |= {(1 << n) - 1 ^ image for image in orbit}
        if columns == min(orbit):
            found += len(orbit) * join_unit(allowed, columns)
    return found


def unchanged_by_turn(n: int, quarter_turns: int) -> int:
    """The solutions that one or two quarter turns leave as they are."""

    def completions(queens: set[tuple[int, int]]) -> int:
        if len(queens) == n:
            return 1
        row = min(set(range(n)) - {row for row, _ in queens})
        found = 0
        for column in range(n):
            turned = [(row, column), (column, n - 1 - row), (n - 1 - row, n - 1 - column)]
            images = set([*turned, (n - 1 - column, row)][::quarter_turns])
            if not images & queens and not any(
                attack(image, other) for image in images for other in queens | images - {image}
            ):
                found += completions(queens | images)
        return found

    return completions(set())


def unique(n: int) -> int:
    """The solutions that differ by more than a turn or a reflection, by Burnside's lemma."""
    return 1 if n < 2 else (join(n) + unchanged_by_turn(n, 2) + 2 * unchanged_by_turn(n, 1)) // 8


def tightest(n: int, *, fixed: Squares = (), blocked: Squares = (), path: int = 1) -> int:
    """Count by filling the row or column that has the fewest open squares.

    The bits of a path below its highest one, from the lowest, each keep half of the choices.
    """

    def below(queens: _Squares, squares: _Squares, path: int) -> int:
        if len(queens) == n:
            return path.bit_count() == 1
        choices = _tightest_line(n, queens, squares)
        while path > 1 and len(choices) > 1:
            half = len(choices) // 2
            choices, path = choices[half:] if path & 1 else choices[:half], path >> 1
        return sum(below(*_placed(queens, squares, queen), path) for queen in choices)

    return below([], sorted(open_squares(n, fixed, blocked)), path)


def _tightest_line(n: int, queens: _Squares, squares: _Squares) -> _Squares:
    lines = [
        [square for square in squares if square[side] == line]
        for side in (0, 1)
        for line in range(n)
        if all(queen[side] != line for queen in queens)
    ]
    return min(lines, key=len, default=[])


def _placed(
    queens: _Squares, squares: _Squares, queen: tuple[int, int]
) -> tuple[_Squares, _Squares]:
    return [*queens, queen], [square for square in squares if not attack(square, queen)]


def tightest_choices(n: int, squares: Squares, sample: int) -> list[tuple[int, int]]:
    """At each depth of that search, the positions in a sample and the choices that they have."""
    random, found = SplitMix(0), []
    positions: list[tuple[_Squares, _Squares]] = [([], sorted(squares))]
    while positions:
        children = [(*at, queen) for at in positions for queen in _tightest_line(n, *at)]
        found.append((len(positions), len(children)))
        positions = [_placed(*child) for child in _thinned(children, sample, random)]
    return found


def partial_boards(rows: Sequence[tuple[int, int]], sample: int) -> list[float]:
    """About how many partial boards there are after each (row, mask), from a thinned sample."""
    random, weight, sizes = SplitMix(0), 1.0, []
    boards: list[_Squares] = [[]]
    for row, mask in rows:
        children = [
            [*board, (row, column)]
            for board in boards
            for column in range(mask.bit_length())
            if mask >> column & 1 and not any(attack((row, column), queen) for queen in board)
        ]
        sizes.append(weight * len(children))
        boards = _thinned(children, sample, random)
        weight = sizes[-1] / max(1, len(boards))
    return sizes


def _thinned(children: list[_Child], sample: int, random: SplitMix) -> list[_Child]:
    """One from each of some equal stretches."""
    size = min(sample, len(children))
    starts = [at * len(children) // max(1, size) for at in range(size + 1)]
    return [children[start + random.below(stop - start)] for start, stop in pairwise(starts)]
