"""Count, for each pair of labels, the ballots that put the first above the second."""

from array import array
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzlecore._arguments import counted, quoted
from puzzlecore.ranking._numbers import checked_numbers, objects
from puzzlecore.ranking._points import Numbers, Points, summed_points
from puzzlecore.ranking._row_labels import Labels, in_order, is_frame, settled

UNLISTED = ("last", "ignored")

_PAIRS_AT_ONCE = 2**20  # Enough to hide the cost of a call to NumPy.


def check_unlisted(unlisted: object) -> None:
    if unlisted is not None and not (isinstance(unlisted, str) and unlisted in UNLISTED):
        raise ValueError(f"unlisted must be 'last' or 'ignored', not {quoted(unlisted)}")


class BallotBox:
    """Ballots laid end to end, as the rows that each lists and the places that it gives them."""

    def __init__(self, labels: Labels) -> None:
        self.labels = labels
        self._rows, self._places, self._starts = array("h"), array("h"), array("q", [0])

    def __len__(self) -> int:
        return len(self._starts) - 1

    def add(self, ballot: Iterable[Any]) -> None:
        """Best first, with a set for a tie."""
        places: dict[int, int] = {}
        for choice in ballot:
            place = len(places)
            for label in settled(choice) if isinstance(choice, set | frozenset) else (choice,):
                row = self.labels.row(label)
                if row in places:
                    raise ValueError(f"{quoted(label)} is on the ballot twice")
                places[row] = place
        self._rows.extend(places)
        self._places.extend(places.values())
        self._starts.append(len(self._rows))

    def first_gap(self) -> tuple[int, Any] | None:
        """The first ballot that lists some labels but not all, and one that it leaves out."""
        for ballot, (start, end) in enumerate(pairwise(self._starts)):
            if 0 < end - start < len(self.labels):
                listed = set(self._rows[start:end])
                rows = self.labels.rows.items()
                return ballot, next(label for label, row in rows if row not in listed)
        return None

    def points(self, weights: Numbers, unlisted: str | None) -> Points:
        return summed_points(
            weights, lambda whole: self._tally(whole, unlisted), _weight_of, self.labels.cell
        )

    def _tally(self, weights: Numbers, unlisted: str | None) -> Numbers:
        """Only listed labels are compared, so that short ballots cost little among many labels."""
        size, starts = len(self.labels), np.array(self._starts, np.int64)
        rows, places = np.array(self._rows, np.int64), np.array(self._places)
        lengths = np.diff(starts)
        square = np.zeros(size * size, weights.dtype)
        for ballots, length in _batches(lengths):
            entries = starts[ballots, np.newaxis] + np.arange(length)
            own, others = places[entries][:, :, np.newaxis], places[entries][:, np.newaxis, :]
            counts = own >= others if unlisted == "last" else own < others
            cells = rows[entries][:, :, np.newaxis] * size + rows[entries][:, np.newaxis, :]
            np.add.at(square, cells[counts], np.repeat(weights[ballots], counts.sum(axis=(1, 2))))
        if unlisted != "last":
            return square.reshape(size, size)
        # A listed label beats all others, but for those counted above: the ones level or ahead.
        listed = np.zeros(size, weights.dtype)
        np.add.at(listed, rows, np.repeat(weights, lengths))
        return listed[:, np.newaxis] - square.reshape(size, size)


def _batches(lengths: NDArray[np.int64]) -> Iterable[tuple[NDArray[np.intp], int]]:
    """The numbers of some ballots of one length, and that length."""
    for length in np.unique(lengths[lengths > 0]).tolist():
        ballots, step = np.flatnonzero(lengths == length), 1 + _PAIRS_AT_ONCE // length**2
        for start in range(0, len(ballots), step):
            yield ballots[start : start + step], length


def _weight_of(ballot: int) -> str:
    return f"the weight of ballot {ballot + 1:,}"


def tally_ballots(ballots: Any, weights: Any, unlisted: str | None, labels: Labels) -> Points:
    """New labels are added to those given."""
    check_unlisted(unlisted)
    if isinstance(ballots, Mapping) and weights is None:  # A Counter of ballots.
        ballots, weights = list(ballots), list(ballots.values())
    elif is_frame(ballots):
        raise TypeError(
            "a frame may hold choices, ranks or scores: give a list of labels for each ballot, "
            "or read its file with Matrix.read"
        )
    box = BallotBox(labels)
    for ballot in in_order("ballots", ballots, "ballots"):
        try:
            box.add(in_order("it", ballot, "labels, best first"))
        except (TypeError, ValueError) as error:
            raise type(error)(f"ballot {len(box) + 1:,}: {error}") from None
    for label in labels.rows:
        if isinstance(label, tuple) and label and all(part in labels.rows for part in label):
            raise ValueError(f"{quoted(label)} would be one label; write a tie as a set")
    if unlisted is None and (gap := box.first_gap()):
        raise ValueError(
            f"ballot {gap[0] + 1:,} leaves out {quoted(gap[1])}; say whether those left out are "
            "tied last or not compared, with unlisted='last' or unlisted='ignored'"
        )
    return box.points(_checked_weights(weights, len(box)), unlisted)


def _checked_weights(weights: Any, ballots: int) -> Numbers:
    if weights is None:
        return np.ones(ballots, np.int64)
    numbers = checked_numbers(objects(list(in_order("weights", weights, "numbers"))), _weight_of)
    if len(numbers) != ballots:
        raise ValueError(
            f"{counted(ballots, 'ballot')} cannot have {counted(len(numbers), 'weight')}"
        )
    if np.any(numbers < 0):
        raise ValueError(f"{_weight_of(int(np.argmax(numbers < 0)))} is below zero")
    return numbers
