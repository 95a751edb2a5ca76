"""The cells of a table that should be a square, and which of its margins hold labels."""

import re
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from puzzlecore._arguments import counted, quoted
from puzzlecore._files.delimited import Row, most
from puzzlecore._files.numerals import is_run
from puzzlecore.ranking._column_names import is_total
from puzzlecore.ranking._files.cell_numbers import GAPS, CellNumbers, is_absent, is_number
from puzzlecore.ranking._files.matrix_options import FORMS
from puzzlecore.ranking._files.sampled_table import MOST_TITLES, SampledTable
from puzzlecore.ranking._row_labels import MAX_ROWS, check_rows

_SPARE = 2  # Rows or columns beside the square: its labels and its totals.


def no_form(table: SampledTable, row: Row | None, problem: str) -> ValueError:
    """The error for a table that is no square. It may never have been meant as one."""
    if table.options.form is None:
        forms = f"{', '.join(FORMS[:-1])} or {FORMS[-1]}"
        problem = f"the file does not show its form, so give --form {forms} ({problem})"
    else:
        problem += "; see --header, --usecols, --separator and --form"
    return table.error(row, problem) if row else ValueError(problem)


class SquareGrid:
    """All cells as numbers, but for the first row and column, which may be labels.

    Blanks and text are NaN.
    """

    def __init__(self, table: SampledTable) -> None:
        self._table = table
        self.width = _usual_width(table)
        check_rows(self.width - _SPARE if self.width > MAX_ROWS + _SPARE else 0)
        if table.header is None:
            table.skip_titles(_titles(table, self.width))
            self.width = _bring_labels_first(table) or self.width
        self.top = table.header or table.sample.pop(0)
        self.second = table.sample[0] if table.sample else self.top
        sample = (cell for row in table.sample for cell in row.cells[1:100])
        self._numbers = CellNumbers(table.file, table.separator, sample)
        self._strays: dict[tuple[int, int], ValueError] = {}
        self._lines, self.side = [self.top.line], [self.top.cell(0)]
        self._cells = np.empty((self.width + _SPARE + 1, self.width))
        self._check_width(self.top, self.width)
        for row in table.rows(with_totals=True):
            at = len(self.side)
            if at == len(self._cells):
                raise no_form(table, row, f"a square of {self.width:,} columns has fewer rows")
            if at == 1 and self._names_the_index(row):
                continue
            self._check_width(row, self.width - 1)
            if len(row.cells) < self.width:  # Only a blank on the diagonal may be left off.
                self._strays[at, self.width - 1] = self._wrong_width(row)
            self._read(row, at, 1)
            self._lines.append(row.line)
            self.side.append(row.cell(0))
        self.height = len(self.side)

    def _names_the_index(self, row: Row) -> bool:
        """pandas may give the name of the first column a row of its own."""
        return (
            row.filled() == row.cells[:1]
            and is_text(row.cell(0))
            and not self._table.recurs(row.cell(0))
        )

    def _check_width(self, row: Row, least: int) -> None:
        if len(row.cells) < least or any(row.cells[self.width :]):
            raise self._wrong_width(row)

    def _wrong_width(self, row: Row) -> ValueError:
        cells = counted(len(row.cells), "cell")
        return no_form(self._table, row, f"a row has {cells}, and others {self.width:,}")

    def _read(self, row: Row, at: int, start: int) -> None:
        cells = row.cells[start : self.width]
        cells += [""] * (self.width - start - len(cells))
        # The diagonal is the likeliest cell to hold text, and should not slow its whole row.
        odd = [
            column for column in range(at - start - 1, at - start + 2) if 0 <= column < len(cells)
        ]
        plain = self._numbers.plain(cells[: odd[0]] + cells[odd[-1] + 1 :]) if odd else None
        if plain is not None:
            self._cells[at, start:] = np.insert(plain, odd[0], [0] * len(odd))
        strays = len(self._strays)
        for column in range(len(cells)) if plain is None else odd:
            self._cells[at, start + column] = self._value(
                row.line, cells[column], at, start + column
            )
            if len(self._strays) > strays + 1 + _SPARE:
                raise no_form(
                    self._table, row, f"a matrix holds numbers, not {quoted(cells[column])}"
                )

    def _value(self, line: int, cell: str, at: int, column: int) -> float:
        if cell in GAPS:
            return np.nan
        try:
            return self._numbers.value(cell)
        except ValueError as error:
            where = f"{self._table.file.place(line)}, column {self._table.number_of(column):,}"
            advice = "; where nothing is gained, write 0" if is_absent(cell) else ""
            self._strays[at, column] = ValueError(f"{where}: {quoted(cell)} {error}{advice}")
            return np.nan

    def cells(self, has_top: bool, has_side: bool) -> NDArray[np.float64]:
        """Those that are not labels."""
        if not has_top:
            self._read(self.top, 0, 1)
        if not has_side:
            for at in range(has_top, self.height):
                self._cells[at, 0] = self._value(self._lines[at], self.side[at], at, 0)
        self._numbers.finish()
        return self._cells[int(has_top) : self.height, int(has_side) :]

    def refuse_strays(
        self, diagonal: set[tuple[int, int]], rows: set[int], columns: set[int]
    ) -> None:
        for (row, column), error in sorted(self._strays.items()):
            if row in rows and column in columns and (row, column) not in diagonal:
                if self._table.options.form is None and len(self._strays) > 2 * len(rows):
                    raise no_form(self._table, self.second, str(error))
                raise error


