"""Tell a table's header, and any title above it, from its rows of data."""

import re
from collections import Counter
from collections.abc import Iterable
from statistics import median_high
from typing import NamedTuple

from puzzlecore.alphabet._files.weights import is_numeric
from puzzlecore.alphabet._spelling import is_word, normalised

TOP_ROWS = 30  # The header is among these.

WORD_NAMES = ("word", "words", "headword", "lemma", "term")
WEIGHT_NAMES = ("weight", "weights", "count", "counts", "frequency", "freq", "occurrences")
NOT_WEIGHT_NAMES = ("rank", "id", "index", "no", "nr", "#", "length", "len", "year")
# Where no column has numbers, little but its names tells a header from a row of words.
_WORD_IN_ANY_LANGUAGE = {
    *WORD_NAMES,
    *("woord", "wort", "mot", "palabra", "palavra", "parola", "ord", "sana", "słowo", "slovo"),
    *("szó", "kelime", "слово", "λέξη"),
}
_OTHER_NAMES = {
    *("definition", "meaning", "translation", "english", "pos", "category", "notes", "level"),
    *("example", "description", "part of speech"),
}
_TEXT_NAMES = _WORD_IN_ANY_LANGUAGE | _OTHER_NAMES
_KNOWN_NAMES = {*_TEXT_NAMES, *WEIGHT_NAMES, *NOT_WEIGHT_NAMES, "token", "name", "n"}
# What stands where a number is missing or mistyped, and so is not the name of a column.
_SPOILT_NUMBER = re.compile(r"|n/?a|null|none|unknown|#.+[!?a]|[-–—?.]+|[~<>]?\d.*")


class Row(NamedTuple):
    line: int
    cells: list[str]  # With no padding.

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def names(self) -> list[str]:
        return list(map(name_of, self.cells))

    def filled(self) -> list[int]:
        return [column for column, cell in enumerate(self.cells) if cell]


def name_of(cell: str) -> str:
    return normalised(cell).strip().casefold()


def most(answers: Iterable[bool]) -> bool:
    counts = Counter(answers)
    return counts[True] > counts[False]


def number_columns(rows: list[Row]) -> list[int]:
    """The columns in which at least half of the rows have a number."""
    counts = Counter(at for row in rows for at, cell in enumerate(row.cells) if is_numeric(cell))
    return sorted(column for column, count in counts.items() if 2 * count >= len(rows))


def is_only_names(cells: list[str]) -> bool:
    names = set(map(name_of, cells))
    return len(names & _KNOWN_NAMES) > 1 and name_of(cells[0]) in _KNOWN_NAMES and len(cells) < 6


def find_header(rows: list[Row], is_spaced: bool, is_certain: bool) -> int | None:
    """The header's index. Only titles stand above it: rows that are unlike those below."""
    numbers = number_columns(rows[1:] or rows)
    is_wide = median_high(len(row.filled()) for row in rows) > 1
    headers, first_full, has_title_of_weight = [], None, False
    for at, row in enumerate(rows[:TOP_ROWS]):
        below, first = rows[at + 1 :], row.filled()[0]
        is_lone = len(row.filled()) == 1 and (is_wide or not is_word(row.cells[first]))
        stands_out = _alone_has_capital(row, below, first) or row.cells[first].endswith(":")
        if numbers:
            is_sure = is_header = _names_numbers(row, below, numbers, is_spaced)
        else:
            is_sure = len(set(row.names()) & _TEXT_NAMES) > 1
            is_header = not is_lone and _names_texts(row, below, is_spaced)
        if is_header and (is_sure or not has_title_of_weight):
            headers.append(
                (not _WORD_IN_ANY_LANGUAGE.isdisjoint(row.names()), len(row.filled()), -at)
            )
        if first_full is None and not is_lone:
            first_full = at
        if not (is_lone or stands_out or (numbers and is_header and not is_word(row.cells[first]))):
            break
        # It may be data after all, so it gives way only to a header that is beyond doubt.
        has_title_of_weight |= not is_lone or (is_word(row.cells[first]) and not stands_out)
    return -max(headers)[-1] if headers else (first_full or 0) if is_certain else None


def _names_numbers(row: Row, below: list[Row], numbers: list[int], is_spaced: bool) -> bool:
    """Whether a row has names above the numbers, and is not a word with a bad number."""
    if any(is_numeric(row.cell(column)) for column in numbers):
        return False
    if _KNOWN_NAMES.intersection(row.names()) and (len(row.filled()) > 1 or not row.cells[0]):
        return True
    if all(_SPOILT_NUMBER.fullmatch(name_of(row.cell(column))) for column in numbers):
        return False
    # Lists with only a space between word and number seldom have a header.
    is_like_the_rest = len(row.cells) == 2 and all(cell.islower() for cell in row.cells)
    return not (is_spaced and is_like_the_rest and not _stands_apart(row, below))


def _names_texts(row: Row, below: list[Row], is_spaced: bool) -> bool:
    names, filled = row.names(), row.filled()
    if is_spaced:  # Words and their definitions, which may have a title of several words.
        is_title = _stands_apart(row, below) and _alone_has_capital(row, below, 0)
        return is_title or (len(names) > 1 and _TEXT_NAMES.issuperset(names))
    if _WORD_IN_ANY_LANGUAGE.intersection(names) or _OTHER_NAMES.intersection(names[1:]):
        return True
    if len(filled) == 1 or not below:
        return False
    return all(_alone_has_capital(row, below, at) for at in filled) or any(
        is_word(row.cells[at]) and all(re.search(r"\d", other.cell(at)) for other in below)
        for at in filled
    )


def _stands_apart(row: Row, below: list[Row]) -> bool:
    return bool(below) and (below[0].line > row.line + 1 or not below[0].cells[0][:1].isalnum())


def _alone_has_capital(row: Row, below: list[Row], column: int) -> bool:
    def has_capital(row: Row) -> bool:
        return row.cell(column).partition(" ")[0].istitle()

    return has_capital(row) and not most(map(has_capital, below))
