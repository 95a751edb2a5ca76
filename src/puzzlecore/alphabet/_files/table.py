"""Tables of any form: choose the header, the column of words and that of weights, and say so."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from puzzlecore._arguments import counted, quoted
from puzzlecore._errors import WordFileError
from puzzlecore.alphabet._collect import Batch
from puzzlecore.alphabet._files import header
from puzzlecore.alphabet._files.header import Row, most, name_of
from puzzlecore.alphabet._files.options import Options
from puzzlecore.alphabet._files.weights import WeightReader, is_numeric
from puzzlecore.alphabet._spelling import is_word

HEAD_ROWS = 1000  # Enough to get past the numerals and signs that a sorted list starts with.
_ROWS_AT_ONCE = 256  # More would live long enough to keep the garbage collector busy.
_NAMES_SHOWN = 10
_LEAST_FILLED = 0.25  # Of the fullest column: words may stand among many phrases.
_MOST_LABELS = 50  # A column with more distinct words than this holds no mere labels.


class Table(NamedTuple):
    rows: Iterator[Row]
    names: list[str] | None = None  # Of the columns, if the form leaves no doubt about a header.
    is_spaced: bool = False
    decimal_mark: str = "."  # Unless the numbers show otherwise.
    place: Callable[[int, str], str] = lambda line, _: f"line {line:,}"  # Of a row's entry.


def table_batches(table: Table, options: Options, notes: list[str]) -> Iterator[Batch]:
    rows: Iterator[Row] = (row for row in table.rows if any(row.cells))
    if options.split:
        while batch := list(islice(rows, _ROWS_AT_ONCE)):
            yield Batch([cell for row in batch for cell in row.cells])
    if not (head := list(islice(rows, HEAD_ROWS))):
        return
    advice: list[str] = []
    top, body = _split_header(head, table, options, advice)
    if not body:
        raise WordFileError("no usable word: the table has a header and no rows; try --no-header")
    words = _given(options.column, top, body) or _word_column(top, body, table, advice)
    weights = _given(options.weight_column, top, body)
    if weights == words:
        raise WordFileError(f"{_described(words, top)} cannot hold both the words and the weights")
    if options.weights and weights is None:
        weights = _weight_column(top, body, words, table, advice)
    note = f"words from {_described(words, top)}"
    note += f", weights from {_described(weights, top)}" if weights else ""
    if table.names is None:
        place = table.place(top.line, "")
        note += f", below the header on {place}" if top.line else ", with no header"
    notes += [note, *advice]

    rows, reader = chain(body, rows), WeightReader(table.decimal_mark, notes)
    reader.learn(row.cell(weights - 1) for row in body if weights)
    while batch := list(islice(rows, _ROWS_AT_ONCE)):
        entries = [str(row.cell(words - 1)) for row in batch]  # The sieve takes no Number.
        if weights is None:
            yield Batch(entries)
        else:
            pairs = zip(batch, entries, strict=True)
            yield Batch(entries, [_weight(*pair, weights, reader, table) for pair in pairs])


def _split_header(
    head: list[Row], table: Table, options: Options, advice: list[str]
) -> tuple[Row, list[Row]]:
    """The header and the rows below it. A header that is no row of the file is on line 0."""
    if table.names is not None:
        return Row(0, table.names), head
    filled = (list(filter(None, row.cells)) for row in head)
    has_only_words = most(len(cells) > 1 and all(map(is_word, cells)) for cells in filled)
    if has_only_words and not options.need_a_table:
        advice.append("the rows hold nothing but words; to read them all, give --split")
    names = set(map(name_of, options.names))
    named = (at for at, row in enumerate(head[: header.TOP_ROWS]) if names <= set(row.names()))
    at = next(named, None) if names else None
    if at is None and options.header is not False:
        at = header.find_header(head, table.is_spaced, is_certain=bool(options.header))
        if options.header is None:
            advice.append("--header or --no-header says whether there is a header")
    if at:
        advice.append(f"left out {counted(at, 'row')} above the header")
    return (Row(0, []), head) if at is None else (head[at], head[at + 1 :])


def _given(column: int | str | None, top: Row, body: list[Row]) -> int | None:
    """The number, from 1, of the column that the user chose."""
    if isinstance(column, str):
        if name_of(column) in top.names():
            return top.names().index(name_of(column)) + 1
        names = ", ".join(map(quoted, top.cells[:_NAMES_SHOWN]))
        found = f"the columns are {names}" if names else "the file has no header"
        raise WordFileError(f"no column is called {quoted(column)}: {found}")
    if column is not None and column > (width := max(len(row.cells) for row in body)):
        raise WordFileError(f"no column {column:,}: the file has {counted(width, 'column')}")
    return column


def word_columns(body: list[Row]) -> list[int]:
    """Passes over columns with only the odd word, and those with a few labels over and over."""
    found = [(at, cell) for row in body for at, cell in enumerate(row.cells, 1) if is_word(cell)]
    cells, distinct = Counter(at for at, _ in found), Counter(at for at, _ in set(found))
    least = _LEAST_FILLED * max(cells.values(), default=0)
    filled = [at for at in sorted(cells) if cells[at] >= least]
    varied = [at for at in filled if distinct[at] > min(cells[at] / 2, _MOST_LABELS)]
    return varied or [max(filled, key=distinct.__getitem__, default=1)]


def _word_column(top: Row, body: list[Row], table: Table, advice: list[str]) -> int:
    names = top.names()
    for name in header.WORD_NAMES:
        # Between spaces, it may be a word of a title.
        if name in names and (header.are_known(names) or not table.is_spaced):
            return names.index(name) + 1
    columns = word_columns(body)
    if len(columns) > 1:
        advice.append("other columns hold words too; to read one of those, give --column")
    return columns[0]


def _weight_column(top: Row, body: list[Row], words: int, table: Table, advice: list[str]) -> int:
    names = dict(enumerate(top.names(), 1))
    usual = [at for name in header.WEIGHT_NAMES for at in names if names[at] == name]
    numbers = [at + 1 for at in header.number_columns(body)]

    def fitness(column: int) -> tuple[bool, bool, int]:
        counts_rows = all(row.cell(column - 1) == str(at) for at, row in enumerate(body, 1))
        is_other = counts_rows or names.get(column) in header.NOT_WEIGHT_NAMES
        return is_other, column < words, abs(column - words)

    choices = [at for at in dict.fromkeys(usual + sorted(numbers, key=fitness)) if at != words]
    if len(choices) > 1:
        advice.append("other columns hold numbers too; to weigh by one, give --weight-column")
    if choices:
        return choices[0]
    if words <= 2 and most(len(row.cells) == 2 for row in body):
        return 3 - words  # Reading it will name the first line at fault.
    row = next((row for row in body if not any(map(is_numeric, row.cells))), body[0])
    place = table.place(row.line, row.cell(words - 1))
    raise WordFileError(f"--weights needs a number beside each word, and {place} has none")


def _weight(row: Row, entry: str, column: int, reader: WeightReader, table: Table) -> float:
    cell = row.cell(column - 1)
    try:
        return reader.weight(cell)
    except ValueError as error:
        if not is_word(entry) and not is_numeric(cell):
            return 0  # A title or a footer, which will be skipped.
        problem = f"the weight {quoted(cell)} of {quoted(entry)} {error}"
        problem = problem if cell else f"{quoted(entry)} has no weight"
        raise WordFileError(f"{table.place(row.line, entry)}: {problem}") from None


def _described(column: int, top: Row) -> str:
    name = top.cell(column - 1)
    return f"column {column} ({quoted(name)})" if name else f"column {column}"
