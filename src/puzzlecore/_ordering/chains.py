"""Weighted chains of items. An order scores the weights of those whose items it has in sequence."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_ABSENT = 255  # The place of an item that an order lacks.


@dataclass(frozen=True, eq=False)
class Chains:
    """Distinct chains. None repeats an item, and each item is in one."""

    size: int  # The number of items, up to 120.
    codes: NDArray[np.uint8]  # The items of chain i are codes[starts[i]:starts[i + 1]].
    starts: NDArray[np.int64]
    weights: NDArray[np.int64]  # In points, 0 or more.

    def __len__(self) -> int:
        return len(self.weights)

    def kept(self, order: Sequence[int]) -> NDArray[np.bool_]:
        """Which chains an order keeps. Those with an item that it lacks are lost."""
        place_of = bytearray([_ABSENT] * 256)
        for place, item in enumerate(order):
            place_of[item] = place
        places = np.frombuffer(self.codes.tobytes().translate(place_of), np.uint8)
        faults = np.zeros(len(places), np.bool_)
        np.less(places[1:], places[:-1], out=faults[1:])
        faults[self.starts[:-1]] = False
        faults |= places == _ABSENT
        return ~np.logical_or.reduceat(faults, self.starts[:-1])

    def pair_weights(self) -> NDArray[np.int64]:
        """The weight of the chain (a, b) at [a, b], and of the chain (a,) at [a, a]."""
        short = np.flatnonzero(np.diff(self.starts) <= 2)
        firsts, lasts = self.codes[self.starts[short]], self.codes[self.starts[short + 1] - 1]
        pairs = np.zeros((self.size, self.size), np.int64)
        pairs[firsts, lasts] = self.weights[short]
        return pairs

    @cached_property
    def longest(self) -> int:
        return int(np.diff(self.starts).max())


class Precedences:
    """Which items an order must have before which. It is false if there are none."""

    def __init__(self, size: int, pairs: Sequence[tuple[int, int]] = ()) -> None:
        """The pairs must form no cycle."""
        # At [a, b]: a must stand before b, directly or by way of others.
        self.before = before = np.zeros((size, size), np.bool_)
        for first, second in pairs:
            before[first, second] = True
        for between in {first for first, _ in pairs}:
            before[before[:, between]] |= before[between]
        self.table = before.tobytes() if pairs else b""  # As the kernels take it.

    def __bool__(self) -> bool:
        return bool(self.table)

    def direct(self) -> NDArray[np.intp]:
        """A row for each pair that no others imply."""
        return np.argwhere(self.before & ~(self.before @ self.before))

    def obeying(self, order: Sequence[int]) -> list[int]:
        """The order, but that each item waits for those that must stand before it."""
        if not self:
            return list(order)
        waits_for = self.before.sum(axis=0)
        waiting, placed = list(order), []
        while waiting:
            placed.append(next(item for item in waiting if not waits_for[item]))
            waiting.remove(placed[-1])
            waits_for -= self.before[placed[-1]]
        return placed


class ExactWeights(NamedTuple):
    """Weights that points can only round. Each is an *amount*: so many subpoints."""

    amounts: NDArray[np.object_]  # Python's integers, of any size.
    subpoints: int  # In one point.
    is_as_given: bool = True  # False if even these had to be rounded, so that nothing is proved.


@dataclass(frozen=True, eq=False)
class ChainProblem:
    """Find the order that scores most, of those that obey the precedences."""

    chains: Chains
    precedences: Precedences
    exact: ExactWeights | None = None  # By chain. With these, all scores are amounts.

    @property
    def size(self) -> int:
        return self.chains.size

    def score(self, order: Sequence[int]) -> int:
        weights = self.chains.weights if self.exact is None else self.exact.amounts
        return int(weights[self.chains.kept(order)].sum())

    @cached_property
    def rounded_away(self) -> int:
        """The greatest amount by which an order's points can understate its score."""
        if self.exact is None:
            return 0
        lost = self.exact.amounts - self.chains.weights.astype(object) * self.exact.subpoints
        return int(lost[lost > 0].sum())
