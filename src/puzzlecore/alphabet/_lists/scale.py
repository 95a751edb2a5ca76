"""Fractional scores as whole numbers, which are all that the searches know."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from puzzlecore._run.fields import whole

WEIGHT_LIMIT = 2**53  # The weights of a list add up to fewer points than this.
MOST_DECIMALS = 300  # Keeps the power of ten a float.


class Scale(NamedTuple):
    """Kernels count whole *points*. A score of 1 is 10**decimals points.

    Where points round the weights, tallies count *subpoints*, which hold them exactly.
    """

    decimals: int = 0
    subpoints: int = 1

    @classmethod
    def of(cls, parameters: Mapping[str, Any]) -> "Scale":
        """The scale of the job that has these parameters, which may be from a file."""
        decimals, subpoints = parameters.get("decimals", 0), parameters.get("subpoints", 1)
        return cls(whole(decimals, 0, MOST_DECIMALS), whole(subpoints, 1, math.inf))

    def parameters(self) -> dict[str, int]:
        return {
            name: value for name, value in self._asdict().items() if value != getattr(WHOLE, name)
        }

    def shown(self, parameters: Mapping[str, Any], *amounts: str) -> dict[str, Any]:
        """A job's parameters without its scale, and with the named amounts as scores."""
        scores = {name: parameters[name] and self.score(parameters[name]) for name in amounts}
        shown = {name: value for name, value in parameters.items() if name not in self._fields}
        return shown | scores

    @property
    def one(self) -> int:
        """What a score of 1 counts as."""
        return int(10**self.decimals * self.subpoints)

    def score(self, amount: int) -> float:
        """The score that users see: an int if the weights are whole, and else the nearest float."""
        return int(amount) if self == WHOLE else int(amount) / self.one

    def amount(self, score: float) -> int:
        """The least amount that has at least this score."""
        least = math.ceil(Fraction(score) * self.one)
        # The float 0.1 is a little more than a tenth, and is still the score of a tenth.
        if self.subpoints > 1 and 0 < score <= WEIGHT_LIMIT:
            halfway = (Fraction(math.nextafter(score, 0)) + Fraction(score)) / 2
            least = math.floor(halfway * self.one) + 1
        elif not 0 < least <= WEIGHT_LIMIT:
            return least
        return least - 1 if self.score(least - 1) >= score else least

    def temperature(self, temperature: float) -> float:
        """A temperature in score, as one in points."""
        if not self.decimals:
            return temperature
        return float(min(Fraction(temperature) * 10**self.decimals, 10**300))


WHOLE = Scale()
