"""Tables of any form: choose the header, the column of words and that of weights, and say so."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from puzzlecore._arguments import counted, quoted, whole_number
from puzzlecore._files.delimited import SPACE, Row, most
from puzzlecore._files.numerals import NumberReader, is_numeric
from puzzlecore._files.source import Source
from puzzlecore.alphabet._files import header
from puzzlecore.alphabet._files.header import name_of, names_of
from puzzlecore.alphabet._lists.collect import EntryBatch
from puzzlecore.alphabet._lists.scale import WEIGHT_LIMIT
from puzzlecore.alphabet._lists.spelling import is_word

LINE_LIMIT = 1 << 16
HEAD_ROWS = 1000  # Enough to get past the numerals and signs that a sorted list starts with.
_HEAD_CELLS = 100_000
_ROWS_AT_ONCE = 256  # More would live long enough to keep the garbage collector busy.
_TICKS = "x|v|y|n|ok|yes|no|ja|nee|nein|oui|non|true|false|wahr|falsch|waar|onwaar|vrai|faux|null"
# A number, a date, a code such as A12, a bullet or a tick.
_NOT_TEXT = re.compile(rf"(?i)(?:[a-z]{{1,3}}[-_]?\d)?[\W\d_]*|[<[]?(?:{_TICKS})[]>]?")


class Layout(NamedTuple):
    """Where the user says that a file has its words."""

    column: int | str | None = None
    header: bool | None = None
    split: bool = False
    weights: bool = False
    weight_column: int | str | None = None

    def checked(self) -> "Layout":
        if self.header not in (None, True, False):
            raise TypeError(f"header must be True, False or None, not {quoted(self.header)}")
        for name in ("column", "weight_column"):
            if not isinstance(column := getattr(self, name), str | None):
                whole_number(name, column, least=1)
        layout = self._replace(weights=self.weights or self.weight_column is not None)
        if layout.split and layout.needs_a_table:
            raise ValueError("--split reads no table, so it takes no column, header or weights")
        return layout

    def refuse_table(self, form: str) -> None:
        if self.needs_a_table:
            raise ValueError(f"a column, a header or weights need a table, not {form}")

    @property
    def needs_a_table(self) -> bool:
        return bool(self.column is not None or self.header or self.weights)


class WordTable(NamedTuple):
    source: Source
    layout: Layout
    separator: str | None = None
    names: list[str] | None = None  # Of the columns, if the form leaves no doubt about a header.
    place_in_json: Callable[[int, str], str] | None = None  # Of an item with this entry.

    def batches(self, rows: Iterator[Row]) -> Iterator[EntryBatch]:
        rows, notes, head = (row for row in rows if any(row.cells)), self.source.notes, []
        if self.layout.split:
            yield from (EntryBatch(" ".join(row.cells)) for row in rows)
        for row in islice(rows, HEAD_ROWS):
            head.append(row)
            if len(head) > header.TOP_ROWS and len(head) * len(row.cells) > _HEAD_CELLS:
                break
        if not head:
            return
        first_advice = len(notes)
        top = self._header(head) if self.names is None else Row(0, self.names)
        if not (body := [row for row in head if row.line > top.line]):
            raise ValueError("no usable word: there is a header and no rows; try --no-header")
        words = _given(self.layout.column, top, body) or self._word_column(top, body)
        weights = _given(self.layout.weight_column, top, body) or self._weights(top, body, words)
        note = f"words from {_named(words, top)}"
        note += f", weights from {_named(weights, top)}" if weights else ""
        below = f"below the header on {self._place(top.line)}" if top.line else "with no header"
        notes.insert(first_advice, f"{note}, {below}" if self.names is None else note)

        sample = (row.cell(weights - 1) for row in body if weights)
        reader = NumberReader(sample, self.source.options.decimal, self.separator)
        cells = ((it.line, it.cell(words - 1), it.cell(weights - 1)) for it in chain(body, rows))
        while batch := list(islice(cells, _ROWS_AT_ONCE)):
            found = [self._weight(reader, *each) for each in batch] if weights else None
            entries = [str(entry) for _, entry, _ in batch]  # The sieve takes no subclass.
            yield EntryBatch(entries, found)
        reader.finish(notes)

    def _place(self, line: int, entry: str = "") -> str:
        return self.place_in_json(line, entry) if self.place_in_json else self.source.place(line)

    def _header(self, head: list[Row]) -> Row:
        """An empty row on line 0 if there is none."""
        layout, notes = self.layout, self.source.notes
        only_words = (len(row) > 1 and all(map(is_word, row)) for row in map(Row.filled, head))
        if not layout.needs_a_table and most(only_words):
            notes.append("the rows hold nothing but words; to read them all, give --split")
        if layout.header not in (None, True):
            return Row(0, [])
        given = {name_of(it) for it in (layout.column, layout.weight_column) if type(it) is str}
        named = (row for row in head[: header.TOP_ROWS] if given and given <= set(names_of(row)))
        top = next(named, None) or header.find(head, self.separator == SPACE, bool(layout.header))
        if layout.header is None and not given and header.may_be_either(top, head):
            taken = f"{self._place((top or head[0]).line)} as {'a header' if top else 'data'}"
            self.source.doubt(f"took {taken}; if that is wrong, give --{'no-' * bool(top)}header")
        if top and (above := head.index(top)):
            notes.append(f"left out {counted(above, 'row')} above the header")
        return top or Row(0, [])

    def _word_column(self, top: Row, body: list[Row]) -> int:
        names, is_spaced = names_of(top), self.separator == SPACE
        for name in header.WORD_NAMES:  # Between spaces, it may be a word of a title.
            if name in names and (header.are_known(names) or not is_spaced):
                return names.index(name) + 1
        texts: dict[int, list[str]] = defaultdict(list)
        for at, cell in (pair for row in body for pair in enumerate(row.cells, 1)):
            texts[at] += [] if _NOT_TEXT.fullmatch(cell) or is_numeric(cell) else [cell]
        fullest = max(map(len, texts.values()))
        filled = [at for at, cells in texts.items() if cells and 4 * len(cells) >= fullest]
        varied = [at for at in filled if not _are_labels(texts[at])]
        wordy = [at for at in filled if most(map(is_word, texts[at]))]
        if self.place_in_json and self.names and (keys := [at for at in varied if at in wordy]):
            if keys[1:]:  # Keys have no order, so the first is no likelier.
                examples = " or ".join(quoted(top.cell(at - 1)) for at in keys[:2])
                raise ValueError(f"several keys hold words; give --column one, such as {examples}")
            varied = keys
        column = varied[0] if varied else max(texts, key=lambda at: len(set(texts[at])))
        is_cut = is_spaced and not self.source.options.separator and _are_phrases(body, filled)
        is_unusable = len(texts) > 1 and most(not is_word(cell) for cell in texts[column])
        # A sorted list may start with many entries such as 3D, beside nothing but numbers.
        if is_cut or (is_unusable and (filled[1:] or most(" " in cell for cell in texts[column]))):
            row = next((row for row in body if not is_word(row.cell(column - 1))), body[-1])
            cells = ", ".join(map(quoted, row.cells[:8]))
            problem = "seems cut out of phrases" if is_cut else "holds few words"
            advice = "give --separator or --column" if self.separator else "give --column"
            split = f"{self._place(row.line)} was split into {cells}"
            raise ValueError(f"column {column} {problem}: {split}; {advice}")
        if set(wordy) - {column}:
            self.source.notes.append("other columns hold words too; to read one, give --column")
        return column

    def _weights(self, top: Row, body: list[Row], words: int) -> int:
        """The column of weights, or 0 if none is wanted."""
        names = dict(enumerate(names_of(top), 1))
        usual = [at for name in header.WEIGHT_NAMES for at in names if names[at] == name]

        def fitness(column: int) -> tuple[bool, bool, int]:
            counts_rows = all(row.cell(column - 1) == str(at) for at, row in enumerate(body, 1))
            is_other = counts_rows or names.get(column) in header.NOT_WEIGHT_NAMES
            return is_other, column < words, abs(column - words)

        numbers = sorted((at + 1 for at in header.number_columns(body)), key=fitness)
        choices = [at for at in dict.fromkeys(usual + numbers) if at != words]
        if not self.layout.weights:
            self.source.notes += ["each word counts once; --weights weighs it"] if choices else []
            return 0
        if choices[1:]:
            self.source.notes.append("other columns hold numbers too; see --weight-column")
        # With no numbers anywhere, reading the neighbour will name the first line at fault.
        return choices[0] if choices else 1 if words == 2 else words + 1

    def _weight(self, reader: NumberReader, line: int, entry: str, cell: str) -> Any:
        try:
            if 0 <= (weight := reader.value(cell)) < WEIGHT_LIMIT:
                return weight
            raise ValueError("is negative" if weight < 0 else "is too large: the limit is 2^53")
        except ValueError as error:
            if not is_word(entry) and not is_numeric(cell):
                return 0  # A title or a footer, which will be skipped.
            problem = f"the weight {quoted(cell)} of {quoted(entry)} {error}"
            if not cell:
                problem = f"{quoted(entry)} has no weight; --weights needs a number for each word"
            raise ValueError(f"{self._place(line, entry)}: {problem}") from None


def _are_labels(cells: list[str]) -> bool:
    """Whether a few come over and over: up to 3 in 6 rows, 16 in 100, or 50 in 1,000."""
    return len(set(cells)) <= min(len(cells) / 2, 1.6 * math.sqrt(len(cells)))


def _are_phrases(body: list[Row], columns: list[int]) -> bool:
    """Whether spaces part the words of phrases: many rows have one word, or a few begin many."""
    starts = [row.cells[columns[0] - 1 :] for row in body[1:] if columns]
    longer = Counter(cells[0] for cells in starts if cells[1:] and is_word(cells[1].rstrip(",")))
    repeats = sum(count - 1 for _, count in longer.most_common(3 + len(starts) // 50))
    lone = sum(len(cells) == 1 for cells in starts)
    return longer.total() > len(starts) / 3 and 4 * (repeats + lone) > len(starts) > 3


def _given(column: int | str | None, top: Row, body: list[Row]) -> int | None:
    """The number, from 1, of the column that the user chose."""
    if isinstance(column, str):
        if name_of(column) in names_of(top):
            return names_of(top).index(name_of(column)) + 1
        names = ", ".join(map(quoted, top.cells[:10]))
        found = f"the columns are {names}" if names else "the file has no header"
        raise ValueError(f"no column is called {quoted(column)}: {found}")
    if column is not None and column > (width := max(len(row.cells) for row in body)):
        raise ValueError(f"no column {column:,}: the file has {counted(width, 'column')}")
    return column


def _named(column: int, top: Row) -> str:
    return f"column {column}" + (f" ({quoted(name)})" if (name := top.cell(column - 1)) else "")
