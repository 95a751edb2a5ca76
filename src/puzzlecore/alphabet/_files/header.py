"""Find where the body of a table starts, below any title and header."""

import re
import unicodedata
from collections import Counter

from puzzlecore._arguments import quoted
from puzzlecore._errors import WordFileError
from puzzlecore.alphabet._files.rows import Row, Separator, Spaced, most
from puzzlecore.alphabet._files.weights import is_numeric
from puzzlecore.alphabet._spelling import is_word

_TOP_ROWS = 30  # The header is among these.
_NAMES_SHOWN = 10

# Where no column has numbers, only its names can tell a header from a row of words.
_WORD_NAMES = {
    *("word", "words", "headword", "lemma", "term", "woord", "wort", "mot", "palabra", "palavra"),
    *("parola", "ord", "sana", "słowo", "slovo", "szó", "kelime", "слово", "λέξη"),
}
_OTHER_NAMES = {
    *("definition", "meaning", "translation", "english", "pos", "category", "notes", "level"),
    *("example", "description", "part of speech"),
}
WEIGHT_NAMES = ("weight", "weights", "count", "counts", "frequency", "freq", "occurrences")
INDEX_NAMES = ("rank", "id", "index", "no", "nr", "#")
_KNOWN_NAMES = {*_WORD_NAMES, *_OTHER_NAMES, *WEIGHT_NAMES, *INDEX_NAMES, "token", "name", "n"}
# What stands where a number is missing or mistyped, and so is not the name of a column.
_SPOILT_NUMBER = re.compile(r"n/?a|null|none|unknown|#.+[!?a]|[-–—?.]+|[~<>]?\d.*")


def name_of(cell: str) -> str:
    return unicodedata.normalize("NFC", cell).strip().casefold()


def names_of(row: Row) -> list[str]:
    return list(map(name_of, row.cells))


def usual_width(rows: list[Row]) -> int:
    widths = Counter(len(row.cells) for row in rows)
    return max(widths, key=lambda width: (widths[width], width))


def number_columns(rows: list[Row]) -> list[int]:
    """The columns in which at least half of the rows have a number."""
    counts = Counter(at for row in rows for at, cell in enumerate(row.cells) if is_numeric(cell))
    return sorted(column for column, count in counts.items() if 2 * count >= len(rows))


def split_named(rows: list[Row], name: str) -> tuple[Row, list[Row]]:
    """The header that has this name, and the rows below it."""
    for index, row in enumerate(rows[:_TOP_ROWS]):
        if name_of(name) in names_of(row):
            return row, rows[index + 1 :]
    header, _ = split_header(rows, ",")
    if header is None:
        raise WordFileError(f"no column is called {quoted(name)}: the file has no header")
    names = ", ".join(map(quoted, header.cells[:_NAMES_SHOWN]))
    raise WordFileError(f"no column is called {quoted(name)}; line {header.line:,} has {names}")


def split_header(rows: list[Row], separator: Separator) -> tuple[Row | None, list[Row]]:
    """The header, if there is one, and the body."""
    numbers = number_columns(rows[1:] or rows)
    if numbers:
        return _split_above_numbers(rows, numbers, isinstance(separator, Spaced))
    if separator is Spaced.FIELDS:
        return _split_definitions(rows)
    width = usual_width(rows)
    top = rows[:_TOP_ROWS]
    full = [at for at, row in enumerate(top) if _is_full(row, width)] or [0]
    # Details of an export may stand above the header, with a gap between.
    after_gap = [at for at in full[1:] if _gap_above(rows, at) and not _gap_above(rows, at + 1)]
    for at in [full[0], *after_gap]:
        if "word" in names_of(rows[at]):
            return rows[at], rows[at + 1 :]
    first, below = rows[full[0]], rows[full[0] + 1 :]
    if _reads_as_names(first, below, width):
        return first, below
    return None, rows


def _gap_above(rows: list[Row], at: int) -> bool:
    return at == len(rows) or rows[at].line > rows[at - 1].line + 1


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _is_full(row: Row, width: int) -> bool:
    """False for a title, which has one cell where the table has more, or else is not one word."""
    return _filled(row) > 1 if width > 1 else is_word(row.cells[0])


def _split_above_numbers(
    rows: list[Row], numbers: list[int], is_spaced: bool
) -> tuple[Row | None, list[Row]]:
    top = rows[:_TOP_ROWS]
    has_number = [any(is_numeric(row.cell(column)) for column in numbers) for row in top]
    for at, row in enumerate(top):
        if "word" in names_of(row) and not has_number[at] and _filled(row) > 1:
            return row, rows[at + 1 :]
    start = has_number.index(True) if any(has_number) else 0
    named = [row for row in top[:start] if any(row.cell(column) for column in numbers)]
    if not named:
        return None, rows
    header = max(reversed(named), key=_filled)
    if _is_spoilt_row(header, rows[start:], numbers, is_spaced):
        return None, rows[rows.index(header) :]
    return header, rows[start:]


def _is_spoilt_row(row: Row, below: list[Row], numbers: list[int], is_spaced: bool) -> bool:
    """Whether a row above the first number is a word with a bad number, and not a header."""
    if _KNOWN_NAMES.intersection(names_of(row)):
        return False
    if all(_SPOILT_NUMBER.fullmatch(name_of(row.cell(column))) for column in numbers):
        return True
    # Lists with only a space between word and number seldom have a header.
    is_like_the_rest = len(row.cells) == 2 and all(cell.islower() for cell in row.cells)
    return is_spaced and is_like_the_rest and row.line + 1 == below[0].line


def _split_definitions(rows: list[Row]) -> tuple[Row | None, list[Row]]:
    first, *below = rows
    if len(first.cells) > 1 and set(names_of(first)) <= _WORD_NAMES | _OTHER_NAMES:
        return first, below
    # A title stands apart, and starts with a capital where the words do not.
    stands_apart = below and (_gap_above(rows, 1) or not below[0].cells[0][0].isalnum())
    if stands_apart and _alone_in_title_case(first, below, 0):
        return None, below
    return None, rows


def _reads_as_names(first: Row, below: list[Row], width: int) -> bool:
    names = set(names_of(first))
    if width == 1:
        return bool(names & _WORD_NAMES)
    if names & _WORD_NAMES or set(names_of(first)[1:]) & _OTHER_NAMES:
        return True
    columns = [column for column, cell in enumerate(first.cells) if cell]
    if below and all(_alone_in_title_case(first, below, column) for column in columns):
        return True
    return any(is_word(first.cells[at]) and _all_have_digits(below, at) for at in columns)


def _alone_in_title_case(first: Row, below: list[Row], column: int) -> bool:
    def in_title_case(row: Row) -> bool:
        return row.cell(column).partition(" ")[0].istitle()

    return in_title_case(first) and not most(below, in_title_case)


def _all_have_digits(rows: list[Row], column: int) -> bool:
    return bool(rows) and all(any(map(str.isdigit, row.cell(column))) for row in rows)
