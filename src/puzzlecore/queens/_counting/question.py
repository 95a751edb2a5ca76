"""What is to be counted, checked, and by which method."""

from typing import NamedTuple

from puzzlecore._arguments import quoted, whole_number
from puzzlecore._run import RunOptions, stored_parameters
from puzzlecore._run.job import Json
from puzzlecore.queens._constraints import (
    Square,
    Squares,
    allowed_columns,
    checked_squares,
    refuse_unique_with_constraints,
)

MAX_N = 32
METHODS = ("colours", "join", "backtrack")
FEW_ROWS = 12  # With no more to fill, backtracking is over before another method has started.
IMAGES = {"half-turn": 2, "quarter-turn": 4}  # Of each queen.


class Question(NamedTuple):
    n: int
    fixed: list[Square]
    blocked: list[Square]
    unique: bool = False
    symmetry: str | None = None

    @classmethod
    def checked(
        cls,
        n: int,
        fixed: Squares,
        blocked: Squares,
        unique: bool = False,
        symmetry: str | None = None,
    ) -> "Question":
        n = whole_number("n", n, 0, MAX_N)
        fixed, blocked = checked_squares("fixed", fixed, n), checked_squares("blocked", blocked, n)
        if unique:
            refuse_unique_with_constraints(fixed, blocked)
        if symmetry not in (None, *IMAGES):
            raise ValueError(f"symmetry must be {' or '.join(IMAGES)}, not {quoted(symmetry)}")
        return cls(n, fixed, blocked, bool(unique), symmetry)

    @property
    def is_open(self) -> bool:
        return not self.fixed and not self.blocked

    def allowed(self) -> list[int]:
        """For each row, its columns. A symmetric solution obeys each constraint's images too."""
        fixed, blocked, last = set(self.fixed), set(self.blocked), self.n - 1
        for squares in (fixed, blocked) if self.symmetry else ():
            squares |= {(last - row, last - column) for row, column in squares}
            if self.symmetry == "quarter-turn":
                squares |= {(column, last - row) for row, column in squares}
        return allowed_columns(self.n, fixed, blocked)

    def parameters(self, method: str) -> dict[str, Json]:
        return {
            "n": self.n,
            "fixed": [list(square) for square in self.fixed],
            "blocked": [list(square) for square in self.blocked],
            "unique": self.unique,
            "method": method,
            **({"symmetry": self.symmetry} if self.symmetry else {}),
        }

    def method(self, wanted: str, options: RunOptions, choices: tuple[str, ...] = METHODS) -> str:
        if wanted not in ("auto", "colors", *METHODS):
            raise ValueError(
                f"method must be one of auto, {', '.join(METHODS)}, not {quoted(wanted)}"
            )
        if self.symmetry:
            if wanted not in ("auto", "backtrack"):
                raise ValueError(f"only backtracking counts with symmetry, not method {wanted}")
            return "backtrack"
        if wanted != "auto":
            return "colours" if wanted == "colors" else wanted
        # A run goes on as it began, even if another release or machine would choose otherwise.
        begun = stored_parameters(options).get("method")
        return begun if begun in choices else self.quickest(choices)

    def quickest(self, choices: tuple[str, ...] = METHODS) -> str:
        allowed = self.allowed()
        if sum(mask.bit_count() > 1 for mask in allowed) <= FEW_ROWS:
            return "backtrack"
        if self.is_open:
            return "colours"
        from puzzlecore.queens._counting.costs import quickest

        return quickest(allowed, choices)
