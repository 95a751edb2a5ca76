"""What is to be ranked: labels, and what each gains by coming before each other."""

import hashlib
import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import IO, Any, Self

import numpy as np
from numpy.typing import NDArray

from puzzlecore._arguments import counted, quoted
from puzzlecore._public import public
from puzzlecore.ranking._ballots import tally_ballots
from puzzlecore.ranking._edges import tally_edges, weighted_edges
from puzzlecore.ranking._points import Points
from puzzlecore.ranking._row_labels import Labels
from puzzlecore.ranking._squares import square_of


@public
class Matrix:
    """A labelled square in which ``data[i][j]`` is what is gained when i comes before j.

    Parameters
    ----------
    data : array, DataFrame, sparse matrix or mapping
        Up to 5,000 rows of whole or fractional numbers, of either sign. The diagonal is ignored.
        A frame's columns are matched to its rows by label. A mapping is
        ``{first: {second: number}}`` or ``{(first, second): number}``.
    labels : iterable, optional
        The rows' labels; by default their numbers from 0. Where the data has labels of its own,
        this gives their order.

    Raises
    ------
    ValueError
        For NaN, infinity, a label that comes twice, or cells whose sizes add up to 2**53 or more.

    Examples
    --------
    >>> matrix = Matrix([[0, 3], [1, 0]], ["Ash", "Elm"])
    >>> matrix.score(["Ash", "Elm"]), matrix.score(["Elm", "Ash"])
    (3, 1)
    """

    _labels: tuple[Any, ...]
    _points: Points
    _notes: tuple[str, ...] = ()

    def __init__(self, data: Any, labels: Iterable[Hashable] | None = None) -> None:
        if isinstance(data, Matrix):
            if labels is not None:
                raise ValueError("a Matrix has its labels; for others, give its values")
            self._labels, self._points = data._labels, data._points
        else:
            rows, self._points = square_of(data, labels)
            self._labels = tuple(rows.rows)

    @classmethod
    def from_edges(
        cls,
        edges: Iterable[Iterable[Any]] | Mapping[Any, Any],
        *,
        labels: Iterable[Hashable] | None = None,
    ) -> Self:
        """The matrix of a graph, or of games won.

        Parameters
        ----------
        edges : iterable of (first, second) or (first, second, weight)
            The weight, or 1, is gained when first comes before second. Repeats add up.
        labels : iterable, optional
            All the labels, with any that have no edge. By default they are taken as they come.
        """
        rows = Labels(labels)
        return cls._of(rows, tally_edges(weighted_edges(edges), rows))

    @classmethod
    def from_ballots(
        cls,
        ballots: Iterable[Iterable[Any]],
        weights: Iterable[float] | None = None,
        *,
        unlisted: str | None = None,
        labels: Iterable[Hashable] | None = None,
    ) -> Self:
        """The matrix of an election, whose best order is the Kemeny ranking.

        Parameters
        ----------
        ballots : iterable of lists of labels
            Each is best first, with a set for a tie.
        weights : iterable of numbers, optional
            How many voters cast each ballot.
        unlisted : {"last", "ignored"}, optional
            Whether those left off a ballot are tied last on it, or not compared. A ballot that
            leaves someone out needs it.
        labels : iterable, optional
            All the labels, with any that no one ranked. By default they are taken as they come.
        """
        rows = Labels(labels)
        return cls._of(rows, tally_ballots(ballots, weights, unlisted, rows))

    @classmethod
    def read(
        cls,
        path: str | os.PathLike[str] | IO[bytes] | IO[str],
        *,
        form: str | None = None,
        usecols: Sequence[int | str] | None = None,
        cells: str | None = None,
        unlisted: str | None = None,
        weight_column: int | str | None = None,
        totals: bool | None = None,
        header: bool | None = None,
        skiprows: int = 0,
        encoding: str | None = None,
        separator: str | None = None,
        decimal: str | None = None,
        sheet: str | int | None = None,
    ) -> Self:
        """Read a table or a spreadsheet, or a file of LOLIB or PrefLib.

        The file may be compressed. Its labels stay text, and `notes` says how it was read.

        Parameters
        ----------
        path : str, path or open file
        form : {"matrix", "edges", "results", "ballots"}, optional
            A square; rows of first, second and an optional weight; rows of two names and their
            two scores; or a ballot on each row. Without it, the file must show its form.
        usecols : list of int or str, optional
            The columns to read, in this order: their names, or numbers from 1.
        cells : {"choices", "ranks", "scores"}, optional
            What a table of ballots holds: names, best first; or, under each name, a rank, where
            1 is best, or a score, where high is best. Numbers need it.
        unlisted : {"last", "ignored"}, optional
            As for `from_ballots`.
        weight_column : int or str, optional
            The column that says how many voters cast each ballot.
        totals : bool, optional
            Whether a square has a row and a column of totals, which are left out.
        header : bool, optional
            Whether the first row, below any title, names the columns.
        skiprows : int
            Lines to skip at the top.
        encoding : str, optional
            By default UTF-8, or a UTF-16 or UTF-32 that shows itself.
        separator : str, optional
            A character, "tab", or "space" for runs of white space.
        decimal : {".", ","}, optional
        sheet : str or int, optional
            A spreadsheet's sheet: its name, or a number from 1.

        Raises
        ------
        ValueError
            If the file fits no form, or has two readings. The message names the option.
        OSError
            If the file cannot be opened.
        """
        from puzzlecore._files.source import ReadOptions
        from puzzlecore.ranking._files import read_matrix
        from puzzlecore.ranking._files.matrix_options import MatrixOptions

        options = MatrixOptions(
            form, usecols, cells, unlisted, weight_column, totals, header, skiprows
        ).checked()
        reading, notes = read_matrix(
            path, ReadOptions(encoding, separator, decimal, sheet), options
        )
        return cls._of(reading.labels, reading.points, notes)

    @classmethod
    def _of(cls, labels: Labels, points: Points, notes: Iterable[str] = ()) -> Self:
        matrix = cls.__new__(cls)
        matrix._labels, matrix._points, matrix._notes = tuple(labels.rows), points, tuple(notes)
        return matrix

    def __len__(self) -> int:
        return len(self._labels)

    def __repr__(self) -> str:
        return f"<Matrix: {counted(len(self), 'row')}>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Matrix):
            return NotImplemented
        return self.labels == other.labels and np.array_equal(self.values, other.values)

    def __hash__(self) -> int:
        return hash(self.labels)

    def __getstate__(self) -> dict[str, Any]:
        """No private class, so that a pickle outlives any change to them."""
        points = self._points
        parts = points.cells, points.denominator, points.given, points.given_denominator
        return {"labels": self._labels, "notes": self._notes, "points": parts}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._labels, self._notes = state["labels"], state["notes"]
        self._points = Points(*state["points"])

    @property
    def labels(self) -> tuple[Any, ...]:
        """The label of each row, and of the column with its number."""
        return self._labels

    @cached_property
    def values(self) -> NDArray[Any]:
        """The cells, read-only, with zeros on the diagonal: int64 if all are whole, else floats."""
        values = self._points.values()
        values.flags.writeable = False
        return values

    @property
    def notes(self) -> tuple[str, ...]:
        """For a file, a line on what was read, then one for each choice that the reader made."""
        return self._notes

    def score(self, order: Iterable[Hashable]) -> float:
        """The sum above the diagonal when the labels are in this order. Each must come once.

        The sum is exact. It is an int if all cells are whole, and else the nearest float.
        """
        return self._points.shown(self._points.above(self._rows_of(order)))

    def _rows_of(self, order: Iterable[Hashable], name: str = "order") -> list[int]:
        """The rows of an order that has each label once."""
        given, ours = Labels(order, name).rows, Labels(self._labels).rows
        for label in given:
            if label not in ours:
                raise ValueError(f"the {name} has {quoted(label)}, which is not a label")
        for label in ours:
            if label not in given:
                raise ValueError(f"the {name} lacks {quoted(label)}")
        return [ours[label] for label in given]

    @cached_property
    def _digest(self) -> str:
        """Names the cells in a checkpoint, the same on every machine."""
        points = self._points
        digest = hashlib.sha256(f"{len(self)} {points.denominator:x}".encode())
        digest.update(np.ascontiguousarray(points.cells, "<i8").data)
        if not points.is_exact:
            digest.update(np.ascontiguousarray(self.values, "<f8").data)
        return digest.hexdigest()


def as_matrix(matrix: Any) -> Matrix:
    return matrix if isinstance(matrix, Matrix) else Matrix(matrix)
