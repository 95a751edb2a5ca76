"""Which solutions a stream holds, and the fast way to go through them all once."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from puzzlecore._arguments import whole_number
from puzzlecore._simd import kernel
from puzzlecore.queens._constraints import (
    LARGEST_SEARCH,
    Squares,
    allowed_columns,
    checked_squares,
    refuse_unique_with_constraints,
    rows_crowd_each_other,
)

if TYPE_CHECKING:
    from puzzlecore.queens._search import waves32 as _waves32
    from puzzlecore.queens._search import waves64 as _waves64
else:
    _waves32, _waves64 = kernel("queens._search.waves32"), kernel("queens._search.waves64")


class Run(NamedTuple):
    """Consecutive solutions. Their number is given because the empty board takes no bytes."""

    boards: int
    columns: bytes


class Listing(NamedTuple):
    n: int
    allowed: list[int]
    unique: bool

    def runs(self) -> Iterator[Run]:
        """The solutions in order, as soon as they are found."""
        if self.n == 0:
            yield Run(1, b"")
            return
        waves = (_waves32.Waves if self.n <= 32 else _waves64.Waves)(self.allowed, self.unique)
        while (columns := waves.next_boards()) is not None:
            if columns:
                yield Run(len(columns) // self.n, columns)


def listing(n: int, fixed: Squares, blocked: Squares, unique: bool) -> Listing:
    n = whole_number("n", n, 0, LARGEST_SEARCH)
    queens, holes = checked_squares("fixed", fixed, n), checked_squares("blocked", blocked, n)
    allowed = allowed_columns(n, queens, holes)
    if unique:
        refuse_unique_with_constraints(queens, holes)
        if n:
            allowed[0] >>= n // 2  # A board that starts in the right half follows its mirror image.
    elif (queens or holes) and rows_crowd_each_other(allowed):
        allowed = [0] * n
    return Listing(n, allowed, bool(unique))
