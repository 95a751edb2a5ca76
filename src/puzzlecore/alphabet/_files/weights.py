"""Read weights as people and spreadsheets write numbers."""

import re
from collections.abc import Iterable

from puzzlecore._arguments import quoted
from puzzlecore.alphabet._lists.scale import WEIGHT_LIMIT

_NUMERIC = re.compile(r"[-+−]?[.,]?\d[\d.,'’_\s]*+(e[-+]?\d+)?%?|nan|-?inf(inity)?", re.IGNORECASE)
# By decimal mark. Groups of digits are of three, or of two and then three as in India.
_NUMBERS = {
    mark: re.compile(
        rf"[-+]?(?=[{mark}]?\d)(?:(?!0)\d{{1,3}}([{other}'’_ ])(?:(?:\d\d\1)*|(?:\d{{3}}\1)*)"
        rf"\d{{3}}|\d*+)(?:[{mark}]\d*+)?(?:[eE][-+]?\d++)?"
    )
    for mark, other in (".,", ",.")
}
_PLAIN_SIGNS = str.maketrans("．，−\xa0\u2009\u202f", ".,-   ")


class Number(str):
    """A cell that a program stored as a number, so that its point is no mark of thousands."""


def is_numeric(cell: str) -> bool:
    """Whether the cell is meant as a number, be it a fit weight or not."""
    return _NUMERIC.fullmatch(cell) is not None


def _readings(cell: str) -> dict[str, float]:
    """The cell's value under each decimal mark that fits it."""
    text = cell.translate(_PLAIN_SIGNS)
    fits = [(mark, found) for mark, form in _NUMBERS.items() if (found := form.fullmatch(text))]
    return {mark: float(text.replace(fit[1] or " ", "").replace(",", ".")) for mark, fit in fits}


class WeightReader:
    """Reads one column, whose other numbers say whether 1.200 is a fraction or thousands."""

    def __init__(self, sample: Iterable[str], usual_mark: str, notes: list[str]) -> None:
        readings = (_readings(cell) for cell in sample if not isinstance(cell, Number))
        self._mark = next((min(marks) for marks in readings if len(marks) == 1), None)
        self._usual_mark, self._notes = usual_mark, notes

    def weight(self, cell: str) -> float:
        """The weight, or a ValueError that completes the sentence "the weight ..."."""
        is_plain = cell.isdecimal() or isinstance(cell, Number)
        readings = dict.fromkeys(".,", float(cell)) if is_plain else _readings(cell)
        if self._mark is None and len(readings) == 1:
            (self._mark,) = readings
        elif self._mark is None and len(set(readings.values())) == 2:
            self._mark = self._usual_mark
            way = "a fraction, not thousands" if self._mark in cell else "thousands, not a fraction"
            self._notes.append(f"{quoted(cell)} was read as {way}; if wrong, save it as in 1234.5")
        if (weight := readings.get(self._mark or ".")) is None:
            raise ValueError("has another decimal mark" if readings else "is not a number")
        if not 0 <= weight < WEIGHT_LIMIT:
            raise ValueError("is negative" if weight < 0 else "is too large: the limit is 2^53")
        return weight
