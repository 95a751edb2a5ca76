"""Tables: choose the column of words and the column of weights, and read them."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from puzzlecore._arguments import quoted
from puzzlecore._errors import WordFileError
from puzzlecore.alphabet._collect import Batch, counted
from puzzlecore.alphabet._files.header import (
    INDEX_NAMES,
    WEIGHT_NAMES,
    name_of,
    names_of,
    number_columns,
    split_header,
    split_named,
    usual_width,
)
from puzzlecore.alphabet._files.rows import Row, Separator, Spaced, rows_of
from puzzlecore.alphabet._files.text import Text
from puzzlecore.alphabet._files.weights import is_numeric, parse_weight
from puzzlecore.alphabet._spelling import is_word

_HEAD_ROWS = 1000  # Enough to get past the numerals and signs that a sorted list starts with.
_ROWS_AT_ONCE = 256  # More would live long enough to keep the garbage collector busy.
_LEAST_FILLED = 0.25  # Shares of the best column. Words may stand among many phrases,
_LEAST_VARIED = 0.1  # and come once for each of their senses.


def table_batches(
    text: Text, separator: Separator, column: int | str | None, weighted: bool, notes: list[str]
) -> Iterator[Batch]:
    rows = rows_of(text, separator)
    head = list(islice(rows, _HEAD_ROWS))
    if not head:
        return
    header: Row | None
    if isinstance(column, str):
        header, body = split_named(head, column)
    else:
        header, body = split_header(head, separator)
    if not body:
        raise WordFileError("no usable word: the table has a header and no rows")
    words = _word_column(header, body, column)
    weights = _weight_column(header, body, words) if weighted else None
    notes.append(_description(header, words, weights))
    if len(head) == 1 and sum(map(is_word, head[0].cells)) > 1:
        notes.append("the file is one row of a table; to read all its words, put each on a line")

    # Where semicolons separate the fields, it is because the comma is the decimal mark.
    decimal_marks = ".," if separator == ";" else "."
    rows = chain(body, rows)
    while batch := list(islice(rows, _ROWS_AT_ONCE)):
        entries = [row.cell(words) or _lone_cell(row, separator) for row in batch]
        if weights is None:
            yield Batch(entries)
        else:
            pairs = zip(batch, entries, strict=True)
            yield Batch(entries, [_weight(*pair, weights, decimal_marks) for pair in pairs])


def _lone_cell(row: Row, separator: Separator) -> str:
    """Where the number comes first, a line that lacks it still has its word."""
    return row.cells[0] if separator is Spaced.NUMBER_FIRST else ""


def _word_column(header: Row | None, body: list[Row], column: int | str | None) -> int:
    names = names_of(header) if header else []
    if isinstance(column, int):
        width = max(len(row.cells) for row in body)
        if column > width:
            raise WordFileError(f"no column {column:,}: the file has {counted(width, 'column')}")
        return column - 1
    name = "word" if column is None else name_of(column)
    if name in names:
        return names.index(name)
    return _first_with_words(body)


def _first_with_words(body: list[Row]) -> int:
    """Passes over a column with only the odd word, and one with a few labels over and over."""
    found = [(at, cell) for row in body for at, cell in enumerate(row.cells) if is_word(cell)]
    cells = Counter(column for column, _ in found)
    distinct = Counter(column for column, _ in set(found))
    for column in sorted(cells):
        is_filled = cells[column] >= _LEAST_FILLED * max(cells.values())
        if is_filled and distinct[column] >= _LEAST_VARIED * max(distinct.values()):
            return column
    return max(distinct, key=distinct.__getitem__, default=0)


def _weight_column(header: Row | None, body: list[Row], words: int) -> int:
    names = dict(enumerate(names_of(header))) if header else {}
    for name in WEIGHT_NAMES:
        for column in names:
            if names[column] == name and column != words:
                return column

    def is_index(column: int) -> bool:
        counts_rows = all(row.cell(column) == str(at) for at, row in enumerate(body, 1))
        return counts_rows or names.get(column) in INDEX_NAMES

    numbers = [column for column in number_columns(body) if column != words]
    if numbers:
        return min(numbers, key=lambda at: (is_index(at), at < words, abs(at - words)))
    if usual_width(body) == 2 and words < 2:
        return 1 - words  # Reading it will name the first line at fault.
    raise WordFileError(
        f"--weights needs a number beside each word, and line {body[0].line:,} has none"
        if not any(map(is_numeric, body[0].cells))
        else "--weights needs a number beside each word, and most lines have none"
    )


def _weight(row: Row, entry: str, column: int, decimal_marks: str) -> int:
    cell = row.cell(column)
    try:
        return parse_weight(cell, decimal_marks)
    except ValueError as error:
        if not is_word(entry) and not is_numeric(cell):
            return 0  # A title or a footer, which will be skipped.
        problem = f"the weight {quoted(cell)} of {quoted(entry)} {error}"
        if not cell or cell is entry:
            problem = f"{quoted(entry)} has no weight"
        raise WordFileError(f"line {row.line:,}: {problem}") from None


def _description(header: Row | None, words: int, weights: int | None) -> str:
    def described(column: int) -> str:
        name = header.cell(column) if header else ""
        return f"column {column + 1} ({quoted(name)})" if name else f"column {column + 1}"

    note = f"words from {described(words)}"
    if weights is not None:
        note += f", weights from {described(weights)}"
    return note + (f", below the header on line {header.line:,}" if header else ", with no header")
