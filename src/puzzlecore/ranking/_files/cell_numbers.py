"""The numbers in a file's cells, as floats. `_points` turns short decimals back into exact ones."""

import re
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal

import numpy as np
from numpy.typing import NDArray

from puzzlecore._files.numerals import NumberReader, is_numeric
from puzzlecore._files.source import Source

GAPS = ("", "-", "–", "—", ".", "--")  # How tables show that there is nothing.

_NOT_AVAILABLE = {"na", "n/a", "#n/a", "nan", "null", "none"}
_WHOLE = re.compile(r"[-0-9 ]*")
_PLAIN = {mark: re.compile(rf"[-+0-9eE{mark} ]*") for mark in ".,"}
# A number in which the mark cannot be one of thousands.
_WITNESS = {
    mark: re.compile(
        rf"(?<![\d{mark}])(?:0[{mark}]\d+|\d+[{mark}](?:\d\d?|\d{{4,}}))(?![\d{mark}])"
    )
    for mark in ".,"
}
_HALVES = re.compile(r"(\d{0,15}) ?½")
_MOST_REMEMBERED = 100_000


def is_number(cell: str) -> bool:
    return (is_numeric(cell) and not cell.isalpha()) or _HALVES.fullmatch(cell) is not None


def is_absent(cell: str) -> bool:
    """Whether a cell that should have a number says that it has none."""
    return cell in GAPS or cell.casefold() in _NOT_AVAILABLE


class CellNumbers:
    """Call `finish` after the last cell, since a late one may settle what 1.200 is."""

    def __init__(self, file: Source, separator: str | None, sample: Iterable[str] = ()) -> None:
        self._notes = file.notes
        numbers = (cell.removesuffix("%") for cell in sample if not cell.isdecimal())
        self._reader = NumberReader(numbers, file.options.decimal, separator)
        self._known: dict[tuple[type, str], float] = {}

    def value(self, cell: str) -> float:
        """The number, or a ValueError that completes the sentence "the cell ..."."""
        key = type(cell), cell
        if (number := self._known.get(key)) is None:
            number = self._parsed(cell)
            if len(self._known) < _MOST_REMEMBERED:
                self._known[key] = number
        return number

    def _parsed(self, cell: str) -> float:
        if halves := _HALVES.fullmatch(cell):
            return int(halves[1] or 0) + 0.5
        if cell.endswith("%"):
            return float(Decimal(self._reader.value(cell[:-1].rstrip())) / 100)
        return float(self._reader.value(cell))

    def plain(self, cells: list[str]) -> NDArray[np.float64] | None:
        """Many cells at once, if all are plain numbers that have one reading."""
        text = " ".join(cells)
        with suppress(ValueError):
            if _WHOLE.fullmatch(text):
                numbers = np.array(cells, np.float64)
                self._reader.has_whole_numbers |= bool(cells)
                return numbers
            for mark, plain in _PLAIN.items():
                if plain.fullmatch(text) and (witness := _WITNESS[mark].search(text)):
                    pointed = cells if mark == "." else [cell.replace(",", ".") for cell in cells]
                    numbers = np.array(pointed, np.float64)
                    self._reader.value(witness[0])  # It settles the mark, or disagrees with it.
                    return numbers
        return None

    def finish(self) -> None:
        self._reader.finish(self._notes)
