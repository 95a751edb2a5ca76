"""Numbers as people and spreadsheets write them, read exactly."""

import re
from collections.abc import Iterable
from decimal import Decimal

from puzzlecore._arguments import quoted

_NUMERIC = re.compile(r"[-+−]?[.,]?\d[\d.,'’_\s]*(e[-+]?\d+)?%?|nan|-?inf(inity)?", re.IGNORECASE)
# By decimal mark. Groups of digits are of three, or of two and then three as in India.
_NUMBERS = {
    mark: re.compile(
        rf"[-+]?(?=[{mark}]?\d)(?:(?!0)\d{{1,3}}([{other}'’_ ])(?:(?:\d\d\1)*|(?:\d{{3}}\1)*)"
        rf"\d{{3}}|\d*)(?:[{mark}]\d*)?(?:[eE][-+]?\d{{1,4}})?"
    )
    for mark, other in (".,", ",.")
}
_PLAIN = re.compile(r"-?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,4})?")  # As programs write them.
_PLAIN_SIGNS = str.maketrans("．，−\xa0\u2009\u202f", ".,-   ")
_LONGEST_INT = 100  # In digits; `int` refuses a few thousand, and Decimal does not.


class Stored(str):
    """A cell that a program stored as a number, so that its point is no mark of thousands."""

    __slots__ = ()


def is_numeric(cell: str) -> bool:
    """Whether the cell is meant as a number, be it a usable one or not."""
    return _NUMERIC.fullmatch(cell) is not None


def is_run(cells: Iterable[str | int]) -> bool:
    """Whether the cells count up from 0 or 1, as an index does."""
    rest = iter(cells)
    first = str(next(rest, 0))
    if first not in ("0", "1"):
        return False
    return all(str(cell) == str(number) for number, cell in enumerate(rest, int(first) + 1))


def _readings(cell: str) -> dict[str, Decimal]:
    """The cell's value under each decimal mark that fits it."""
    text = cell if cell.isascii() else cell.translate(_PLAIN_SIGNS)
    fits = [(mark, found) for mark, form in _NUMBERS.items() if (found := form.fullmatch(text))]
    return {mark: Decimal(text.replace(fit[1] or " ", "").replace(",", ".")) for mark, fit in fits}


class NumberReader:
    """Reads cells that share a decimal mark, and so say whether 1.200 is a fraction or thousands.

    Call `finish` after the last, since a late cell may settle it.
    """

    def __init__(self, sample: Iterable[str], decimal: str | None, separator: str | None) -> None:
        readings = (_readings(cell) for cell in sample if not isinstance(cell, Stored))
        self.mark = decimal or next((min(marks) for marks in readings if len(marks) == 1), None)
        self._usual_mark = "," if separator == ";" else "."
        self._doubtful = ""  # The first cell that was read by the usual mark, for want of evidence.
        self.has_whole_numbers = False

    def value(self, cell: str) -> int | Decimal:
        """The number, or a ValueError that completes the sentence "the cell ..."."""
        if cell.isdecimal() and len(cell) < _LONGEST_INT:
            self.has_whole_numbers = True
            return int(cell)
        if (self.mark == "." or isinstance(cell, Stored)) and _PLAIN.fullmatch(cell):
            return Decimal(cell)
        readings = _readings(cell)
        if len(set(readings.values())) == 2 and not self.mark:
            self._doubtful = self._doubtful or cell
        elif len(readings) == 1 and not self.mark:
            self.mark = self._usual_mark if self._doubtful else min(readings)
        if (number := readings.get(self.mark or self._usual_mark)) is None:
            other_mark = "has another decimal mark than the rest; see --decimal"
            raise ValueError(other_mark if readings else "is not a number")
        return number

    def finish(self, notes: list[str]) -> None:
        if self._doubtful and not self.mark:
            cell, readings = quoted(self._doubtful), _readings(self._doubtful)
            ways = " or ".join(f"{number} (--decimal {mark})" for mark, number in readings.items())
            if self.has_whole_numbers:
                raise ValueError(f"among whole numbers, {cell} may be {ways}; give one")
            notes.append(f"{cell} was read as {readings[self._usual_mark]}; it may be {ways}")
