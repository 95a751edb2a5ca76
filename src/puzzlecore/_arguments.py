"""Checks of the arguments that both puzzles take."""

import math
import operator
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from collections.abc import Sequence

    import numpy as np

Rng: TypeAlias = (
    "int | np.integer[Any] | Sequence[int] | np.random.SeedSequence"
    " | np.random.BitGenerator | np.random.Generator | None"
)

_LONGEST_QUOTE = 40
_DRAWN_SEED_BITS = 53  # The most that every JSON reader keeps exact.


def quoted(value: object) -> str:
    """A short form of the value that is safe to print on a terminal."""
    if isinstance(value, int) and abs(value) >= 10**_LONGEST_QUOTE:
        return f"a number of over {_LONGEST_QUOTE} digits"
    text = repr(value)
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "..."


def whole_number(name: str, value: Any, least: int = 0, most: int | None = None) -> int:
    """The value as an int, if it is an integer of any type within the limits."""
    try:
        if isinstance(value, bool):
            raise TypeError
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {quoted(value)}") from None
    if number < least or (most is not None and number > most):
        limits = f"at least {least:,}" if most is None else f"from {least:,} to {most:,}"
        raise ValueError(f"{name} must be {limits}, not {quoted(number)}")
    return number


def non_negative(name: str, value: Any) -> float:
    """The value as a float, if it is a finite number of zero or more."""
    if isinstance(value, bool | str) or not hasattr(value, "__float__"):
        raise TypeError(f"{name} must be a number, not {quoted(value)}")
    try:
        number = float(value)
    except OverflowError:
        number = math.inf
    if not 0 <= number < math.inf:
        raise ValueError(f"{name} must be a finite number, zero or more, not {quoted(value)}")
    return number


def seed_of(rng: Rng) -> int:
    """One integer that stands for `rng`: given back as `rng`, it repeats the run."""
    if rng is None:
        import random

        return random.SystemRandom().getrandbits(_DRAWN_SEED_BITS)
    if hasattr(type(rng), "__index__") and not hasattr(rng, "__len__"):
        return whole_number("the seed", rng)
    import numpy as np

    try:
        generator = np.random.default_rng(rng)
    except (TypeError, ValueError) as error:
        raise type(error)(f"rng must be a seed or a NumPy generator, not {quoted(rng)}") from None
    return int(generator.integers(1 << _DRAWN_SEED_BITS))
