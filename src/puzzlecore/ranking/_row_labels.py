"""The labels of a matrix's rows."""

import os
from collections.abc import Hashable, Iterable, Mapping, Set
from typing import Any

import numpy as np

from puzzlecore._arguments import quoted

MAX_ROWS = 5000


def check_rows(rows: int) -> None:
    if rows > MAX_ROWS:
        raise ValueError(f"a matrix has at most {MAX_ROWS:,} rows, and this has {rows:,}")


def in_order(name: str, items: Any, what: str) -> Iterable[Any]:
    """Refuse what would iterate, but not as the caller meant: text, a mapping or a set."""
    is_unordered = isinstance(items, set | frozenset | Mapping)
    if is_unordered or isinstance(items, str | bytes | os.PathLike):
        raise TypeError(f"{name} must be a list of {what}, not {quoted(items)}")
    try:
        return iter(items)  # type: ignore[no-any-return]
    except TypeError:
        raise TypeError(f"{name} must be a list of {what}, not {quoted(items)}") from None


def is_frame(data: Any) -> bool:
    """Of pandas or of Polars, neither of which need be installed."""
    return hasattr(data, "columns") and hasattr(data, "to_numpy")


def settled(items: Set[Any]) -> list[Any]:
    """A set in an order that is the same in every process, so that a seed repeats a run."""
    return sorted(items, key=repr)


class Labels:
    """Gives each label a row, as it first comes. If labels are given, there are no others."""

    def __init__(self, given: Iterable[Hashable] | None = None, name: str = "labels") -> None:
        self.rows: dict[Hashable, int] = {}
        self._is_closed = False
        for row, label in enumerate(() if given is None else in_order(name, given, "labels")):
            first = self.row(label)
            if first != row:
                raise ValueError(
                    f"the label {quoted(_plain(label))} comes twice in the {name}, "
                    f"in places {first + 1:,} and {row + 1:,}"
                )
        self._is_closed = given is not None

    def __len__(self) -> int:
        return len(self.rows)

    def row(self, label: Hashable) -> int:
        try:
            return self.rows[label]
        except KeyError:
            label = _plain(label)
        except TypeError:
            raise TypeError(f"{quoted(label)} cannot be a label: it is not hashable") from None
        if _is_missing(label):
            raise ValueError(f"a label is missing: it is {quoted(label)}")
        if self._is_closed:
            raise ValueError(f"{quoted(label)} is not among the labels")
        if len(self.rows) == MAX_ROWS:
            raise ValueError(f"a matrix has at most {MAX_ROWS:,} rows, and here are more labels")
        self.rows[label] = len(self.rows)
        return self.rows[label]

    def cell(self, index: int) -> str:
        """Name the cell at a flat index of the square."""
        labels = list(self.rows)
        row, column = divmod(index, len(labels))
        return f"the cell [{quoted(labels[row])}, {quoted(labels[column])}]"


def _plain(label: Any) -> Any:
    """NumPy's numbers and text as Python's, which print well and go into JSON."""
    return label.item() if isinstance(label, np.number | np.str_ | np.bool_) else label


def _is_missing(label: Any) -> bool:
    try:
        return label is None or bool(label != label)
    except TypeError:  # The NA of pandas is neither equal to itself nor unequal.
        return True
