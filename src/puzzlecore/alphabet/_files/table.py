"""Tables of any form: choose the header, the column of words and that of weights, and say so."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from puzzlecore._arguments import counted, quoted
from puzzlecore._errors import WordFileError
from puzzlecore.alphabet._files import header
from puzzlecore.alphabet._files.header import Row, most, name_of
from puzzlecore.alphabet._files.options import Options
from puzzlecore.alphabet._files.weights import WeightReader, is_numeric
from puzzlecore.alphabet._lists.collect import Batch
from puzzlecore.alphabet._lists.spelling import is_word

HEAD_ROWS = 1000  # Enough to get past the numerals and signs that a sorted list starts with.
_ROWS_AT_ONCE = 256  # More would live long enough to keep the garbage collector busy.
_NAMES_SHOWN = 10
_LEAST_FILLED = 0.25  # Of the fullest column: words may stand among many phrases.
_MOST_LABELS = 50  # A column with more distinct words than this holds no mere labels.


class Table(NamedTuple):
    rows: Iterator[Row]
    names: list[str] | None = None  # Of the columns, if the form leaves no doubt about a header.
    is_spaced: bool = False
    has_keys: bool = False  # Keys have no order, so the first is no likelier than the others.
    decimal_mark: str = "."  # Unless the numbers show otherwise.
    place: Callable[[int, str], str] = lambda line, _: f"line {line:,}"  # Of a row's entry.

    def batches(self, options: Options, notes: list[str]) -> Iterator[Batch]:
        rows: Iterator[Row] = (row for row in self.rows if any(row.cells))
        while options.split and (batch := list(islice(rows, _ROWS_AT_ONCE))):
            yield Batch([cell for row in batch for cell in row.cells])
        if not (head := list(islice(rows, HEAD_ROWS))):
            return
        advice: list[str] = []
        top = self._header(head, options, advice) if self.names is None else Row(0, self.names)
        if not (body := [row for row in head if row.line > top.line]):
            raise WordFileError("no usable word: there is a header and no rows; try --no-header")
        words = _given(options.column, top, body) or self._word_column(top, body, advice)
        weights = _given(options.weight_column, top, body)
        if options.weights and weights is None:
            weights = _weight_column(top, body, words, advice)
        note = f"words from {_named(words, top)}"
        note += f", weights from {_named(weights, top)}" if weights else ""
        below = f"below the header on {self.place(top.line, '')}" if top.line else "with no header"
        note += f", {below}" if self.names is None else ""
        notes += [note, *advice]

        sample = (row.cell(weights - 1) for row in body if weights)
        rows, reader = chain(body, rows), WeightReader(sample, self.decimal_mark, notes)
        while batch := list(islice(rows, _ROWS_AT_ONCE)):
            entries = [str(row.cell(words - 1)) for row in batch]  # The sieve takes no Number.
            found = [self._weight(row, words, weights, reader) for row in batch if weights]
            yield Batch(entries, found or None)

    def _header(self, head: list[Row], options: Options, advice: list[str]) -> Row:
        """An empty row on line 0 if there is none."""
        only_words = (len(row) > 1 and all(map(is_word, row)) for row in map(Row.filled, head))
        if not options.need_a_table and most(only_words):
            advice.append("the rows hold nothing but words; to read them all, give --split")
        if options.header not in (None, True):
            return Row(0, [])
        given = (options.column, options.weight_column)
        names = {name_of(column) for column in given if isinstance(column, str)}
        named = (row for row in head[: header.TOP_ROWS] if names and names <= set(row.names()))
        top = next(named, None) or header.find_header(head, self.is_spaced, bool(options.header))
        if options.header is None and not names:
            advice.append("--header or --no-header says whether there is a header")
        if top and (above := head.index(top)):
            advice.append(f"left out {counted(above, 'row')} above the header")
        return top or Row(0, [])

    def _word_column(self, top: Row, body: list[Row], advice: list[str]) -> int:
        names = top.names()
        for name in header.WORD_NAMES:  # Between spaces, it may be a word of a title.
            if name in names and (header.are_known(names) or not self.is_spaced):
                return names.index(name) + 1
        # Pass over columns with only the odd word, and those with a few labels over and over.
        found = [pair for row in body for pair in enumerate(row.cells, 1) if is_word(pair[1])]
        cells, distinct = Counter(at for at, _ in found), Counter(at for at, _ in set(found))
        least = _LEAST_FILLED * max(cells.values(), default=0)
        filled = [at for at in sorted(cells) if cells[at] >= least]
        varied = [at for at in filled if distinct[at] > min(cells[at] / 2, _MOST_LABELS)]
        if len(varied) > 1 and self.has_keys:
            examples = " or ".join(quoted(top.cell(at - 1)) for at in varied[:2])
            raise WordFileError(f"several keys hold words; give --column one, such as {examples}")
        if len(varied) > 1:
            advice.append("other columns hold words too; to read one of those, give --column")
        return varied[0] if varied else max(filled, key=distinct.__getitem__, default=1)

    def _weight(self, row: Row, words: int, weights: int, reader: WeightReader) -> float:
        try:
            return reader.weight(row.cell(weights - 1))
        except ValueError as error:
            entry, cell = row.cell(words - 1), row.cell(weights - 1)
            if not is_word(entry) and not is_numeric(cell):
                return 0  # A title or a footer, which will be skipped.
            problem = f"the weight {quoted(cell)} of {quoted(entry)} {error}"
            if not cell:
                problem = f"{quoted(entry)} has no weight; --weights needs a number for each word"
            raise WordFileError(f"{self.place(row.line, entry)}: {problem}") from None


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


def _weight_column(top: Row, body: list[Row], words: int, advice: list[str]) -> int:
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
    # With no numbers anywhere, reading the neighbour will name the first line at fault.
    return choices[0] if choices else 1 if words == 2 else words + 1


def _named(column: int, top: Row) -> str:
    name = top.cell(column - 1)
    return f"column {column} ({quoted(name)})" if name else f"column {column}"
