"""A matrix's cells as whole numbers over one denominator, with no rounding at all."""

from fractions import Fraction

import numpy as np

from puzzlecore._ordering.proof.cuts.margins import Items, Margins
from puzzlecore.ranking._points import Numbers, Points

_MANTISSA_BITS = 53
_BAND = 32  # Rows that are added at a time.


class ExactCells:
    """They are the points where those are exact, and otherwise as long as they need to be."""

    def __init__(self, points: Points) -> None:
        self._points, given = points, points.given
        self._cells = points.cells if given is None else given
        self._are_floats = self._cells.dtype == np.float64
        self.denominator = points.denominator if given is None else points.given_denominator
        if self._are_floats:
            least = min(np.abs(row[row != 0]).min(initial=1) for row in self._cells)
            self.denominator = 2 ** (_MANTISSA_BITS - int(np.frexp(least)[1]))

    def margins(self) -> Margins:
        margins = self._points.cells - self._points.cells.T
        if self._points.is_exact:
            return Margins(margins)
        wins = np.asarray(self._cells > self._cells.T, bool)
        np.maximum(margins, 1, out=margins, where=wins)
        np.minimum(margins, -1, out=margins, where=wins.T)
        return Margins(margins, self)

    def row(self, row: int) -> list[int]:
        return self._wholes(self._cells[row])

    def each(self, winners: Items, losers: Items) -> list[int]:
        wins, losses = self._cells[winners, losers], self._cells[losers, winners]
        return [a - b for a, b in zip(self._wholes(wins), self._wholes(losses), strict=True)]

    def score(self, order: Items) -> int:
        return int(self._points.above(order) * self.denominator)

    def top(self, rows: Items) -> int:
        total = Fraction(0)
        for first in range(0, len(rows), _BAND):
            band, later = rows[first : first + _BAND], rows[first:]
            ahead, behind = self._cells[np.ix_(band, later)], self._cells[np.ix_(later, band)]
            total += self._points.added(np.triu(np.maximum(ahead, behind.T)))
        return int(total * self.denominator)

    def _wholes(self, cells: Numbers) -> list[int]:
        numbers: list[int] = cells.tolist()
        if not self._are_floats:
            return numbers
        ratios = map(float.as_integer_ratio, cells.tolist())
        return [above * (self.denominator // below) for above, below in ratios]
