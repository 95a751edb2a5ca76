"""The words of a list and their weights, in a byte a letter."""

import codecs
import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzlecore._errors import WordFileError
from puzzlecore._ordering.chains import ExactWeights
from puzzlecore.alphabet._lists.exact import GivenWeights
from puzzlecore.alphabet._lists.scale import MOST_DECIMALS, WEIGHT_LIMIT, WHOLE, Scale

_DIGITS = 15  # Of the total of fractional weights. A float holds so many exactly.
_BYTES_AT_ONCE = 1 << 20


@dataclass(frozen=True, eq=False)
class Packed:
    letters: str  # In lower case and code-point order.
    text: bytes  # For each word, the numbers from 1 of its letters, and then a zero.
    points: NDArray[np.int64]
    scale: Scale = WHOLE
    given: GivenWeights | None = None  # None if all were ints.

    def __len__(self) -> int:
        return len(self.points)

    def __iter__(self) -> Iterator[str]:
        return unpacked(self.text, self.letters)

    @cached_property
    def exact(self) -> ExactWeights | None:
        """The weight of each word, unless the points have them exactly."""
        return self.given and self.given.exact(self.points, self.scale)

    @property
    def exact_scale(self) -> Scale:
        return self.scale._replace(subpoints=self.exact.subpoints) if self.exact else self.scale

    @property
    def amounts(self) -> NDArray[Any]:
        """The weight of each word, on the exact scale."""
        return self.exact.amounts if self.exact else self.points

    def weights(self) -> dict[str, int | Fraction]:
        one, amounts = self.exact_scale.one, self.amounts.tolist()
        weights = amounts if one == 1 else [Fraction(amount, one) for amount in amounts]
        return dict(zip(self, weights, strict=True))


def unpacked(text: bytes, letters: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = text.index(0, min(start + _BYTES_AT_ONCE, len(text) - 1))
        words, _ = codecs.charmap_decode(text[start:end], "strict", "\n" + letters)
        yield from words.split("\n")
        start = end + 1


def in_points(weights: NDArray[np.float64]) -> tuple[NDArray[np.int64], Scale]:
    """The weights at the coarsest scale that holds them, to 15 digits of their total.

    Seeds and checkpoints rest on these points, so they must never change.
    """
    total = float(weights.sum())
    if total >= WEIGHT_LIMIT:
        raise WordFileError(f"the weights must add up to less than 2^53 ({WEIGHT_LIMIT:,})")
    if np.array_equal(weights, np.rint(weights)):
        return weights.astype(np.int64), WHOLE
    decimals = min(max(_DIGITS - 1 - math.floor(math.log10(total)), 0), MOST_DECIMALS)
    scaled = weights * float(10**decimals)
    points = np.rint(scaled).astype(np.int64)
    if points.sum() >= WEIGHT_LIMIT:
        return in_points(np.rint(scaled))  # Refuses them.
    divisor, zeros = int(np.gcd.reduce(points)), 0
    while zeros < min(decimals - 1, _DIGITS) and divisor % 10 ** (zeros + 1) == 0:
        zeros += 1
    return points // 10**zeros, Scale(decimals - zeros)
