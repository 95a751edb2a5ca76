"""Check the numbers that a caller gives, and bring them to the types that `_points` takes."""

from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Rational, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzlecore._arguments import quoted
from puzzlecore.ranking._points import POINT_LIMIT, Locate, Numbers

_PLAIN_TYPES = {int, float, bool, np.int64, np.float64}
_WIDEST_EXPONENT = 400  # Past that of any float. Decimal("1e999999999") takes hours to expand.


def checked_numbers(given: NDArray[Any], locate: Locate) -> Numbers:
    """Finite numbers of the same shape. They may be the array that was given."""
    if given.dtype == object and set(map(type, given.flat)) <= _PLAIN_TYPES:
        try:
            floats = given.astype(np.float64)
        except OverflowError:
            pass
        else:
            given = given if np.any(np.abs(floats) >= POINT_LIMIT) else floats
    if np.can_cast(given.dtype, np.int64):
        return given.astype(np.int64, copy=False)
    if given.dtype.kind in "uf":
        is_finite = np.isfinite(given)
        if not is_finite.all():
            index = int(is_finite.argmin())
            raise _not_finite(float(given.flat[index]), locate(index))
        floats = given.astype(np.float64, copy=False)
        if given.dtype.kind == "u" or np.array_equal(floats, given):
            return floats
    exact = [_exact(number, index, locate) for index, number in enumerate(given.flat)]
    return np.array(exact, object).reshape(given.shape)


def objects(numbers: list[Any]) -> NDArray[np.object_]:
    """One entry for each, even where an entry is a sequence."""
    return np.fromiter(numbers, object, len(numbers))


def _exact(number: Any, index: int, locate: Locate) -> int | Fraction:
    if isinstance(number, Integral | np.bool_) and not isinstance(number, np.timedelta64):
        return int(number)
    if isinstance(number, Rational) and not isinstance(number, np.timedelta64):
        return Fraction(int(number.numerator), int(number.denominator))
    if isinstance(number, Decimal) and number and abs(number.adjusted()) > _WIDEST_EXPONENT:
        raise ValueError(f"{locate(index)} is {quoted(number)}, which is out of range")
    if isinstance(number, Real | Decimal) and hasattr(number, "as_integer_ratio"):
        try:
            # Beside a Fraction or a Decimal too, the float 0.1 is one tenth.
            written = Decimal(str(number)) if isinstance(number, float) else number
            return Fraction(*written.as_integer_ratio())
        except (ValueError, OverflowError):
            raise _not_finite(number, locate(index)) from None
    shown = number.item() if isinstance(number, np.generic) else number
    raise TypeError(f"{locate(index)} must be a number, not {quoted(shown)}")


def _not_finite(number: object, where: str) -> ValueError:
    advice = "; where nothing is gained, give 0" if "nan" in str(number).lower() else ""
    return ValueError(f"{where} must be a finite number, not {number}{advice}")
