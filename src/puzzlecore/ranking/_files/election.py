"""Collect the ballots of a file, and name the line of one that is at fault."""

from array import array
from collections.abc import Iterable
from typing import Any

import numpy as np

from puzzlecore._arguments import counted, quoted
from puzzlecore._files.source import Source
from puzzlecore.ranking._ballots import BallotBox
from puzzlecore.ranking._files.matrix_options import MatrixReading
from puzzlecore.ranking._numbers import checked_numbers
from puzzlecore.ranking._row_labels import Labels


class Election:
    def __init__(self, file: Source, labels: Labels) -> None:
        self._file, self._box = file, BallotBox(labels)
        self._lines, self._weights = array("q"), array("d")

    def add(self, line: int, ballot: Iterable[Any], weight: float) -> None:
        try:
            if weight < 0:
                raise ValueError("a ballot's weight is below zero")
            self._box.add(ballot)
        except ValueError as error:
            raise ValueError(f"{self._file.place(line)}: {error}") from None
        self._lines.append(line)
        self._weights.append(weight)

    def reading(self, unlisted: str | None) -> MatrixReading:
        if unlisted is None and (gap := self._box.first_gap()):
            raise ValueError(
                f"the ballot on {self._file.place(self._lines[gap[0]])} leaves out "
                f"{quoted(gap[1])}; say whether those left out are tied last (--unlisted last) "
                "or not compared (--unlisted ignored)"
            )
        weights = checked_numbers(
            np.array(self._weights), lambda at: f"the weight on {self._file.place(self._lines[at])}"
        )
        labels, total = self._box.labels, sum(self._weights)
        points = self._box.points(weights, unlisted)
        ballots = counted(int(total) if total % 1 == 0 else len(weights), "ballot")
        return MatrixReading(labels, points, f"{ballots} on {counted(len(labels), 'label')}")
