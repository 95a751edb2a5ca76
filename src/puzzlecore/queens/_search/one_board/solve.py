"""Find one solution."""

import math
import time
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from puzzlecore._arguments import non_negative, whole_number
from puzzlecore._seeds import Rng, seed_of
from puzzlecore._simd import kernel
from puzzlecore.queens._board import LARGEST_BOARD, Board, unchecked_board
from puzzlecore.queens._constraints import (
    Squares,
    allowed_columns,
    checked_squares,
    rows_crowd_each_other,
)
from puzzlecore.queens._search.one_board.scatter import scatter
from puzzlecore.queens._search.stream import LARGEST_SEARCH

if TYPE_CHECKING:
    from puzzlecore.queens._search.one_board import retries
else:
    retries = kernel("queens._search.one_board.retries")

_SLICE_ROWS = 1 << 16
_LONG_TRY = 1 << 14  # Steps. A puzzle that outlasts such a try is hard, and not just unlucky.


def solve(
    n: int,
    *,
    fixed: Squares = (),
    blocked: Squares = (),
    rng: Rng = None,
    time_limit: float | None = None,
) -> Board | None:
    """Find one solution.

    Parameters
    ----------
    n : int
        The side of the board: up to 10 million, or up to 64 with `fixed` or `blocked`.
    fixed, blocked : iterable of (row, column)
        Squares that must, and must not, hold a queen.
    rng : int or numpy.random.Generator, optional
        Makes the solution a random one, though not all are equally likely. One seed gives one
        board on every machine. Without it, every call gives the same board.
    time_limit : float, optional
        Seconds after which to give up.

    Returns
    -------
    Board or None
        None only if there is no solution.

    Raises
    ------
    TimeoutError
        If the time ran out, which says nothing of whether there is a solution.

    Examples
    --------
    >>> solve(4, fixed=[(0, 2)])
    Board((2, 0, 3, 1))
    """
    deadline = _Deadline(time_limit)
    n = whole_number("n", n, 0, LARGEST_BOARD)
    queens, holes = checked_squares("fixed", fixed, n), checked_squares("blocked", blocked, n)
    if queens or holes:
        whole_number("with fixed or blocked squares, n", n, 0, LARGEST_SEARCH)
    elif rng is None:
        return None if n in (2, 3) else _joined(_staircases(n), deadline)
    seed = 0 if rng is None else _one_word(seed_of(rng))
    if n > LARGEST_SEARCH:
        return _joined([memoryview(scatter(n, seed, deadline.check)).cast("I")], deadline)
    allowed = allowed_columns(n, queens, holes)
    if rows_crowd_each_other(allowed):
        return None
    columns = retries.complete(allowed, seed, _LONG_TRY, deadline.check)
    return None if columns is None else unchecked_board(columns)


class _Deadline:
    def __init__(self, limit: float | None) -> None:
        self._seconds = math.inf if limit is None else non_negative("the time limit", limit)
        self._end = time.monotonic() + self._seconds

    def check(self, reserve: float = 0) -> None:
        if time.monotonic() + reserve >= self._end:
            raise TimeoutError(f"gave up after {self._seconds:g} s; there may still be a solution")


def _one_word(seed: int) -> int:
    """A seed of 64 bits that depends on all the bits of a longer one."""
    if seed.bit_length() <= 64:
        return seed
    import hashlib

    digest = hashlib.blake2b(hex(seed).encode(), digest_size=8).digest()
    return int.from_bytes(digest, "little")


def _staircases(n: int) -> list[Sequence[int]]:
    """Knight's moves down the odd columns, then down the even ones.

    The two staircases share a diagonal when n leaves 2 or 3 after division by 6. Moving a few
    queens from their ends mends that.
    """
    if n % 6 == 2:
        return [range(1, n, 2), [2, 0], range(6, n, 2), [4]]
    if n % 6 == 3:
        return [range(3, n, 2), [1], range(4, n, 2), [0, 2]]
    return [range(1, n, 2), range(0, n, 2)]


def _joined(parts: list[Sequence[int]], deadline: _Deadline) -> Board:
    """Millions of ints take a while to make. Between slices, Python sees the clock and Ctrl-C."""

    def slices() -> Iterator[Sequence[int]]:
        began = time.monotonic()
        for part in parts:
            for start in range(0, len(part), _SLICE_ROWS):
                if start:
                    # To free the ints, or to finish the board, takes half as long again.
                    deadline.check(reserve=(time.monotonic() - began) / 2)
                yield part[start : start + _SLICE_ROWS]

    return unchecked_board(chain.from_iterable(slices()))
