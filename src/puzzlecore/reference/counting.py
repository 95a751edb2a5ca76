"""Count solutions: the twins of the backtracking, join and symmetry kernels."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from puzzlecore.reference.boards import Squares, attack, open_squares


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
