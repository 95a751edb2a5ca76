"""Which solutions a stream holds, and the fast way to go through them all once."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from puzzlecore._arguments import whole_number
from puzzlecore._simd import kernel
from puzzlecore.queens._constraints import (
    Squares,
    allowed_columns,
    checked_squares,
    refuse_unique_with_constraints,
    rows_crowd_each_other,
)
from puzzlecore.queens._search.stream import LARGEST_SEARCH, CachedSearch

if TYPE_CHECKING:
    from puzzlecore.queens._search import waves
else:
    waves = kernel("queens._search.waves")

LARGEST_PLAIN = 12  # Up to here, the plain search of a puzzle takes milliseconds any way up.


class BoardRun(NamedTuple):
    """Consecutive solutions. Their number is given because the empty board takes no bytes."""

    boards: int
    columns: bytes


class Listing(NamedTuple):
    n: int
    allowed: list[int]
    unique: bool
    is_large_puzzle: bool

    def search(self) -> CachedSearch:
        """The search behind a stream, which keeps what it finds."""
        kind = waves.ProbingSearch if self.is_large_puzzle else waves.LeapingSearch
        return kind(self.allowed, self.unique)

    def runs(self) -> Iterator[BoardRun]:
        """The solutions in order, as soon as they are found."""
        if self.n == 0:
            yield BoardRun(1, b"")
            return
        lister = waves.Waves(self.allowed, self.unique, self.is_large_puzzle)
        while (columns := lister.next_boards()) is not None:
            if columns:
                yield BoardRun(len(columns) // self.n, columns)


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
    return Listing(n, allowed, bool(unique), bool(queens or holes) and n > LARGEST_PLAIN)
