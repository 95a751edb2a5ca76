"""Tell a table's header, and any title above it, from its rows of data."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from puzzlecore.alphabet._files.weights import is_numeric
from puzzlecore.alphabet._spelling import is_word, normalised

TOP_ROWS = 30  # The header is among these.
_FIRST_COLUMNS = 30  # Only these are compared with all the rows below.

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


def are_known(names: list[str]) -> bool:
    """Whether most of these, and more than one, are usual names of columns."""
    return len(_KNOWN_NAMES.intersection(names)) > max(1, len(names) / 2)


def find_header(rows: list[Row], is_spaced: bool, is_certain: bool) -> int | None:
    """The header's index. Only rows that are unlike those below may stand above it."""
    numbers = number_columns(rows[1:] or rows)
    is_wide = most(len(row.filled()) > 1 for row in rows)
    headers: list[tuple[int, int]] = []
    perhaps_data: list[int] = []
    for at, row in enumerate(rows[:TOP_ROWS]):
        below, names = rows[at + 1 :], set(row.names())
        is_lone = is_wide and len(row.filled()) == 1
        if perhaps_data and (len(names & _KNOWN_NAMES) < 2 or names <= _WORD_IN_ANY_LANGUAGE):
            is_header = False
        elif numbers:
            is_header = _names_numbers(row, below, numbers, is_spaced)
        else:
            is_header = not is_lone and _names_texts(row, below, is_spaced)
        if is_header and names & _WORD_IN_ANY_LANGUAGE:
            return at
        if is_header:  # Among several, the fullest and then the lowest.
            headers.append((0 if is_spaced else len(row.filled()), at))
        if not (numbers and is_header) and not _is_title(row, below, is_wide, numbers):
            perhaps_data.append(at)
            if not (is_lone or _has_capital(row, row.filled()[0])):
                break
    return max(headers)[1] if headers else min(perhaps_data, default=0) if is_certain else None


def _is_title(row: Row, below: list[Row], is_wide: bool, numbers: list[int]) -> bool:
    first, *others = row.filled()
    if row.cells[first].endswith(":") or not (others or is_word(row.cells[first])):
        return True
    is_apart = _has_capital(row, first) and _stands_apart(row, below)
    if numbers:
        lacks_numbers = not any(is_numeric(row.cell(column)) for column in numbers)
        return is_apart or (lacks_numbers and (not others or _has_capital(row, first)))
    if is_wide == bool(others):  # As wide as the rest.
        return is_apart and not others
    return is_apart or _alone_has_capital(row, below, first)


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
    names, filled = row.names(), row.filled()[:_FIRST_COLUMNS]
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


def _has_capital(row: Row, column: int) -> bool:
    return row.cell(column).partition(" ")[0].istitle()


def _alone_has_capital(row: Row, below: list[Row], column: int) -> bool:
    return _has_capital(row, column) and not most(_has_capital(other, column) for other in below)
