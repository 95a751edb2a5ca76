"""What is to be counted."""

from functools import cached_property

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


# An image of the board is a sum of these. It is transposed first. Checkpoints hold the numbers.
MIRRORED, FLIPPED, TRANSPOSED = 1, 2, 4


class Question:
    """The squares are as the user gave them. The methods count them on an `image` of the board."""

    def __init__(
        self,
        n: int,
        fixed: list[Square],
        blocked: list[Square],
        unique: bool = False,
        symmetry: str | None = None,
    ) -> None:
        self.n, self.fixed, self.blocked = n, fixed, blocked
        self.unique, self.symmetry = unique, symmetry
        self.image = 0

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
        """For each row of the image, a mask of its columns."""
        return self._masks.copy()

    @cached_property
    def _masks(self) -> list[int]:
        """A symmetric solution obeys each constraint's images too."""
        fixed, blocked, last = set(self.fixed), set(self.blocked), self.n - 1
        for squares in (fixed, blocked) if self.symmetry else ():
            squares |= {(last - row, last - column) for row, column in squares}
            if self.symmetry == "quarter-turn":
                squares |= {(column, last - row) for row, column in squares}
        return allowed_columns(self.n, fixed, blocked)

    def images(self) -> list["Question"]:
        """The same question on each of the eight images, by their numbers. This must be image 0."""
        n = self.n
        images: list[Question] = []
        rows = [f"{mask:0{n}b}"[::-1] for mask in self._masks]
        for lines in (rows, ["".join(column) for column in zip(*rows, strict=True)]):
            plain, mirrored = ([int(line[::step], 2) for line in lines] for step in (-1, 1))
            for masks in (plain, mirrored, plain[::-1], mirrored[::-1]):
                image = Question(n, self.fixed, self.blocked, self.unique, self.symmetry)
                image.image, image._masks = len(images), masks
                images.append(image)
        return images

    def as_given(self, by_square: list[int]) -> list[int]:
        """Move a number for each square of the image, row by row, back to the given board."""
        n = self.n
        rows = [by_square[row * n : (row + 1) * n] for row in range(n)]
        if self.image & FLIPPED:
            rows.reverse()
        if self.image & MIRRORED:
            rows = [row[::-1] for row in rows]
        lines = zip(*rows, strict=True) if self.image & TRANSPOSED else rows
        return [number for line in lines for number in line]

    def parameters(self) -> dict[str, Json]:
        """As a checkpoint holds it."""
        return {
            "n": self.n,
            "fixed": [list(square) for square in self.fixed],
            "blocked": [list(square) for square in self.blocked],
            "unique": self.unique,
            **({"symmetry": self.symmetry} if self.symmetry else {}),
            **({"image": self.image} if self.image else {}),
        }

    @classmethod
    def from_parameters(cls, parameters: dict[str, Json]) -> "Question":
        n, fixed, blocked = parameters["n"], parameters["fixed"], parameters["blocked"]
        given = cls.checked(n, fixed, blocked, parameters["unique"], parameters.get("symmetry"))
        image = whole_number("image", parameters.get("image", 0), 0, 0 if given.is_open else 7)
        return given.images()[image] if image else given
