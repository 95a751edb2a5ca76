"""Arrays, frames, sparse matrices and mappings as labelled squares of points."""

import os
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzlecore._arguments import counted, quoted
from puzzlecore.ranking._column_names import is_total
from puzzlecore.ranking._edges import tally_edges
from puzzlecore.ranking._numbers import checked_numbers, objects
from puzzlecore.ranking._points import Points, points_of
from puzzlecore.ranking._row_labels import Labels, check_rows, in_order, is_frame
from puzzlecore.ranking._sums import are_sums


def square_of(data: Any, labels: Iterable[Hashable] | None) -> tuple[Labels, Points]:
    if isinstance(data, str | bytes | os.PathLike):
        raise TypeError(f"data must be a matrix, not {quoted(data)}; Matrix.read reads a file")
    if isinstance(data, Mapping):
        rows = Labels(labels)
        return rows, tally_edges(_edges_of(data, rows), rows)
    if is_frame(data):
        rows, square = _of_frame(data, labels)
        _refuse_totals(square, rows)
    else:
        square = _array(data)
        rows = _labels_for(len(square), labels)
    return rows, points_of_square(square, rows)


def points_of_square(square: NDArray[Any], labels: Labels) -> Points:
    """The square is changed, and may be kept."""
    if square.dtype.kind not in "biufO":
        square = square.astype(object)
    np.fill_diagonal(square, 0)
    return points_of(checked_numbers(square, labels.cell), labels.cell)


def columns_of_rows(rows: Labels, columns: Labels) -> list[int]:
    """For each row, the column that has its label."""
    sides = (rows, columns, "row", "column"), (columns, rows, "column", "row")
    for ours, theirs, name, other in sides:
        for label in ours.rows:
            if label not in theirs.rows:
                raise ValueError(
                    f"the {name} {quoted(label)} has no {other} with that label; "
                    "columns are matched to rows by label"
                )
    return [columns.rows[label] for label in rows.rows]


def _labels_for(size: int, labels: Iterable[Hashable] | None) -> Labels:
    rows = Labels(range(size) if labels is None else labels)
    if len(rows) != size:
        raise ValueError(f"{counted(size, 'row')} cannot have {counted(len(rows), 'label')}")
    return rows


def _array(data: Any) -> NDArray[Any]:
    """A square of our own, in C's order."""
    if not hasattr(data, "shape"):
        return _of_rows(data)
    shape = tuple(data.shape)
    if shape == (0,):
        return np.zeros((0, 0), np.int64)
    if len(shape) != 2 or shape[0] != shape[1]:
        raise ValueError(
            f"a matrix must be square, and this has the shape {shape}; "
            "Matrix.from_edges takes a list of pairs"
        )
    check_rows(shape[0])
    if hasattr(data, "toarray"):
        return np.ascontiguousarray(data.toarray())
    if np.ma.is_masked(data):
        return np.array(data.astype(object).filled(np.nan), order="C")
    return np.array(data, order="C")


def _of_rows(data: Any) -> NDArray[Any]:
    if isinstance(data, Sized):
        check_rows(len(data))
    rows: list[list[Any]] = []
    for row in in_order("data", data, "rows"):
        rows.append(list(in_order(f"row {len(rows)}", row, "numbers")))
        check_rows(len(rows))
    square = np.empty((len(rows), len(rows)), object)
    for number, row in enumerate(rows):
        if len(row) != len(rows):
            raise ValueError(
                f"a matrix must be square, but this has {counted(len(rows), 'row')}, and row "
                f"{number} has {counted(len(row), 'cell')}; Matrix.from_edges takes a list of pairs"
            )
        square[number] = objects(row)
    return square


def _of_frame(frame: Any, labels: Iterable[Hashable] | None) -> tuple[Labels, NDArray[Any]]:
    check_rows(max(frame.shape))
    columns = Labels(list(frame.columns), "columns")
    # A frame of Polars has no labels for its rows.
    rows = Labels(list(frame.index), "rows") if hasattr(frame, "index") else columns
    # pandas.read_csv makes numbers of the rows' labels, and leaves those of the columns as text.
    as_text = {str(label): label for label in rows.rows}
    if len(as_text) == len(rows) and as_text.keys() == columns.rows.keys():
        columns = Labels([as_text[str(label)] for label in columns.rows])
    matched = columns_of_rows(rows, columns)
    square = _array(frame.to_numpy()).take(matched, axis=1)
    if labels is None:
        return rows, square
    chosen = Labels(labels)
    if chosen.rows.keys() == rows.rows.keys():
        order = [rows.rows[label] for label in chosen.rows]
        return chosen, square[np.ix_(order, order)]
    if list(rows.rows) != list(range(len(rows))):
        raise ValueError("the frame has labels of its own, so labels can only give their order")
    return _labels_for(len(square), list(chosen.rows)), square


def _refuse_totals(square: NDArray[Any], labels: Labels) -> None:
    """As the margins of a crosstab are. They would be ranked like any other row."""
    if square.dtype.kind not in "iuf" or len(square) < 3:
        return
    for label, at in labels.rows.items():
        if is_total(str(label)) and are_sums(square.astype(np.float64), at, is_named=True):
            raise ValueError(f"the row and column {quoted(label)} are totals; drop them first")


def _edges_of(mapping: Mapping[Any, Any], labels: Labels) -> Iterator[tuple[Any, Any, Any]]:
    """The keys of a mapping of mappings come first, in their order."""
    for key, inner in mapping.items():
        if isinstance(inner, Mapping):
            labels.row(key)
    for key, inner in mapping.items():
        if isinstance(inner, Mapping):
            yield from ((key, second, weight) for second, weight in inner.items())
        elif isinstance(key, tuple) and len(key) == 2:
            yield key[0], key[1], inner
        else:
            raise TypeError(
                "a mapping must be {first: {second: number}} or {(first, second): number}, "
                f"but {quoted(key)} has {quoted(inner)}"
            )
