"""Cycles with flows: the form in which every bound is checked, kept and certified."""

from collections.abc import Mapping
from typing import NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from puzzlecore._ordering.proof.cuts.margins import Items, Wholes

Assumed: TypeAlias = Mapping[int, bool]  # By column: whether its pair is lost.

# A flow is a whole number over this divisor. Rounding to that costs next to nothing.
FLOW_DIVISOR = 1 << 30


class Cycles(NamedTuple):
    """Their items end to end. An arc leads from each item to the next in its cycle."""

    sizes: NDArray[np.intp] = np.zeros(0, np.intp)
    items: NDArray[np.uint16] = np.zeros(0, np.uint16)

    @property
    def starts(self) -> NDArray[np.intp]:
        return np.asarray(self.sizes.cumsum() - self.sizes)

    def heads(self) -> Items:
        """Where the arc from each of `items` leads."""
        heads, starts = np.empty_like(self.items), self.starts
        heads[:-1] = self.items[1:]
        heads[starts + self.sizes - 1] = self.items[starts]
        return heads

    def only(self, is_kept: NDArray[np.bool_]) -> "Cycles":
        return Cycles(self.sizes[is_kept], self.items[is_kept.repeat(self.sizes)])

    def joined(self, other: Self) -> "Cycles":
        return Cycles(np.append(self.sizes, other.sizes), np.append(self.items, other.items))


class Packing(NamedTuple):
    """Any positive flows give a true bound. The linear program only finds good ones."""

    cycles: Cycles = Cycles()
    flows: Wholes = np.zeros(0, object)

    def joined(self, other: Self) -> "Packing":
        return Packing(self.cycles.joined(other.cycles), np.append(self.flows, other.flows))

    def lowered(self, flow: int) -> "Packing":
        is_left = np.asarray(self.flows > flow, bool)
        return Packing(self.cycles.only(is_left), self.flows[is_left] - flow)


class Zoom(NamedTuple):
    """Floats cannot show a gap of one part in 10**12. So most of a packing is taken as given,
    and the program is solved for what that leaves of the margins, in a smaller unit.
    """

    unit: int  # The margin that has a cost of 1.
    given: Packing = Packing()


class Solution(NamedTuple):
    cycles: Cycles
    duals: NDArray[np.float64]
    zoom: Zoom

    def packing(self) -> Packing:
        wholes = np.rint(self.duals * FLOW_DIVISOR)
        is_used = (wholes > 0) & (wholes < 2.0**62)
        flows = wholes[is_used].astype(np.int64).astype(object) * self.zoom.unit
        return self.zoom.given.joined(Packing(self.cycles.only(is_used), flows))
