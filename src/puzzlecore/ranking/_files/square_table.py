"""A square table, with labels above it, beside it, both or neither."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzlecore._arguments import counted, quoted
from puzzlecore._files.numerals import is_run
from puzzlecore.ranking._column_names import is_total
from puzzlecore.ranking._files.matrix_options import MatrixReading
from puzzlecore.ranking._files.sampled_table import SampledTable, label_of
from puzzlecore.ranking._files.square_grid import SquareGrid, loosely, margins, no_form
from puzzlecore.ranking._files.totals import totals_of
from puzzlecore.ranking._row_labels import Labels
from puzzlecore.ranking._squares import columns_of_rows, points_of_square

_NUMBERED = re.compile(r"[VX](?=\d+$)")  # R's names for columns that had none, or had numbers.


def read_square(table: SampledTable) -> MatrixReading:
    grid = SquareGrid(table)
    has_top, has_side = margins(table, grid)
    cells = grid.cells(has_top, has_side)
    top = [label_of(cell, table.file) for cell in grid.top.cells[has_side:]] if has_top else None
    side = [label_of(cell, table.file) for cell in grid.side[has_top:]] if has_side else None
    labels, rows, columns = _matched(table, top, side, cells)
    grid.refuse_strays(
        {(row + has_top, column + has_side) for row, column in zip(rows, columns, strict=True)},
        {row + has_top for row in rows},
        {column + has_side for column in columns},
    )
    square = cells[np.ix_(rows, columns)]
    is_named = set(map(loosely, side or [])) & set(map(loosely, top or []))
    if table.options.form is None and not is_named:
        _refuse_other_readings(square, top, side)
    if (totals := totals_of(square, labels, table.options.totals, table.file)) is not None:
        square = np.delete(np.delete(square, totals, 0), totals, 1)
        del labels[totals]
    np.fill_diagonal(square, 0)
    _fill_blanks(table, square, labels, is_labelled=has_top or has_side)
    named = Labels(labels)
    summary = f"a matrix of {counted(len(labels), 'row')}"
    summary += "" if has_top or has_side else ", labelled from 0"
    return MatrixReading(named, points_of_square(square, named), summary)


def _matched(
    table: SampledTable, top: list[str] | None, side: list[str] | None, cells: NDArray[np.float64]
) -> tuple[list[Any], list[int], list[int]]:
    """The labels, and the row and the column of each."""
    rows, columns = (list(range(length)) for length in cells.shape)
    if table.options.totals is not False and (rows != columns or (top and side)):
        rows = _without_lone_totals(table, rows, side, top, "row")
        columns = _without_lone_totals(table, columns, top, side, "column")
    top = top and [top[column] for column in columns]
    side = side and [side[row] for row in rows]
    for labels, noun in (top, "column"), (side, "row"):
        if labels and "" in labels:
            raise no_form(
                table, None, f"{noun} {labels.index('') + 1:,} of the square has no label"
            )
    if top and side and set(top) != set(side):
        top, side = _reconciled(table, top, side, np.diagonal(cells))
    if top and side:
        try:
            matched = columns_of_rows(Labels(side, "rows"), Labels(top, "columns"))
        except ValueError as error:
            advice = "see --usecols, --skiprows and --form"
            if table.options.form is None and not set(top) & set(side):
                raise no_form(table, None, str(error)) from None
            raise ValueError(f"{error}; {advice}") from None
        return side, rows, [columns[column] for column in matched]
    if len(rows) != len(columns):
        problem = f"{counted(len(rows), 'row')} and {counted(len(columns), 'column')} are no square"
        raise no_form(table, None, problem)
    return side or top or list(map(str, rows)), rows, columns


def _reconciled(
    table: SampledTable, top: list[str], side: list[str], diagonal: NDArray[np.float64]
) -> tuple[list[str] | None, list[str] | None]:
    """Spell the columns' labels as the rows do, or drop a margin that only counts."""
    numbered = [_NUMBERED.sub("", label) for label in top]
    if set(numbered) == set(side):
        return numbered, side
    by_key = {loosely(label): label for label in side}
    if set(by_key) == set(map(loosely, top)) and len(by_key) == len(side):
        return [by_key[loosely(label)] for label in top], side
    # A crosstable may keep its players' numbers after it is sorted. Its diagonal shows that.
    is_unsorted = numbered != top or not np.nan_to_num(diagonal[: len(side)]).any()
    if set(top) & set(side) or not (is_run(side) or (is_run(numbered) and is_unsorted)):
        return top, side
    table.file.notes.append("the columns were taken to be in the order of the rows")
    return (None, side) if is_run(numbered) else (top, None)


def _without_lone_totals(
    table: SampledTable,
    lines: list[int],
    ours: list[str] | None,
    theirs: list[str] | None,
    noun: str,
) -> list[int]:
    """The rows or the columns, less a total that has no counterpart across."""
    lone = [
        at for at, label in enumerate(ours or []) if is_total(label) and label not in (theirs or [])
    ]
    if lone and ours:
        table.file.notes.append(f"left out the {noun} {quoted(ours[lone[0]])}, which has totals")
    return [line for line in lines if line not in lone]


def _refuse_other_readings(
    square: NDArray[np.float64], top: list[str] | None, side: list[str] | None
) -> None:
    """As many ballots as candidates, or three edges, make a square by chance."""
    diagonal, size = np.nan_to_num(np.diagonal(square)), len(square)
    if not diagonal.any():
        return
    ordered = np.sort(square, axis=1)
    is_ballots = bool(np.all(ordered == ordered[0]) and np.all(np.diff(ordered[0]) == 1))
    is_edges = size in (2, 3) and not top and not side and np.all(square[:, :2] % 1 == 0)
    # Names above, and none beside, are how ballots come.
    is_voted = top and not is_run(_NUMBERED.sub("", name) for name in top)
    if is_ballots or is_voted or (is_edges and np.all(square[:, 0] != square[:, 1])):
        other = "edges" if is_edges and not is_ballots else "ballots"
        raise ValueError(
            f"the rows may be a matrix (--form matrix) or {other} (--form {other}); give one"
        )


def _fill_blanks(
    table: SampledTable, square: NDArray[np.float64], labels: list[Any], *, is_labelled: bool
) -> None:
    is_blank = np.isnan(square)
    if not is_blank.any():
        return
    first = Labels(labels).cell(int(is_blank.argmax()))
    if not is_labelled:
        raise ValueError(f"{first} is blank; in a table with no labels, write 0")
    # Where zeros are written out too, a blank may be a number that was forgotten.
    say = table.file.doubt if np.sum(square == 0) > len(square) else table.file.notes.append
    square[is_blank] = 0
    say(f"{counted(int(is_blank.sum()), 'blank cell')} counted 0, as {first}")
