"""Fractional weights as whole numbers, so that every search stays exact."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

WEIGHT_LIMIT = 2**53  # The weights of a list add up to fewer points than this.


class Scale(NamedTuple):
    """Kernels and checkpoints count whole *points*. A score of 1 is 10**decimals points."""

    decimals: int = 0

    @classmethod
    def of(cls, parameters: Mapping[str, Any]) -> "Scale":
        """The scale of the job that has these parameters."""
        return cls(parameters.get("decimals", 0))

    def parameters(self) -> dict[str, int]:
        return {"decimals": self.decimals} if self.decimals else {}

    def score(self, points: int) -> float:
        """The score that users see: an int if the weights are whole."""
        return int(points) / int(10**self.decimals) if self.decimals else int(points)

    def points(self, score: float) -> int:
        """The fewest points that have at least this score."""
        points: int = math.ceil(Fraction(score) * 10**self.decimals)
        # The float 0.1 is a little more than a tenth, and is still the score of one point in ten.
        return (
            points - 1 if 0 < points <= WEIGHT_LIMIT and self.score(points - 1) >= score else points
        )

    def temperature(self, temperature: float) -> float:
        """A temperature in score, as one in points."""
        if not self.decimals:
            return temperature
        return float(min(Fraction(temperature) * 10**self.decimals, 10**300))


WHOLE = Scale()
