"""Checks of the arguments that both puzzles take."""

import math
import operator
from typing import Any

_LONGEST_QUOTE = 40


def quoted(value: object) -> str:
    """A short form of the value that is safe to print on a terminal."""
    if isinstance(value, int) and abs(value) >= 10**_LONGEST_QUOTE:
        return f"a number of over {_LONGEST_QUOTE} digits"
    text = repr(value)
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "..."


def printable(text: str) -> str:
    """The text with each control code spelled out, so that a terminal does not obey it."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def counted(number: int, noun: str) -> str:
    """As in "1 unit" and "1,000 units"."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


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
