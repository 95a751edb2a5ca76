"""Check the values in a checkpoint. Each check returns its value, or raises as `int` would."""

import math
from typing import Any

MOST = 1 << 62  # No job has more units, and no search more steps.


def typed(value: Any, *types: type) -> Any:
    """Exactly one of these types, so that `True` is no number."""
    if type(value) not in types:
        raise TypeError(f"a {type(value).__name__} is out of place")
    return value


def whole(value: Any, least: float = 0, most: float = MOST) -> int:
    number: int = typed(value, int)
    if not least <= number <= most:
        raise ValueError("a number is out of range")
    return number


def real(value: Any, least: float = 0, most: float = math.inf) -> float:
    number: float = typed(value, int, float)
    if not (math.isfinite(number) and least <= number <= most):
        raise ValueError("a number is out of range")
    return number


def text(value: Any, longest: int = 200) -> str:
    """Printable, so that a terminal can show it."""
    string: str = typed(value, str)
    if len(string) > longest or not string.isprintable():
        raise ValueError("a text is too long, or has control codes")
    return string
