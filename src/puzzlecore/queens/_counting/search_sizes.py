"""Predict the size of a search from a fixed sample, for the methods' costs."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TypeVar

Item = TypeVar("Item")
_GOLDEN = (5**0.5 - 1) / 2

SAMPLE = 128  # Partial boards that stand for a row of a search.


def priced(prices: Sequence[float], work: Sequence[float]) -> float:
    """The prices are nanoseconds for each kind of work, fitted to timed boards."""
    return sum(price * amount for price, amount in zip(prices, work, strict=True))


def partial_boards(rows: list[tuple[int, int]], n: int, sample: int = SAMPLE) -> list[float]:
    """About how many there are after each (row, mask), from a sample that is thinned at each."""
    boards, weight, sizes = [(0, 0, 0)], 1.0, []
    for row, mask in rows:
        children = []
        for columns, rising, falling in boards:
            untried = mask & ~(columns | rising >> row | falling >> n - row)
            while untried:
                queen = untried & -untried
                untried ^= queen
                children.append(
                    (columns | queen, rising | queen << row, falling | queen << n - row)
                )
        sizes.append(weight * len(children))
        boards = some(children, sample, row)
        weight = sizes[-1] / max(1, len(boards))
    return sizes


def some(items: list[Item], count: int, seed: int) -> list[Item]:
    """One from each of `count` equal stretches, or all if there are no more."""
    if len(items) <= count:
        return items
    starts = [at * len(items) // count for at in range(count + 1)] if count else []
    return [
        items[start + int((start + seed) * _GOLDEN % 1 * (stop - start))]
        for start, stop in pairwise(starts)
    ]
