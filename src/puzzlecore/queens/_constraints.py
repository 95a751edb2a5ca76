"""Fixed and blocked squares, as a mask of allowed columns for each row."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from puzzlecore._arguments import quoted, whole_number

Square: TypeAlias = tuple[int, int]
Squares: TypeAlias = Iterable[Sequence[int]]


def checked_squares(name: str, squares: Squares, n: int) -> list[Square]:
    """The distinct squares in sorted order, if all are (row, column) pairs on the board."""
    if not isinstance(squares, Iterable):
        raise TypeError(f"{name} must hold (row, column) pairs, not {quoted(squares)}")
    found = set()
    for square in squares:
        try:
            row, column = square
        except (TypeError, ValueError):
            raise TypeError(f"{name} must hold (row, column) pairs, not {quoted(square)}") from None
        if type(row) is type(column) is int and 0 <= row < n and 0 <= column < n:
            found.add((row, column))  # Far quicker than the checks below.
            continue
        try:
            found.add(
                (
                    whole_number(f"a {name} row", row, 0, n - 1),
                    whole_number(f"a {name} column", column, 0, n - 1),
                )
            )
        except ValueError:
            raise ValueError(
                f"the {name} square ({quoted(int(row))}, {quoted(column)}) is off the "
                f"{n}x{n} board; rows and columns count from 0"
            ) from None
    return sorted(found)


def refuse_unique_with_constraints(fixed: list[Square], blocked: list[Square]) -> None:
    if fixed or blocked:
        raise ValueError(
            "unique cannot be combined with fixed or blocked squares: "
            "a turned or mirrored board need not obey them"
        )


def allowed_columns(n: int, fixed: Iterable[Square], blocked: Iterable[Square]) -> list[int]:
    """For each row, a mask without the columns that are blocked or that a fixed queen attacks."""
    allowed = [(1 << n) - 1] * n
    for row, column in blocked:
        allowed[row] &= ~(1 << column)
    for row, column in fixed:
        queen = 1 << column
        for other in range(n):
            distance = abs(other - row)
            attacked = queen | queen << distance | queen >> distance
            allowed[other] &= ~attacked if distance else queen
    return allowed


def rows_crowd_each_other(allowed: list[int]) -> bool:
    """Whether some rows have fewer columns, or diagonals, between them than they have queens.

    There is then no solution, but a search would try every way to seat all but one of them.
    """
    n = len(allowed)
    rising = [mask << row for row, mask in enumerate(allowed)]
    falling = [mask << n - row for row, mask in enumerate(allowed)]
    return not all(map(_each_can_have_its_own_bit, [allowed, rising, falling]))


def _each_can_have_its_own_bit(masks: list[int]) -> bool:
    """Bipartite matching, by augmenting paths."""
    owners: dict[int, int] = {}
    taken = tried = 0

    def seat(row: int) -> bool:
        nonlocal taken, tried
        while untried := masks[row] & ~tried:
            choices = untried & ~taken or untried
            bit = choices & -choices
            tried |= bit
            if not taken & bit or seat(owners[bit]):
                owners[bit] = row
                taken |= bit
                return True
        return False

    for row in range(len(masks)):
        tried = 0
        if not seat(row):
            return False
    return True