def _usual_width(table: SampledTable) -> int:
    """A title may have more words than the rows have cells."""
    lengths = Counter(len(row.cells) for row in table.sample if len(row.cells) > 1)
    return max(lengths, key=lambda length: (lengths[length], length), default=table.width)


def _titles(table: SampledTable, width: int) -> int:
    """The rows above the first that is full, unless one of them looks like the table's."""
    for at, row in enumerate(table.sample[:MOST_TITLES]):
        if len(row.cells) == width and len(row.filled()) >= max(2, width - 1):
            return at
        if len(row.filled()) > 2 and most(map(is_number, row.cells[1:])):
            break
        if len(row.cells) == width and len(row.filled()) > 2:
            break
    return 0


def _bring_labels_first(table: SampledTable) -> int | None:
    """Find the column with the header's names, and drop any of remarks. Returns the new width."""
    top, *rows = table.sample
    if table.options.usecols is not None or not table.width - 2 * _SPARE <= len(rows):
        return None
    texts = {
        column: set(cells)
        for column, cells in enumerate(map(table.column, range(table.width)))
        if not any(map(is_number, cells)) and any(len(cell) > 2 for cell in cells[1:])
    }
    side = next((at for at in texts if len(texts[at] & set(top.cells)) > 2), None)
    if side is None:
        return None
    names = {loosely(row.cell(side)) for row in rows}
    others = [at for at in range(table.width) if at != side]
    kept = [side, *(at for at in others if at not in texts or loosely(top.cell(at)) in names)]
    if kept == list(range(table.width)):
        return None
    table.note_unused(kept)
    table.keep(kept)
    return table.width


def is_text(cell: str) -> bool:
    return cell not in GAPS and not is_number(cell)


def loosely(label: str) -> str:
    """A header may be in capitals, and R writes a point for each space or sign in it."""
    return re.sub(r"\W", ".", label.casefold())


def margins(table: SampledTable, grid: SquareGrid) -> tuple[bool, bool]:
    """Whether the first row is labels, and whether the first column is."""
    corner, top, side = grid.top.cell(0), grid.top.cells[1:], grid.side[1:]
    said = True if table.header is not None else table.options.header
    # One word among numbers is a fault, unless it is a label on both margins.
    is_shared = any(map(is_text, set(top) & set(side)))
    is_top_text, is_side_text = (is_shared or most(map(is_text, cells)) for cells in (top, side))
    excess = grid.height - grid.width
    if said is not None:
        return said, is_side_text or excess < said
    if is_top_text or (excess == 1 and most(map(is_text, grid.top.cells))):
        return True, is_side_text or excess < 1
    if is_side_text:
        return excess >= 0 and not is_total(side[-1]), True
    if excess == 1 and is_run([corner, *top]):
        return True, False
    if excess == -1 and is_run([corner, *side]):
        return False, True
    is_labelled = _has_numbers_for_labels(table, grid)
    return is_labelled, is_labelled


def _has_numbers_for_labels(table: SampledTable, grid: SquareGrid) -> bool:
    corner, top, side = grid.top.cell(0), grid.top.cells[1:], grid.side[1:]
    is_matched = len(top) > 1 and len(set(top)) == len(top) and sorted(top) == sorted(side)
    if not is_number(corner) and corner != grid.second.cell(1) and top:
        return is_matched or is_number(grid.second.cell(1)) or is_text(corner) or not corner
    # The corner looks like the diagonal, so only the match shows labels.
    if not is_matched or not (is_run(top) or (len(top) > 2 and not is_number(corner))):
        return False
    is_labelled = not is_number(corner)
    if is_labelled or len(top) > 2:
        kind, flag = ("labels", "--no-header") if is_labelled else ("cells", "--header")
        table.file.doubt(f"the first row and column were taken for {kind}; see {flag}")
    return is_labelled
