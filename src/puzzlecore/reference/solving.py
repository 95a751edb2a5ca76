"""Find one solution: the twins of the kernels behind `solve`, to the last random draw."""

from collections.abc import Iterator

from puzzlecore.reference._random import SplitMix
from puzzlecore.reference.boards import Squares, attack, open_squares
from puzzlecore.reference.teaching import Board

_FIRST_TRY_STEPS = 256
_DRAWS = 64
_TRADES = 1 << 14


def complete(n: int, *, fixed: Squares = (), blocked: Squares = (), seed: int = 0) -> Board | None:
    """Fill the most constrained line first, and start again, ever more rarely, when stuck."""
    random = SplitMix(seed)
    start = sorted(open_squares(n, fixed, blocked))

    def choices(queens: Squares, squares: Squares) -> list[tuple[int, int]]:
        lines = [
            [square for square in squares if square[side] == line]
            for side in (0, 1)
            for line in range(n)
            if all(queen[side] != line for queen in queens)
        ]
        return min(lines, key=len, default=[])

    def steps(queens: Squares, squares: Squares) -> Iterator[Squares | None]:
        """None before each step, and the queens when all are placed."""
        if len(queens) == n:
            yield queens
        untried = choices(queens, squares)
        while untried:
            yield None
            queen = untried.pop(random.below(len(untried)))
            yield from steps([*queens, queen], [s for s in squares if not attack(s, queen)])

    patience = _FIRST_TRY_STEPS
    while True:
        for taken, queens in enumerate(steps([], start)):
            if queens is not None:
                return tuple(column for _, column in sorted(queens))
            if taken == patience:
                break
        else:
            return None
        patience += patience // 2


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
