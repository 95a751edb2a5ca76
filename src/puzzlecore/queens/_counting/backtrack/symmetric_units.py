"""The units of the searches for symmetric solutions. Checkpoints rely on their numbers."""

from puzzlecore.queens._counting.backtrack import symmetric_kernel
from puzzlecore.queens._counting.numbering import Family, Shuffled, Units
from puzzlecore.queens._counting.question import Question


class SymmetricPrefixes(Family):
    """Solutions that a turn leaves unchanged. A unit is the columns of the first rows, base n."""

    def __init__(
        self, allowed: list[int], images: int, rows: int, mirror: bool, weight: int = 1
    ) -> None:
        self._allowed, self._images, self._rows, self._mirror = allowed, images, rows, mirror
        self._weight = 2 * weight if mirror else weight
        self.size = len(allowed) ** rows

    def count(self, units: list[int], stop: bytearray) -> int:
        n, found = len(self._allowed), 0
        for unit in units:
            # No first queen is its own mirror image: that column holds the centre queen.
            if self._mirror and 2 * (unit // n ** (self._rows - 1)) >= n - 1:
                continue
            allowed = self._allowed.copy()
            for row in reversed(range(self._rows)):
                unit, column = divmod(unit, n)
                allowed[row] &= 1 << column
            found += symmetric_kernel.count(allowed, self._images, stop)
        return self._weight * found


def prefix_rows(n: int) -> int:
    """Enough that a unit takes seconds at most."""
    return 2 if n <= 24 else 3 if n <= 28 else 4


def burnside_terms(question: Question, rows: int, weight: int = 1) -> list[Family]:
    """What `unique` adds to a count: unique = (all + half-turn + 2 * quarter-turn) / 8."""
    if not question.unique or question.n < 2:
        return []
    allowed = question.allowed()
    return [
        SymmetricPrefixes(allowed, 2, rows, True, weight),
        SymmetricPrefixes(allowed, 4, rows, True, 2 * weight),
    ]


def burnside_units(question: Question, divisor: int) -> list[Units]:
    """Those terms as a list of their own, to follow the units of a method with this divisor."""
    terms = burnside_terms(question, prefix_rows(question.n), divisor)
    return [Shuffled(terms, 1)] if terms else []
