"""Read a weight as people and spreadsheets write whole numbers."""

import re
import unicodedata
from decimal import Decimal

from puzzlecore.alphabet._collect import WEIGHT_LIMIT

_SURELY_SMALL = 15  # Digits.
_NUMBER = re.compile(r"[-+]?(\d++\.?\d*|\.\d+)(e[-+]?\d{1,4})?", re.IGNORECASE)
_NUMERIC = re.compile(r"[-+−]?[.,]?\d[\d.,'’_\s]*(e[-+]?\d+)?%?|nan|-?inf(inity)?", re.IGNORECASE)
_GROUPED = re.compile(r"([-+]?[1-9]\d{0,2}([,.'’_ ])\d{3}(?:\2\d{3})*)((?!\2)[.,]\d+)?")
_ONE_GROUP = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")


def is_numeric(cell: str) -> bool:
    """Whether the cell is meant as a number, be it a fit weight or not."""
    return _NUMERIC.fullmatch(cell) is not None


def parse_weight(cell: str, decimal_marks: str = ".") -> int:
    """The weight, or a ValueError that completes the sentence "the weight ...".

    `decimal_marks` are those that the file may use, and so cannot be taken to mark thousands.
    """
    if cell.isdecimal():
        return exact_weight(cell)
    text = unicodedata.normalize("NFKC", cell).replace("−", "-")
    if (single := _ONE_GROUP.fullmatch(text)) and single[1] in decimal_marks:
        raise ValueError("may be a fraction or thousands; write a whole number in digits alone")
    if grouped := _GROUPED.fullmatch(text):
        text = grouped[1].replace(grouped[2], "") + (grouped[3] or "")
    return exact_weight(text.replace(",", "."))


def exact_weight(text: str) -> int:
    """As `parse_weight`, for a number as programs write it."""
    if text.isdecimal() and len(text) <= _SURELY_SMALL:
        return int(text)
    if not _NUMBER.fullmatch(text):
        raise ValueError("is not a number")
    number = Decimal(text)
    if number < 0:
        raise ValueError("is negative")
    if number >= WEIGHT_LIMIT:
        raise ValueError("is too large: weights must add up to less than 2^53")
    if number != int(number):
        raise ValueError("is fractional, not a whole number")
    return int(number)
