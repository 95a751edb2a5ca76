"""A matrix's cells as whole numbers of *points*, which the searches add without rounding.

Whole numbers, decimals and fractions are counted exactly wherever a common denominator keeps
their sum below `POINT_LIMIT`. Other cells are rounded to the nearest point. They are then also
kept as given, so that scores stay exact and a proof can allow for the rounding.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from puzzlecore._arguments import quoted

POINT_LIMIT = 2**53  # Below it, floats too add whole numbers exactly.

# Finite numbers, as int64, as float64, or as objects that are ints and Fractions.
Numbers: TypeAlias = NDArray[Any]
# Says where the number at a flat index came from, for an error.
Locate: TypeAlias = Callable[[int], str]

_MOST_DECIMALS = 22  # 10**22 is the last power of ten that a float holds exactly.
_MOST_DIGITS = 15  # No two decimals of this many digits read as one float.
_SAMPLE = 1000  # Numbers on which a count of decimals is tried before all are.
_BAND = 16  # Rows that are added at a time, so that the work stays in the cache.


@dataclass(frozen=True, eq=False)
class Points:
    """A square of cells, with zeros on its diagonal."""

    cells: NDArray[np.int64]  # Their absolute values add up to less than POINT_LIMIT.
    denominator: int = 1  # The points in a score of 1.
    # Only where `cells` are rounded: the true cells are given / given_denominator. These are
    # floats over 1, or Python's ints.
    given: NDArray[Any] | None = None
    given_denominator: int = 1

    def __post_init__(self) -> None:
        self.cells.flags.writeable = False

    @property
    def is_exact(self) -> bool:
        return self.given is None

    def values(self) -> NDArray[Any]:
        """The cells as users see them: int64 if all are whole, else the nearest floats."""
        if self.given is not None:
            return np.asarray(self.given / self.given_denominator, np.float64)
        if self.denominator == 1:
            return self.cells
        if self.denominator < POINT_LIMIT:
            return self.cells / self.denominator
        return np.asarray(self.cells.astype(object) / self.denominator, np.float64)

    def above(self, rows: Sequence[int] | NDArray[Any]) -> Fraction:
        """The exact score of some rows in this order. Reversed, they give what is against it."""
        cells, ordered = self.cells if self.given is None else self.given, np.asarray(rows, np.intp)
        bands = (
            np.triu(cells[ordered[first : first + _BAND]].take(ordered[first:], axis=1))
            for first in range(0, len(ordered), _BAND)
        )
        return sum(map(self.added, bands), Fraction(0))

    def added(self, cells: Numbers) -> Fraction:
        """The exact sum of some of the true cells: of `given` if there is one."""
        if cells.dtype == np.float64:
            return _exact_sum(cells)
        return Fraction(
            int(cells.sum()), self.denominator if self.is_exact else self.given_denominator
        )

    def shown(self, score: Fraction) -> float:
        """A score as users see it: an int if all cells are whole, else the nearest float."""
        return math.floor(score) if self.is_exact and self.denominator == 1 else float(score)


def points_of(square: Numbers, locate: Locate) -> Points:
    """The points of a square that has zeros on its diagonal. It may be kept, not copied."""
    _check_size(square, locate)
    if square.dtype == object:
        return _of_ratios(*_ratios(square), locate)
    wholes = _as_decimals(square)
    if wholes is not None:
        return _checked(Points(*wholes), locate)
    shift = _spare_bits(Fraction(float(np.abs(square).sum())))
    scaled = np.ldexp(square, shift)
    cells = np.rint(scaled).astype(np.int64)
    if np.array_equal(cells, scaled):
        return _checked(_reduced(cells, 2**shift), locate)
    return _checked(Points(cells, 2**shift, square), locate)


def summed_points(
    weights: Numbers, tally: Callable[[Numbers], Numbers], locate_weight: Locate, locate: Locate
) -> Points:
    """The points of a square in which each cell is a sum of some of the weights.

    `tally` makes that square from whole weights, in their own type.
    """
    _check_size(weights, locate_weight)
    wholes = None if weights.dtype == object else _as_decimals(weights)
    if wholes is None:
        numerators, denominator = _ratios(weights)
        return _of_ratios(tally(numerators), denominator, locate)
    cells, denominator = tally(wholes[0]), wholes[1]
    if _fits(cells):
        return _reduced(cells, denominator)
    return _of_ratios(cells.astype(object), denominator, locate)


def _as_decimals(numbers: Numbers) -> tuple[NDArray[np.int64], int] | None:
    """Whole numbers and the power of ten that divides them, so that 0.1 is one tenth."""
    if numbers.dtype == np.int64:
        return numbers, 1
    sample = numbers[numbers != 0][:_SAMPLE].copy()
    for decimals in range(_MOST_DECIMALS + 1):
        power = float(10**decimals)
        if np.array_equal(np.rint(sample * power) / power, sample):
            wholes = np.rint(numbers * power)
            if decimals and (np.abs(wholes).max() >= 10**_MOST_DIGITS or not _fits(wholes)):
                return None
            misfits = numbers[wholes / power != numbers]
            if not misfits.size:
                return wholes.astype(np.int64), 10**decimals
            sample = misfits[:_SAMPLE].copy()
    return None


def _ratios(numbers: Numbers) -> tuple[NDArray[np.object_], int]:
    """Python's ints, and the denominator that they share."""
    is_set = numbers != 0
    ratios = [number.as_integer_ratio() for number in numbers[is_set].tolist()]
    denominator = math.lcm(*{below for _, below in ratios})
    numerators = np.zeros(numbers.shape, object)
    numerators[is_set] = np.array([above * (denominator // below) for above, below in ratios], "O")
    return numerators, denominator


def _of_ratios(numerators: NDArray[np.object_], denominator: int, locate: Locate) -> Points:
    is_set = numerators != 0
    cells, nonzero = np.zeros(numerators.shape, np.int64), numerators[is_set]
    common = math.gcd(denominator, *nonzero.tolist())
    total = int(np.abs(nonzero).sum())
    if total // common < POINT_LIMIT:
        cells[is_set] = nonzero // common
        return Points(cells, denominator // common)
    if total >= POINT_LIMIT * denominator:
        raise _too_large(numerators // denominator, locate)
    scale = 2 ** _spare_bits(Fraction(total, denominator))
    cells[is_set] = (nonzero * (2 * scale) + denominator) // (2 * denominator)
    return _checked(Points(cells, scale, numerators, denominator), locate)


def _spare_bits(total: Fraction) -> int:
    """How often numbers with this sum can be doubled, with room left for their rounding."""
    return max(0, (POINT_LIMIT // 4 // total).bit_length() - 1)


def _reduced(cells: NDArray[np.int64], denominator: int) -> Points:
    if denominator == 1 or not cells.any():
        return Points(cells)
    common = math.gcd(denominator, int(np.gcd.reduce(cells, axis=None)))
    return Points(cells // common, denominator // common)


def _fits(numbers: Numbers) -> bool:
    if numbers.dtype == object:
        return bool(sum(abs(int(number)) for number in numbers[numbers != 0]) < POINT_LIMIT)
    # A sum of whole floats is exact until it reaches the limit, and never falls back below it.
    with np.errstate(over="ignore"):
        return bool(np.abs(numbers, dtype=np.float64).sum() < POINT_LIMIT)


def _check_size(numbers: Numbers, locate: Locate) -> None:
    if not _fits(numbers):
        raise _too_large(numbers, locate)


def _checked(points: Points, locate: Locate) -> Points:
    if points.given is not None:
        _check_size(points.cells, locate)
    return points


def _too_large(numbers: Numbers, locate: Locate) -> ValueError:
    least, most = int(numbers.argmin()), int(numbers.argmax())
    index = max(least, most, key=lambda index: abs(numbers.item(index)))
    largest = numbers.item(index)
    return ValueError(
        f"{locate(index)} is {quoted(largest if isinstance(largest, float) else int(largest))}, "
        "and the numbers are too large to add exactly: together they must stay below 2**53, "
        "about 9e15; divide them all by one number"
    )


def _exact_sum(floats: NDArray[np.float64]) -> Fraction:
    """A large pivot rounds them to one grid, on which they add exactly. What is left goes again."""
    total, rest = Fraction(0), floats
    while largest := np.abs(rest).max(initial=0):
        pivot = math.ldexp(4, math.frexp(largest)[1] + floats.size.bit_length())
        rounded = (rest + pivot) - pivot
        total, rest = total + Fraction(float(rounded.sum())), rest - rounded
    return total
