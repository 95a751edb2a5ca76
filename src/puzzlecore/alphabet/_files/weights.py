"""Read weights as people and spreadsheets write numbers."""

import re
import unicodedata
from collections.abc import Iterable

from puzzlecore._arguments import quoted
from puzzlecore.alphabet._scale import WEIGHT_LIMIT

_NUMERIC = re.compile(r"[-+−]?[.,]?\d[\d.,'’_\s]*+(e[-+]?\d+)?%?|nan|-?inf(inity)?", re.IGNORECASE)
# By decimal mark. Groups of digits are of three, or of two and then three as in India.
_NUMBERS = {
    mark: re.compile(
        rf"[-+]?(?=[{mark}]?\d)(?:[1-9]\d{{0,2}}([{other}'’_ ])(?:(?:\d\d\1)*|(?:\d{{3}}\1)*)"
        rf"\d{{3}}|\d*+)(?:[{mark}]\d*+)?(?:[eE][-+]?\d++)?"
    )
    for mark, other in (".,", ",.")
}
_OTHER_MARK = {".": ",", ",": "."}
_TWO_WAYS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


class Number(str):
    """A cell that a program stored as a number, so that its point is no mark of thousands."""


def is_numeric(cell: str) -> bool:
    """Whether the cell is meant as a number, be it a fit weight or not."""
    return _NUMERIC.fullmatch(cell) is not None


class WeightReader:
    """Reads one column, whose other numbers say whether 1.200 is a fraction or thousands."""

    def __init__(self, usual_mark: str, notes: list[str]) -> None:
        self._mark, self._notes = usual_mark, notes
        self._is_shown = False  # Whether some number fits only this decimal mark.
        self._in_doubt = ""  # The first number that fits both.

    def learn(self, cells: Iterable[str]) -> None:
        for cell in cells:
            marks = [mark for mark, number in _NUMBERS.items() if number.fullmatch(cell)]
            if len(marks) == 1 and not isinstance(cell, Number):
                self._mark, self._is_shown = marks[0], True
                return

    def weight(self, cell: str) -> float:
        """The weight, or a ValueError that completes the sentence "the weight ..."."""
        weight = float(cell if cell.isdecimal() or isinstance(cell, Number) else self._plain(cell))
        if 0 <= weight < WEIGHT_LIMIT:
            return weight
        if weight >= WEIGHT_LIMIT:
            raise ValueError("is too large: weights must add up to less than 2^53")
        raise ValueError("is negative" if weight < 0 else "is not a number")

    def _plain(self, cell: str) -> str:
        if not is_numeric(cell.replace("．", ".").replace("，", ",")):
            raise ValueError("is not a number")
        text = unicodedata.normalize("NFKC", cell).replace("−", "-")
        if not (number := _NUMBERS[self._mark].fullmatch(text)):
            if not (number := _NUMBERS[_OTHER_MARK[self._mark]].fullmatch(text)):
                raise ValueError("is not a number")
            if self._in_doubt:
                raise ValueError(f"has another decimal mark than was taken for {self._in_doubt}")
            self._mark, self._is_shown = _OTHER_MARK[self._mark], True
        elif not self._in_doubt and _TWO_WAYS.fullmatch(text):
            self._in_doubt = quoted(cell)
            if not self._is_shown:
                way = "a fraction" if self._mark in text else "thousands"
                self._notes.append(
                    f"{self._in_doubt} may be a fraction or thousands, and was read as {way}; "
                    "if that is wrong, save the numbers as in 1234.5"
                )
        return text.replace(number[1] or " ", "").replace(",", ".")
