"""What is to be counted."""

from typing import NamedTuple

from puzzlecore._arguments import quoted, whole_number
from puzzlecore._run.job import Json
from puzzlecore.queens._constraints import (
    Square,
    Squares,
    allowed_columns,
    checked_squares,
    refuse_unique_with_constraints,
)

MAX_N = 32
QUEENS_IN_ORBIT = {
    "half-turn": 2,
    "quarter-turn": 4,
}  # A queen and its images by the turn.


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
        if symmetry not in (None, *QUEENS_IN_ORBIT):
            raise ValueError(
                f"symmetry must be {' or '.join(QUEENS_IN_ORBIT)}, not {quoted(symmetry)}"
            )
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

    def parameters(self) -> dict[str, Json]:
        """As a checkpoint holds it."""
        return {
            "n": self.n,
            "fixed": [list(square) for square in self.fixed],
            "blocked": [list(square) for square in self.blocked],
            "unique": self.unique,
            **({"symmetry": self.symmetry} if self.symmetry else {}),
        }

    @classmethod
    def from_parameters(cls, parameters: dict[str, Json]) -> "Question":
        n, fixed, blocked = parameters["n"], parameters["fixed"], parameters["blocked"]
        return cls.checked(n, fixed, blocked, parameters["unique"], parameters.get("symmetry"))
