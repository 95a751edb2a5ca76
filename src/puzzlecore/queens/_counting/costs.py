"""Predict which method counts a board soonest.

The prediction depends on the board and the instruction set alone, and not on a clock, so that all
shards of a job make the same choice.
"""

import math
from collections.abc import Callable, Sequence
from functools import cache, reduce
from itertools import accumulate, pairwise
from operator import or_
from typing import TypeVar

from puzzlecore import _simd
from puzzlecore.queens._counting.colours.plan import forced_and_free_rows, oriented, white_sets
from puzzlecore.queens._counting.units import fewest_prefixes, strip_lengths

Item = TypeVar("Item")
_GOLDEN = (5**0.5 - 1) / 2

SMALL_SEARCH = 10_000_000  # Nanoseconds. Predicting the other methods would take longer.
SAMPLE = 128  # Partial boards that stand for a row of a search.
SAMPLED_BOARDS = 16  # Of the colour split.

# Nanoseconds for each kind of work that a method's function lists, fitted to timed boards.
_WITH_VECTORS = {
    "backtrack": [4e3, 1.5],
    "join": [1.1e5, 220, 21, 0.16],
    "colours": [1.7e7, 110, 0.13, 0.12, 0.86],
}
_PORTABLE = {
    "backtrack": [4e3, 7.0],
    "join": [1.2e5, 240, 51, 0.75],
    "colours": [1.2e7, 190, 0.61, 0.23, 5.7],
}


def quickest(allowed: list[int], choices: Sequence[str]) -> str:
    """For a board with constraints."""
    prices = _PORTABLE if _simd.IN_USE == "portable" else _WITH_VECTORS

    @cache
    def cost(method: str) -> float:
        work = _WORK[method](allowed)
        return sum(price * amount for price, amount in zip(prices[method], work, strict=True))

    return "backtrack" if cost("backtrack") < SMALL_SEARCH else min(choices, key=cost)


def _backtrack(allowed: list[int]) -> list[float]:
    """The prefixes that make its units, and the partial boards."""
    return [fewest_prefixes(allowed), sum(_partial_boards(list(enumerate(allowed)), len(allowed)))]


def _join(allowed: list[int]) -> list[float]:
    """Its tables, the sharing of each set among strips, the halves, and the pairs that it meets."""
    n, rows = len(allowed), list(enumerate(allowed))
    top, bottom = rows[: (n + 1) // 2], rows[(n + 1) // 2 :][::-1]
    in_top, in_bottom = (reduce(or_, [mask for _, mask in half]) for half in (top, bottom))
    shared = n // 2 - (in_bottom & ~in_top).bit_count()
    sets = math.comb((in_top & in_bottom).bit_count(), max(0, shared)) or 1
    tops, bottoms = _partial_boards(top, n)[-1], _partial_boards(bottom, n)[-1]
    sharings = _sharings(len(top)) + _sharings(len(bottom))
    pairs = tops * bottoms / sets**2
    return [sharings**0.5, sets * sharings**0.75, tops + bottoms, sets * pairs**0.75]


def _sharings(rows: int) -> int:
    return math.factorial(rows) // math.prod(map(math.factorial, strip_lengths(rows)))


def _colours(allowed: list[int]) -> list[float]:
    """A start, the boards, their cells, their counters, and their partial placements."""
    n, allowed = len(allowed), oriented(allowed)
    forced, free = forced_and_free_rows(allowed)
    even, odd = ([row for row in range(first, n, 2) if free >> row & 1] for first in (0, 1))
    forced_odd = sum(forced >> row & 1 for row in range(1, n, 2))
    outer_sets, cells = white_sets(allowed, 0), white_sets(allowed, 1)
    # By the number of white inner rows: how many even rows and odd rows of the free have label 1.
    to_choose = n // 2 - forced.bit_count()
    ones = [(to_choose - size + forced_odd, size - forced_odd) for size in range(len(cells))]
    boards = [
        math.comb(len(even), in_even) * math.comb(len(odd), in_odd) * len(outer_sets[size + n % 2])
        if min(in_even, in_odd) >= 0
        else 0
        for size, (in_even, in_odd) in enumerate(ones)
    ]
    total, placements = sum(boards), 0.0
    for sample in range(SAMPLED_BOARDS if total else 0):
        share = (sample + 0.5) / SAMPLED_BOARDS * total
        size = next(size for size, so_far in enumerate(accumulate(boards)) if so_far >= share)
        chosen = _some(even, ones[size][0], sample) + _some(odd, ones[size][1], sample)
        labels = forced | sum(1 << row for row in chosen)
        (white,) = _some(outer_sets[size + n % 2], 1, sample)
        placements += _placements(allowed, labels, int(f"{white:b}", 4)) / SAMPLED_BOARDS
    used_cells = sum(count * len(own) for count, own in zip(boards, cells, strict=True))
    return [1, total, used_cells, total * 2 ** (n // 2), total * placements]


def _placements(allowed: list[int], labels: int, white_columns: int) -> float:
    n, found = len(allowed), 0.0
    even_columns = int("01" * n, 2)
    for colour, outer in enumerate([white_columns, even_columns ^ white_columns]):
        rows = [row for row in range(n) if (row + (labels >> row)) % 2 == colour]
        rows.sort(key=lambda row: (labels >> row & 1, allowed[row].bit_count()))
        masks = [allowed[row] & (~even_columns if labels >> row & 1 else outer) for row in rows]
        found += sum(_partial_boards(list(zip(rows, masks, strict=True)), n, SAMPLE // 16))
    return found


def _partial_boards(rows: list[tuple[int, int]], n: int, sample: int = SAMPLE) -> list[float]:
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
        boards = _some(children, sample, row)
        weight = sizes[-1] / max(1, len(boards))
    return sizes


def _some(items: list[Item], count: int, seed: int) -> list[Item]:
    """One from each of `count` equal stretches, or all if there are no more."""
    if len(items) <= count:
        return items
    starts = [at * len(items) // count for at in range(count + 1)] if count else []
    return [
        items[start + int((start + seed) * _GOLDEN % 1 * (stop - start))]
        for start, stop in pairwise(starts)
    ]


_WORK: dict[str, Callable[[list[int]], list[float]]] = {
    "backtrack": _backtrack,
    "join": _join,
    "colours": _colours,
}
