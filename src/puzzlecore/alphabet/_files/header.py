"""Tell a table's header, and any title above it, from its rows of data."""

import re
from collections import Counter
from itertools import takewhile

from puzzlecore._files.delimited import Row, most
from puzzlecore._files.numerals import is_numeric
from puzzlecore.alphabet._lists.spelling import is_word, normalised

TOP_ROWS = 30  # The header is among these.
_FIRST_COLUMNS = 30  # Only these are compared with all the rows below.

WORD_NAMES = ("word", "words", "headword", "lemma", "term")
WEIGHT_NAMES = ("weight", "weights", "count", "counts", "frequency", "freq", "occurrences")
NOT_WEIGHT_NAMES = ("rank", "id", "index", "no", "nr", "#", "length", "len", "year")
# Where no column has numbers, little but its names tells a header from a row of words.
_WORD_IN_ANY_LANGUAGE = {*WORD_NAMES, "woord", "wort", "mot", "palabra", "palavra", "parola"}
_WORD_IN_ANY_LANGUAGE |= {"ord", "sana", "słowo", "slovo", "szó", "kelime", "слово", "λέξη"}
_OTHER_NAMES = {"definition", "meaning", "translation", "english", "pos", "category", "notes"}
_OTHER_NAMES |= {"level", "example", "description", "part of speech"}
_KNOWN_NAMES = {*_WORD_IN_ANY_LANGUAGE, *_OTHER_NAMES, *WEIGHT_NAMES, *NOT_WEIGHT_NAMES}
_KNOWN_NAMES |= {"token", "name", "n"}
# What stands where a number is missing or mistyped, and so is not the name of a column.
_SPOILT_NUMBER = re.compile(r"|n/?a|null|none|unknown|#.+[!?a]|[-–—?.]+|[~<>]?\d.*")


def names_of(row: Row) -> list[str]:
    return list(map(name_of, row.cells))


def name_of(cell: str) -> str:
    return normalised(cell).strip().casefold()


def number_columns(rows: list[Row]) -> list[int]:
    """The columns in which at least half of the rows have a number."""
    counts = Counter(at for row in rows for at, cell in enumerate(row.cells) if is_numeric(cell))
    return sorted(column for column, count in counts.items() if 2 * count >= len(rows))


def are_known(names: list[str]) -> bool:
    """Whether most of these, and more than one, are usual names of columns."""
    return len(_KNOWN_NAMES.intersection(names)) > max(1, len(names) / 2)


def may_be_either(found: Row | None, rows: list[Row]) -> bool:
    """Whether the header that was found, or else the first row, would do as the other too."""
    if found and len(_KNOWN_NAMES.intersection(names_of(found))) > 1:
        return False
    if not found and _alone_has_capital(rows[0], rows[1:], 0):
        return True
    cells = (found or rows[0]).filled()
    return all(map(is_word, cells)) and not (found and cells[1:] and number_columns(rows[1:]))


def find(rows: list[Row], is_spaced: bool, is_certain: bool) -> Row | None:
    top, numbers = rows[:TOP_ROWS], number_columns(rows[1:] or rows)
    is_wide = most(len(row.filled()) > 1 for row in rows)
    # Titles are phrases above a list of words, and lone cells above a wider table.
    words = [row for row in top if is_word(" ".join(row.filled()))]
    wide = [row for row in top if row.filled()[1:] or (row in words and row.cells[0].islower())]
    first = next(iter(wide if is_wide else words), top[0])
    is_apart = any(row.line > top[0].line + 1 or set(row.cell(0)) <= {*"=-"} for row in top[1:2])
    if not is_spaced and (named := _below_details(rows, first, is_wide)):
        return named
    if numbers:
        above = takewhile(lambda row: not any(is_numeric(row.cell(at)) for at in numbers), top)
        found = [row for row in above if _names_numbers(row, numbers, is_spaced and not is_apart)]
    elif is_spaced:  # Words and their definitions, below usual names or a title that stands apart.
        has_title = is_apart and _alone_has_capital(top[0], rows[1:], 0)
        found = [first] if are_known(names_of(first)) else top[:1] if has_title else []
    else:
        found = [first] if _names_texts(first, rows[rows.index(first) + 1 :]) else []
    assumed = (first if is_wide else top[0]) if is_certain else None
    # Among several, the fullest and then the lowest.
    return max(found, key=lambda row: (is_spaced or len(row.filled()), row.line), default=assumed)


def _below_details(rows: list[Row], first: Row, is_wide: bool) -> Row | None:
    """A header that names the words, even below details of an export such as `Source,Corpus`."""
    has_title = first is not rows[0] or _alone_has_capital(first, rows[1:], 0)
    for at, row in enumerate(rows[:TOP_ROWS]):
        names = set(names_of(row)) - {""}
        has_gap = row.line > rows[at - 1].line + 1 or rows[at - 1].cell(0)[:3] in ("===", "---")
        is_apart = at > 0 and has_gap and (has_title or at == 1)
        is_usual = len(names & _KNOWN_NAMES) > 1 or (is_apart and "word" in names)
        is_translation = len(names) > 1 and names <= _WORD_IN_ANY_LANGUAGE
        if is_usual and names & _WORD_IN_ANY_LANGUAGE and not is_translation:
            return None if any(map(is_numeric, names)) else row
        start, *others = row.filled()
        if bool(others) == is_wide and is_word(start) and not start[0].isupper():
            break  # A row of data.
    return None


def _names_numbers(row: Row, numbers: list[int], is_spaced: bool) -> bool:
    """Whether a row above the numbers has their names, and is not a word with a bad number."""
    if _KNOWN_NAMES.intersection(names_of(row)) and (len(row.filled()) > 1 or not row.cells[0]):
        return True
    if all(_SPOILT_NUMBER.fullmatch(name_of(row.cell(column))) for column in numbers):
        return False
    # Lists with only a space between word and number seldom have a header.
    return not (is_spaced and len(row.cells) == 2 and all(map(str.islower, row.cells)))


def _names_texts(row: Row, below: list[Row]) -> bool:
    names = names_of(row)
    filled = [at for at, name in enumerate(names[:_FIRST_COLUMNS]) if name and below]
    has_capitals = len(filled) > 1 and all(_alone_has_capital(row, below, at) for at in filled)
    codes = (at for at in filled if all(re.search(r"\d", other.cell(at)) for other in below))
    is_usual = _WORD_IN_ANY_LANGUAGE.intersection(names) or _OTHER_NAMES.intersection(names[1:])
    return bool(is_usual) or has_capitals or any(is_word(names[at]) for at in codes)


def _alone_has_capital(row: Row, below: list[Row], column: int) -> bool:
    has_capital = [each.cell(column).partition(" ")[0].istitle() for each in (row, *below)]
    return has_capital[0] and not most(has_capital[1:])
