"""Where a walk stands, and its form in a checkpoint."""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

from puzzlecore._ordering.annealing.anneal_method import Records
from puzzlecore._run.fields import whole
from puzzlecore._run.job import Json

SCORE_LIMIT = 1 << 53  # No score of a walk is this far from zero.

# What a kernel returns: the fields of a WalkState, and the new records.
Advanced: TypeAlias = tuple[tuple[int, int, int, bytes, int, bytes, int], Records]


class WalkState(NamedTuple):
    """walk.pxd explains the fields. An order has a byte an item; scores are None at first."""

    step: int
    age: int
    random: int
    order: bytes
    score: int | None
    best_order: bytes
    best_score: int | None

    @classmethod
    def at(cls, order: bytes, random: int) -> "WalkState":
        return cls(0, 0, random, order, None, order, None)

    def saved(self) -> dict[str, Json]:
        return self._asdict() | {"order": self.order.hex(), "best_order": self.best_order.hex()}

    @classmethod
    def loaded(cls, saved: Json, size: int) -> "WalkState":
        """Raises ValueError, TypeError or KeyError unless it is sound for `size` items."""
        fields: dict[str, Any] = {name: saved[name] for name in cls._fields}
        fields |= {name: loaded_order(saved[name], size) for name in ("order", "best_order")}
        check_counts([saved["step"], saved["age"]])
        check_counts([saved["random"]], end=1 << 64)
        check_scores([saved["score"], saved["best_score"]])
        return cls(**fields)


def loaded_order(digits: str, size: int) -> bytes:
    order = bytes.fromhex(digits)
    if sorted(order) != list(range(size)):
        raise ValueError("an order has each item once")
    return order


def check_counts(numbers: Iterable[object], least: int = 0, end: int = 1 << 63) -> None:
    for number in numbers:
        whole(number, least, end - 1)


def check_scores(numbers: Iterable[object]) -> None:
    check_counts(numbers, -SCORE_LIMIT, SCORE_LIMIT)
