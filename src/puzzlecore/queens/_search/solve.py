"""Find one solution."""

from collections.abc import Sequence
from itertools import chain

from puzzlecore._arguments import whole_number
from puzzlecore._seeds import Rng, seed_of
from puzzlecore.queens._board import LARGEST_BOARD, Board, unchecked_board
from puzzlecore.queens._constraints import (
    LARGEST_SEARCH,
    Squares,
    allowed_columns,
    checked_squares,
    rows_crowd_each_other,
)
from puzzlecore.queens._search.complete import complete
from puzzlecore.queens._search.scatter import scatter

_SLICE_ROWS = 1 << 16


def solve(n: int, *, fixed: Squares = (), blocked: Squares = (), rng: Rng = None) -> Board | None:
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

    Returns
    -------
    Board or None
        None only if there is no solution.

    Examples
    --------
    >>> solve(4, fixed=[(0, 2)])
    Board((2, 0, 3, 1))
    """
    n = whole_number("n", n, 0, LARGEST_BOARD)
    queens, holes = checked_squares("fixed", fixed, n), checked_squares("blocked", blocked, n)
    if queens or holes:
        whole_number("with fixed or blocked squares, n", n, 0, LARGEST_SEARCH)
    elif rng is None:
        return _staircases(n)
    seed = 0 if rng is None else _one_word(seed_of(rng))
    if n > LARGEST_SEARCH:
        return _joined(memoryview(scatter(n, seed)).cast("I"))
    allowed = allowed_columns(n, queens, holes)
    columns = None if rows_crowd_each_other(allowed) else complete(allowed, seed)
    return None if columns is None else unchecked_board(columns)


def _one_word(seed: int) -> int:
    """A seed of 64 bits that depends on all the bits of a longer one."""
    if seed.bit_length() <= 64:
        return seed
    import hashlib

    digest = hashlib.blake2b(hex(seed).encode(), digest_size=8).digest()
    return int.from_bytes(digest, "little")


def _staircases(n: int) -> Board | None:
    """Knight's moves down the odd columns, then down the even ones.

    The two staircases share a diagonal when n leaves 2 or 3 after division by 6. Moving a few
    queens from their ends mends that.
    """
    if n in (2, 3):
        return None
    if n % 6 == 2:
        return _joined(range(1, n, 2), [2, 0], range(6, n, 2), [4])
    if n % 6 == 3:
        return _joined(range(3, n, 2), [1], range(4, n, 2), [0, 2])
    return _joined(range(1, n, 2), range(0, n, 2))


def _joined(*parts: Sequence[int]) -> Board:
    """Millions of ints take a while to make. Between slices, Python can see Ctrl-C."""
    slices = (
        part[start : start + _SLICE_ROWS]
        for part in parts
        for start in range(0, len(part), _SLICE_ROWS)
    )
    return unchecked_board(chain.from_iterable(slices))
