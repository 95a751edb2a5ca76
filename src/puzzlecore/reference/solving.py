"""Find one solution: the twins of the kernels behind `solve`, to the last random draw."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from puzzlecore.reference._random import SplitMix
from puzzlecore.reference.boards import Squares, attack, open_squares
from puzzlecore.reference.teaching import Board

_FIRST_TRY_STEPS = 256
_LONG_TRY = 1 << 14
_STEADY_SHARE = 4
_DRAWS = 64
_TRADES = 1 << 14


class _Completion:
    """Fill the most constrained line first. If it learns, lines that have failed come sooner."""

    def __init__(self, n: int, squares: Squares, random: SplitMix, learns: bool) -> None:
        self.n, self.random, self.learns = n, random, learns
        self.failures: Counter[tuple[int, int]] = Counter()
        self.board: Board | None = None
        self.progress = self.steps([], sorted(squares))
        self.going = next(self.progress, False)

    def pursue(self, steps: int) -> bool:
        """Take at most so many steps, and say whether the search is over."""
        self.going = self.going and sum(islice(self.progress, steps)) == steps
        return not self.going

    def steps(self, queens: Squares, squares: Squares) -> Iterator[bool]:
        """Pause before each step."""
        if len(queens) == self.n:
            self.board = tuple(column for _, column in sorted(queens))
            return
        untried = self.choices(queens, squares)
        while untried and self.board is None:
            yield True
            queen = untried.pop(self.random.below(len(untried)))
            yield from self.steps([*queens, queen], [s for s in squares if not attack(s, queen)])

    def choices(self, queens: Squares, squares: Squares) -> list[tuple[int, int]]:
        lines = {
            (side, line): [square for square in squares if square[side] == line]
            for side in (0, 1)
            for line in range(self.n)
            if all(queen[side] != line for queen in queens)
        }

        def cost(line: tuple[int, int]) -> int:
            return (len(lines[line]) - 1) * ((1 << 48) // (1 + self.failures[line]))

        if empty := [line for line in lines if not lines[line]]:
            self.failures[min(empty, key=lambda line: (line[0], cost(line)))] += self.learns
            return []
        return lines[min(lines, key=cost)]


def complete(n: int, *, fixed: Squares = (), blocked: Squares = (), seed: int = 0) -> Board | None:
    """Start again, ever more rarely. Long tries take turns with a search that goes on."""
    squares, random = open_squares(n, fixed, blocked), SplitMix(seed)
    steady = _Completion(n, squares, SplitMix(~seed % 2**64), learns=True)
    steps = _FIRST_TRY_STEPS
    while True:
        restarted = _Completion(n, squares, random, learns=False)
        if restarted.pursue(steps):
            return restarted.board
        if steps >= _LONG_TRY and steady.pursue(_STEADY_SHARE * steps):
            return steady.board
        steps += steps // 2


class _Scatter:
    def __init__(self, n: int, seed: int) -> None:
        self.columns = list(range(n))
        self.random = SplitMix(seed)
        self.held: set[tuple[str, int]] = set()
        self.placed: set[int] = set()

    def attempt(self) -> bool:
        self.held, self.placed = set(), set()
        rows = range(len(self.columns))
        for row in rows:
            self.place(row)
        return all(row in self.placed or self.trade(row) for row in rows)

    def place(self, row: int) -> None:
        for _ in range(_DRAWS):
            other = row + self.random.below(len(self.columns) - row)
            diagonals = _diagonals(row, self.columns[other])
            if not diagonals & self.held:
                self.settle(row, other, diagonals)
                return

    def trade(self, row: int) -> bool:
        for _ in range(_TRADES):
            other = self.random.below(len(self.columns))
            lifted = _diagonals(other, self.columns[other])
            ours = _diagonals(row, self.columns[other])
            theirs = _diagonals(other, self.columns[row])
            if other in self.placed and not ours & theirs and (ours | theirs) & self.held <= lifted:
                self.held -= lifted
                self.settle(row, other, ours | theirs)
                return True
        return False

    def settle(self, row: int, other: int, diagonals: set[tuple[str, int]]) -> None:
        self.columns[row], self.columns[other] = self.columns[other], self.columns[row]
        self.held |= diagonals
        self.placed.add(row)


def _diagonals(row: int, column: int) -> set[tuple[str, int]]:
    return {("rising", row + column), ("falling", row - column)}


def scatter(n: int, seed: int) -> Board:
    """Draw a safe column for each row, and trade columns for the rows that find none.

    For large boards: it never ends on one that has no solution.
    """
    board = _Scatter(n, seed)
    while not board.attempt():
        pass
    return tuple(board.columns)
