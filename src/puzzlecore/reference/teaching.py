"""Four ways to solve the N-queens puzzle, from the most naive to the most frugal.

Each gives the same boards in the same order, and counts in `steps` the queens that it places.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

Board: TypeAlias = tuple[int, ...]


@dataclass
class Steps:
    """How many queens a solver has placed."""

    count: int = 0


def is_safe(board: Board, column: int) -> bool:
    """Whether a queen in this column of the next row is out of the others' reach."""
    return all(abs(column - other) not in (0, len(board) - row) for row, other in enumerate(board))


def brute_force(n: int, steps: Steps | None = None) -> Iterator[Board]:
    """Set out every board with one queen in each row, and only then look at it."""
    steps = steps or Steps()
    for board in itertools.product(range(n), repeat=n):
        steps.count += n
        if all(is_safe(board[:row], board[row]) for row in range(n)):
            yield board


def eager(n: int, steps: Steps | None = None) -> list[Board]:
    """List every safe board of one row, then of two, and so on."""
    steps = steps or Steps()
    boards: list[Board] = [()]
    for _ in range(n):
        boards = [(*board, new) for board in boards for new in range(n) if is_safe(board, new)]
        steps.count += len(boards)
    return boards


def backtracking(n: int, steps: Steps | None = None) -> Iterator[Board]:
    """Keep one board. Add a queen where one fits, and otherwise move the last one on."""
    steps = steps or Steps()
    board: Board = ()
    column = 0
    while True:
        if len(board) == n and column == 0:
            yield board
        if column < n and is_safe(board, column):
            board, column = (*board, column), 0
            steps.count += 1
        elif column < n:
            column += 1
        elif board:
            board, column = board[:-1], board[-1] + 1
        else:
            return


class Cached:
    """Boards that are made when first asked for, and then kept."""

    def __init__(self, boards: Iterator[Board]) -> None:
        self._coming = boards
        self._kept: list[Board] = []

    def __iter__(self) -> Iterator[Board]:
        for index in itertools.count():
            if index == len(self._kept):
                self._kept += itertools.islice(self._coming, 1)
            if index == len(self._kept):
                return
            yield self._kept[index]

    def take(self, k: int) -> list[Board]:
        """The first `k` boards."""
        return list(itertools.islice(self, k))


def lazy(n: int, steps: Steps | None = None) -> Cached:
    """The eager solver with a generator in place of each list, and a cache at the end."""
    steps = steps or Steps()

    def one_more_row(boards: Iterator[Board]) -> Iterator[Board]:
        for board in boards:
            for new in range(n):
                if is_safe(board, new):
                    steps.count += 1
                    yield (*board, new)

    boards: Iterator[Board] = iter([()])
    for _ in range(n):
        boards = one_more_row(boards)
    return Cached(boards)
