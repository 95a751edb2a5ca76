"""The words of a list and their weights, in a byte a letter."""

import codecs
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from puzzlecore._errors import WordFileError
from puzzlecore.alphabet._lists.scale import WEIGHT_LIMIT, WHOLE, Scale

_DIGITS = 15  # Of the total of fractional weights. A float holds so many exactly.
_MOST_DECIMALS = 300  # Keeps the power of ten a float.
_FLOAT_ERROR = 4e-16  # Of a weight that has been read, summed and scaled, as a share of it.
_BYTES_AT_ONCE = 1 << 20


@dataclass(frozen=True, eq=False)
class Packed:
    letters: str  # In lower case and code-point order.
    text: bytes  # For each word, the numbers from 1 of its letters, and then a zero.
    points: NDArray[np.int64]
    scale: Scale = WHOLE

    def __len__(self) -> int:
        return len(self.points)

    def __iter__(self) -> Iterator[str]:
        return unpacked(self.text, self.letters)

    def weights(self) -> dict[str, float]:
        return dict(zip(self, map(self.scale.score, self.points.tolist()), strict=True))


def unpacked(text: bytes, letters: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = text.index(0, min(start + _BYTES_AT_ONCE, len(text) - 1))
        words, _ = codecs.charmap_decode(text[start:end], "strict", "\n" + letters)
        yield from words.split("\n")
        start = end + 1


def in_points(weights: NDArray[np.float64]) -> tuple[NDArray[np.int64], Scale, bool]:
    """The weights at the coarsest scale that holds them, and whether that had to round."""
    total = float(weights.sum())
    if total >= WEIGHT_LIMIT:
        raise WordFileError(f"the weights must add up to less than 2^53 ({WEIGHT_LIMIT:,})")
    if np.array_equal(weights, np.rint(weights)):
        return weights.astype(np.int64), WHOLE, False
    decimals = min(max(_DIGITS - 1 - math.floor(math.log10(total)), 0), _MOST_DECIMALS)
    scaled = weights * float(10**decimals)
    points = np.rint(scaled).astype(np.int64)
    if points.sum() >= WEIGHT_LIMIT:
        return in_points(np.rint(scaled))  # Refuses them.
    is_rounded = bool(np.any(np.abs(scaled - points) > _FLOAT_ERROR * points))
    divisor, zeros = int(np.gcd.reduce(points)), 0
    while zeros < min(decimals - 1, _DIGITS) and divisor % 10 ** (zeros + 1) == 0:
        zeros += 1
    return points // 10**zeros, Scale(decimals - zeros), is_rounded
