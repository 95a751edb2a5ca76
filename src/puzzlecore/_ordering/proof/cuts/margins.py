"""What a proof knows of a matrix: by how much each pair of items prefers one of its two orders.

The item with the positive margin is the pair's *winner*. An order's *loss* is the sum of the
margins of the pairs in which it puts the winner last, so the best order has the least loss.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

Items: TypeAlias = NDArray[np.integer[Any]]
Wholes: TypeAlias = NDArray[np.object_]  # Python's ints, which cannot overflow.


class LongMargins(Protocol):
    """Margins that are whole numbers too long for an array."""

    def each(self, winners: Items, losers: Items) -> list[int]: ...

    def score(self, order: Items) -> int:
        """Among these items alone."""

    def top(self, rows: Items) -> int:
        """Their score if they lost no pair."""


class Margins:
    """`points` are the margins. With `long`, they are only in proportion, with the true signs."""

    def __init__(
        self, points: NDArray[np.int64], long: LongMargins | None = None, rows: Items | None = None
    ) -> None:
        self.points, self.long, self.size = points, long, len(points)
        self.rows = np.arange(self.size) if rows is None else rows  # In the whole matrix.
        self._top: int | None = None

    def among(self, items: list[int]) -> "Margins":
        """For some of the items, in rising order."""
        if len(items) == self.size:
            return self
        return Margins(self.points[np.ix_(items, items)], self.long, self.rows[items])

    @cached_property
    def grain(self) -> int:
        """Every loss is a multiple of it."""
        grain = 1 if self.long else 0
        for row in self.points:
            if grain == 1:
                break
            grain = int(np.gcd.reduce(row, initial=grain))
        return grain

    def exact(self, winners: Items, losers: Items) -> Wholes:
        if self.long:
            return np.array(self.long.each(self.rows[winners], self.rows[losers]), object)
        return self.points[winners, losers].astype(object)

    def lost(self, order: Sequence[int]) -> NDArray[np.bool_]:
        """True at [winner, loser] for each pair that the order loses."""
        places = np.argsort(order).astype(np.uint16)
        return (self.points > 0) & (places[:, np.newaxis] > places)

    def loss(self, order: Sequence[int]) -> int:
        if self.long:
            if self._top is None:
                self._top = self.long.top(self.rows)
            return self._top - self.long.score(self.rows[list(order)])
        return int((self.points * self.lost(order)).sum())
