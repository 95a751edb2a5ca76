"""A table whose first rows can be looked at before all are read."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain

from puzzlecore._arguments import quoted
from puzzlecore._files.delimited import Row
from puzzlecore._files.numerals import is_run
from puzzlecore._files.source import Source
from puzzlecore.ranking._column_names import is_total
from puzzlecore.ranking._files.cell_numbers import CellNumbers
from puzzlecore.ranking._files.matrix_options import MatrixOptions

MOST_TITLES = 20  # Rows above a header.

_SAMPLE_CELLS = 50_000
_MOST_FOOTERS = 20
_REMARK = re.compile(r".*:.*|\(.*\)|(\S+ ){4}.*|```")  # Text that is no name.
_PLAIN_SPACES = str.maketrans("\xa0\u202f", "  ", "\u200b")
_AVERAGE = re.compile("average|mean", re.IGNORECASE)


class SampledTable:
    """Rows that are not blank, cut down to the columns of `usecols` or to those in use.

    `sample` has the first rows, and loses those that are found to be titles or the `header`.
    """

    def __init__(self, file: Source, options: MatrixOptions, separator: str | None) -> None:
        self.file, self.options, self.separator = file, options, separator
        self.header: Row | None = None
        self._after_blanks: set[int] = set()
        self._rest = self._filled_rows()
        self.sample = self._first_rows()
        if not self.sample:
            raise ValueError("there is nothing to rank: the file has no rows")
        self._align_short_header()
        self._counts = Counter(cell for row in self.sample for cell in row.cells)
        self._is_wide = any(len(row.filled()) > 1 for row in self.sample)
        used = [at for row in self.sample for at, cell in enumerate(row.cells) if cell]
        self._left, self.width = min(used), max(used) + 1 - min(used)
        self._picked: list[int] | None = None
        self._pick_columns()
        self.sample = [row for row in map(self._cut, self.sample) if any(row.cells)]
        if not self.sample and self._picked:
            raise ValueError("there is nothing to rank in the columns of --usecols")
        self.header = self.header and self._cut(self.header)
        self._sample_footers = self._footers(self.sample)

    def _filled_rows(self) -> Iterator[Row]:
        is_after_blank = False
        for row in self.file.rows(self.separator):
            if row.line > self.options.skiprows and any(row.cells):
                if is_after_blank and len(row.filled()) == 1:
                    self._after_blanks.add(row.line)
                yield row
            is_after_blank = not any(row.cells)

    def _first_rows(self) -> list[Row]:
        rows, cells = [], 0
        for row in self._rest:
            rows.append(row)
            cells += len(row.cells)
            if cells > _SAMPLE_CELLS and len(rows) > 2 * MOST_TITLES:
                break
        return rows

    def _align_short_header(self) -> None:
        """R writes no corner cell above the names of its rows."""
        top, *rows = self.sample
        if rows and all(len(row.cells) == len(top.cells) + 1 for row in rows):
            names = [row.cells[0] for row in rows]
            if (is_run(names) and top.cells[0] != "0") or set(names) <= set(top.cells):
                self.sample[0] = Row(top.line, ["", *top.cells])

    def _pick_columns(self) -> None:
        """The column of weights, if one is given, becomes the last."""
        usecols, weights = self.options.usecols, self.options.weight_column
        wanted = [*(usecols or []), *([] if weights is None else [weights])]
        if not wanted:
            return
        end = self._left + self.width
        # A number past the last column may be the name of one, as a year is.
        wanted = [str(each) if isinstance(each, int) and each > end else each for each in wanted]
        names = [each for each in wanted if isinstance(each, str)]
        if names and not self.find_header(lambda cells: None not in _indexes(cells, names)):
            top = max(self.sample[:MOST_TITLES], key=lambda row: len(row.filled()))
            lacking = next((name for name in names if _indexes(top.cells, [name]) == [None]), None)
            raise ValueError(
                f"no column is called {quoted(lacking or names[0])}; {self.shown(top)}, "
                f"and a number would be from 1 to {end:,}"
            )
        named = iter(_indexes(self.header.cells, names) if self.header else [])
        picked = [each - 1 if isinstance(each, int) else next(named) or 0 for each in wanted]
        if weights is not None:
            others = picked[:-1] if usecols else range(self._left, end)
            picked = [*(column for column in others if column != picked[-1]), picked[-1]]
        if len(set(picked)) < len(picked):
            raise ValueError("--usecols has a column twice")
        self._picked, self.width = picked, len(picked)

    def keep(self, columns: list[int]) -> None:
        """From now on the table has only these of its columns, in this order."""
        self._picked, self.width = [self.number_of(at) - 1 for at in columns], len(columns)
        self.sample = [Row(row.line, list(map(row.cell, columns))) for row in self.sample]

    def _cut(self, row: Row) -> Row:
        if self._picked is not None:
            return Row(row.line, list(map(row.cell, self._picked)))
        end = self._left + self.width
        if any(row.cells[: self._left]):
            raise self.error(row, "the first column has a cell, and it had none above")
        return Row(row.line, row.cells[self._left : None if any(row.cells[end:]) else end])

    def number_of(self, column: int) -> int:
        """As `usecols` counts it."""
        return 1 + (self._left + column if self._picked is None else self._picked[column])

    def name_of(self, column: int) -> str:
        name = self.header.cell(column) if self.header else ""
        return quoted(name) if name else f"column {self.number_of(column):,}"

    def column(self, column: int) -> list[str]:
        """Its cells in the sample, but for blanks, headers and footers."""
        rows = self.sample[: max(0, len(self.sample) - self._sample_footers)]
        names = self.header and self.header.cells
        return [row.cell(column) for row in rows if row.cell(column) and row.cells != names]

    def numbers(self, columns: Sequence[int]) -> CellNumbers:
        cells = chain.from_iterable(map(self.column, columns))
        return CellNumbers(self.file, self.separator, cells)

    def recurs(self, cell: str) -> bool:
        return self._counts[cell] > 1

    def find_header(self, fits: Callable[[list[str]], object]) -> bool:
        """Whether there is such a header. If none was taken yet, the first such row is."""
        if self.header is None and self.options.header is not False:
            rows = enumerate(self.sample[:MOST_TITLES])
            if (at := next((at for at, row in rows if fits(row.cells)), None)) is not None:
                self.skip_titles(at)
                self.take_header()
        return self.header is not None and bool(fits(self.header.cells))

    def take_header(self) -> None:
        self.header = self.sample.pop(0)

    def skip_titles(self, count: int | None = None) -> None:
        """Without a count, those are the first rows with one cell that no other row has."""
        if count is None:
            rows = enumerate(self.sample[:MOST_TITLES])
            count = next((at for at, row in rows if not self._is_lone(row)), 0)
        if count and self.header is None and self.options.header is not False:
            self.file.doubt(
                f"what is above {self.file.place(self.sample[count].line)} was skipped as a "
                f"title, from {quoted(self.sample[0].filled()[0])}; --no-header reads it"
            )
            del self.sample[:count]

    def settle_header(self, is_header: bool, *, is_sure: bool) -> None:
        """Take the first row for a header or not, unless the caller has said which."""
        if self.header is not None or not self.sample:
            return
        if self.options.header is None and not is_sure:
            kind, flag = ("a header", "--no-header") if is_header else ("data", "--header")
            self.file.doubt(f"{self.shown(self.sample[0])}, and was taken for {kind}; see {flag}")
        if is_header if self.options.header is None else self.options.header:
            self.take_header()

    def _is_lone(self, row: Row) -> bool:
        filled = row.filled()
        return self._is_wide and len(filled) == 1 and not self.recurs(filled[0])

    def _footers(self, rows: list[Row]) -> int:
        """How many of the last rows are remarks below the table."""
        count = 0
        for back, row in enumerate(reversed(rows[-_MOST_FOOTERS:]), 1):
            if not self._is_lone(row):
                break
            if row.line in self._after_blanks or _REMARK.fullmatch(row.filled()[0]):
                count = back
        return count

    def rows(self, *, with_totals: bool = False) -> Iterator[Row]:
        """The sample and the rest, once. A header that comes again and footers are left out."""
        names = self.header and self.header.cells
        held: list[Row] = []
        for row in chain(self.sample, map(self._cut, self._rest)):
            if row.cells != names and any(row.cells):
                held.append(row)
            if len(held) > 2 * _MOST_FOOTERS:
                yield from held[:_MOST_FOOTERS]
                del held[:_MOST_FOOTERS]
        end = len(held) - self._footers(held)
        while not with_totals and end > 1 and self._is_summary(held[end - 1]):
            end -= 1
        yield from held[:end]
        if held[end:]:
            self.file.doubt(f"{self.shown(held[end])}, and was skipped with all below, as a footer")

    def _is_summary(self, row: Row) -> bool:
        first, *others = row.filled()
        is_named = is_total(first) or _AVERAGE.fullmatch(first)
        has_names = any(cell[0].isalpha() for cell in others)
        return bool(is_named) and not has_names and not self.recurs(first)

    def shown(self, row: Row) -> str:
        cells = " | ".join(quoted(str(cell)) for cell in row.cells[:6])
        return f"{self.file.place(row.line)} reads {cells}{' | ...' * (len(row.cells) > 6)}"

    def error(self, row: Row, problem: object) -> ValueError:
        return ValueError(f"{self.shown(row)}: {problem}")

    def number(self, numbers: CellNumbers, row: Row, column: int) -> float:
        try:
            return numbers.value(row.cell(column))
        except ValueError as error:
            cell = quoted(row.cell(column))
            raise self.error(row, f"{cell} under {self.name_of(column)} {error}") from None

    def note_unused(self, used: Sequence[int]) -> None:
        unused = [self.name_of(column) for column in sorted(set(range(self.width)) - set(used))]
        if unused:
            listed = ", ".join(unused[:5]) + f" and {len(unused) - 5:,} more" * (len(unused) > 5)
            self.file.notes.append(f"left out {listed}; --usecols picks the columns")


def _indexes(cells: list[str], names: list[str]) -> list[int | None]:
    """Where each name is. Its case counts only where two columns differ in no more."""
    folded = [cell.casefold() for cell in cells]

    def index(name: str) -> int | None:
        among, wanted = (cells, name) if name in cells else (folded, name.strip().casefold())
        if among.count(wanted) > 1:
            raise ValueError(f"two columns are called {quoted(name)}; give --usecols numbers")
        return among.index(wanted) if wanted in among else None

    return list(map(index, names))


def label_of(cell: str, file: Source) -> str:
    """What cannot be seen makes no other label: how an accent was saved, or which space."""
    if cell.isascii():
        return str(cell)
    if "\ufffd" in cell and any("not valid" in note for note in file.notes):
        raise ValueError(f"the label {quoted(cell)} is damaged; try another --encoding")
    return unicodedata.normalize("NFC", cell).translate(_PLAIN_SPACES)
