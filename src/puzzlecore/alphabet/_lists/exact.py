"""Weights exactly as they were given, for the lists whose points had to round them."""

import math
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from puzzlecore._ordering.chains import ExactWeights
from puzzlecore.alphabet._lists.scale import Scale

Weight: TypeAlias = int | float | Decimal | Fraction

MOST_DIGITS = 1000  # Of the weights' common denominator. No list of floats has over 700.
_TYPED_DIGITS = 15  # Every decimal of so many digits survives as a float.


class GivenWeights(NamedTuple):
    firsts: list[Weight]  # For each word, the weight of its first entry.
    repeats: list[tuple[int, Weight]]  # The word's index, and the weight of a later entry.

    def exact(self, points: NDArray[np.int64], scale: Scale) -> ExactWeights | None:
        """The weight of each word, or None if the points have them exactly."""
        weights, point = [*self.firsts, *(weight for _, weight in self.repeats)], 10**scale.decimals
        ratios = _ratios(weights)
        denominator = None if ratios is None else _common_denominator(ratios, point)
        if ratios is None or denominator is None:
            nearest = GivenWeights(
                list(map(float, self.firsts)), [(at, float(weight)) for at, weight in self.repeats]
            )
            exact = nearest.exact(points, scale) or ExactWeights(points.astype(object), 1)
            return exact._replace(is_as_given=False)
        factors = {below: denominator // below for below in {below for _, below in ratios}}
        amounts = [above * factors[below] for above, below in ratios]
        for (at, _), amount in zip(self.repeats, amounts[len(points) :], strict=True):
            amounts[at] += amount
        del amounts[len(points) :]
        spare = math.gcd(denominator // point, *amounts)  # Repeats may add up to rounder numbers.
        exact = ExactWeights(np.array(amounts, object) // spare, denominator // point // spare)
        return None if exact.subpoints == 1 and np.array_equal(exact.amounts, points) else exact


def _ratios(weights: list[Weight]) -> list[tuple[int, int]] | None:
    """None if a decimal has so many places that even its ratio would take long to find.

    Floats that could all have been typed stand for the decimals that they show, so that 0.1 and 0.2
    tie with 0.3. One longer float shows that they were computed, and then each is its own value.
    """
    decimals = (weight for weight in weights if isinstance(weight, Decimal) and weight)
    if any(
        weight.adjusted() < -MOST_DIGITS or len(str(weight)) > 3 * MOST_DIGITS
        for weight in decimals
    ):
        return None
    floats = (weight for weight in weights if isinstance(weight, float))
    if all(float(f"{weight:.{_TYPED_DIGITS}g}") == weight for weight in floats):
        weights = [
            Decimal(repr(weight)) if isinstance(weight, float) else weight for weight in weights
        ]
    return [weight.as_integer_ratio() for weight in weights]


def _common_denominator(ratios: list[tuple[int, int]], common: int) -> int | None:
    limit = 10**MOST_DIGITS
    for below in {below for _, below in ratios}:
        if (common := math.lcm(common, below)) >= limit:
            return None
    return common
