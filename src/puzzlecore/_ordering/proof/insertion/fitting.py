"""Fit weights of any size into the kernel's 53 bits, so that it misses no order that matters.

Each weight is split into whole *units* and a *rest*, and all the rests together are less than half
a unit. Only weights such as shares of a total, which are nearly multiples of one number, have a
unit. Rests are counted in *grains*, and are rounded if they must be: down for the chains that a
reference order keeps, and up for the others. So the kernel never underrates what an order gains
over the reference, and is exact for all the orders that keep the same chains.
"""

import math
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

FLOAT_NOISE = Fraction(1, 2**50)  # How far off a weight may be after a few operations on floats.


class Fit(NamedTuple):
    """A chain's weight in the kernel is `span` for each unit, and 1 for each grain."""

    weights: NDArray[np.int64]
    unit: Fraction | None
    span: int  # Twice the most that an order's grains can come to, and more.
    grain: Fraction
    allowance: Fraction  # No order's rests are more than its grains and this.

    def least_reaching(self, score: int) -> int:
        """The least that the kernel can make of an order with this exact score or more."""
        if self.unit is None:
            return math.ceil((score - self.allowance) / self.grain)
        units, half = round(score / self.unit), self.span // 2
        grains = math.ceil((score - units * self.unit - self.allowance) / self.grain)
        return units * self.span + min(max(grains, -half), half)

    def most_behind(self, fitted: int) -> int:
        """The greatest exact score of an order of which the kernel makes this much or less."""
        if self.unit is None:
            return math.floor(fitted * self.grain + self.allowance)
        units, grains = divmod(fitted + self.span // 2, self.span)
        rest = (grains - self.span // 2) * self.grain + self.allowance
        # No order's rests pass half a unit, however coarse the grains.
        return math.floor(units * self.unit + min(max(rest, -self.unit / 2), self.unit / 2))


class Fitter:
    """For some exact weights. The fitted ones add up to `room` at most."""

    def __init__(self, amounts: NDArray[Any], room: int) -> None:
        spare = len(amounts) + 1  # Rounding adds up to a grain for each chain.
        self._unit = _common_unit(amounts, most_units=room // (8 * spare))
        self._units, self._rests, self._parts = np.zeros(len(amounts), np.int64), amounts, 1
        if self._unit is not None:
            above, self._parts = self._unit.as_integer_ratio()
            units = (2 * self._parts * amounts + above) // (2 * above)
            self._units, self._rests = units.astype(np.int64), self._parts * amounts - units * above
            room = room // (int(self._units.sum()) + 1) // 2 - 1
        # The rests and the grain are in `_parts` of the exact weights' own unit.
        size, self._grain = int(abs(self._rests).sum()), math.gcd(*self._rests) or 1
        if size // self._grain > room - spare:
            self._grain = -(-size // (room - spare))
        self._span = 2 * (size // self._grain + spare)

    def fit(self, kept: NDArray[np.bool_]) -> Fit:
        """For a reference order that keeps these chains."""
        grains = np.where(kept, self._rests // self._grain, -(-self._rests // self._grain))
        allowance = int((self._rests[kept] % self._grain).sum())
        return Fit(
            self._units * self._span + grains.astype(np.int64),
            self._unit,
            self._span,
            Fraction(self._grain, self._parts),
            Fraction(allowance, self._parts),
        )


def _common_unit(amounts: NDArray[Any], most_units: int) -> Fraction | None:
    """A number of which each weight is a multiple but for noise, unless it would be tiny."""
    total, unit = int(amounts.sum()), None
    for amount in sorted(set(amounts.tolist())):
        if amount * most_units < total:  # It is too light to be a unit, and is all rest.
            continue
        if unit is None:
            unit = Fraction(amount)
        unit /= _noisy_denominator(amount / unit)
        if total > most_units * unit:
            return None
    if unit is None:
        return None
    above, below = unit.as_integer_ratio()
    rests = abs((below * amounts + above // 2) % above - above // 2)
    return unit if 2 * int(rests.sum()) < above else None


def _noisy_denominator(ratio: Fraction) -> int:
    """That of the first continued fraction that is the ratio but for noise."""
    rest, earlier, denominator = ratio, 0, 1
    while abs(ratio * denominator - round(ratio * denominator)) > ratio * denominator * FLOAT_NOISE:
        rest = 1 / (rest % 1)
        earlier, denominator = denominator, math.floor(rest) * denominator + earlier
    return denominator
