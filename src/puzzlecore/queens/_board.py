"""A board: one queen in each row."""

from collections.abc import Iterable, Mapping, Set
from itertools import islice
from typing import Self, SupportsIndex

from puzzlecore._arguments import quoted, whole_number
from puzzlecore._public import public
from puzzlecore.queens import _drawing
from puzzlecore.queens._attacks import attacks

LARGEST_BOARD = 10_000_000
_LONGEST_REPR = 100  # In queens.
_REPR_ENDS = 5


@public
class Board(tuple[int, ...]):
    """A tuple of columns: ``board[row]`` is where that row's queen stands, counting from 0.

    `print` shows it as a chessboard, and so does a notebook.

    Parameters
    ----------
    columns : iterable of int
        Up to 10 million, each from 0 to n - 1. The queens may attack each other.

    Examples
    --------
    >>> Board([1, 3, 0, 2]).is_solution
    True
    >>> Board([1, 3, 2, 0]).conflicts()
    [(1, 2)]
    """

    __slots__ = ()

    def __new__(cls, columns: Iterable[SupportsIndex]) -> Self:
        return super().__new__(cls, _checked(columns))

    @property
    def is_solution(self) -> bool:
        """Whether no queen attacks another."""
        return not attacks(self, 1)

    def conflicts(self) -> list[tuple[int, int]]:
        """The pairs of rows whose queens attack each other, in sorted order.

        As in chess, a queen does not attack through another: three in a line make two pairs.
        """
        return sorted(attacks(self, 3 * len(self)))

    def symmetries(self) -> list["Board"]:
        """The distinct turns and reflections of this board, itself included, in sorted order.

        If two queens share a column, the images that would put them in one row are left out.
        """
        n = len(self)
        rows = [-1] * n
        for row, column in enumerate(self):
            rows[column] = row
        images = set()
        for board in [tuple(self)] if -1 in rows else [tuple(self), tuple(rows)]:
            mirrored = tuple(n - 1 - column for column in board)
            images |= {board, board[::-1], mirrored, mirrored[::-1]}
        return [unchecked_board(image) for image in sorted(images)]

    def __repr__(self) -> str:
        if len(self) <= _LONGEST_REPR:
            return f"Board({tuple(self)})"
        ends = ", ".join(map(str, [*self[:_REPR_ENDS], "...", *self[-_REPR_ENDS:]]))
        return f"<Board of {len(self):,} queens: {ends}>"

    def __str__(self) -> str:
        return _drawing.grid(self) if 0 < len(self) <= _drawing.LARGEST_GRID else repr(self)

    def _repr_svg_(self) -> str | None:
        if not 0 < len(self) <= _drawing.LARGEST_PICTURE:
            return None
        return _drawing.svg(self, {row for pair in self.conflicts() for row in pair})


def unchecked_board(columns: Iterable[int]) -> Board:
    """A board of columns that are known to be plain ints in range."""
    return tuple.__new__(Board, columns)


def _checked(columns: Iterable[SupportsIndex]) -> list[int]:
    if isinstance(columns, str | Mapping | Set) or not isinstance(columns, Iterable):
        raise TypeError(f"a board takes a sequence of columns, not {quoted(columns)}")
    given = list(islice(columns, LARGEST_BOARD + 1))
    n = len(given)
    if n > LARGEST_BOARD:
        raise ValueError(f"a board holds at most {LARGEST_BOARD:,} queens")
    return [
        column
        if type(column) is int and 0 <= column < n
        else whole_number(f"the column in row {row}", column, 0, n - 1)
        for row, column in enumerate(given)
    ]
