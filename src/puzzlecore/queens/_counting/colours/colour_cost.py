"""Predict the colour split's time on a board with constraints."""

import math
from bisect import bisect_left
from itertools import accumulate, pairwise
from typing import NamedTuple

from puzzlecore.queens._counting.colours.colour_plan import (
    columns_by_colour,
    forced_and_free_rows,
    oriented,
)
from puzzlecore.queens._counting.method_base import priced
from puzzlecore.queens._counting.search_sizes import partial_boards

PRICES = (1.7e7, 110, 0.13, 0.12, 0.86)
SAMPLED_BOARDS = 16
SAMPLE = 16  # Placements that stand for a row of one colour's search.

_EVEN = 0x55555555
_GOLDEN = 0.6180339887


class Sets(NamedTuple):
    """The sets of rows or of columns that have all of `forced`, and any of the `free`."""

    forced: int
    free: list[int]

    @classmethod
    def of(cls, forced: int, free: int) -> "Sets":
        return cls(forced, [1 << at for at in range(free.bit_length()) if free >> at & 1])

    def number(self, size: int) -> int:
        chosen = size - self.forced.bit_count()
        return math.comb(len(self.free), chosen) if chosen >= 0 else 0

    def one(self, size: int, seed: int) -> int:
        """With a member from each of some equal stretches of the free."""
        chosen = size - self.forced.bit_count()
        starts = [at * len(self.free) // max(1, chosen) for at in range(chosen + 1)]
        return self.forced + sum(
            self.free[start + int((start + seed) * _GOLDEN % 1 * (stop - start))]
            for start, stop in pairwise(starts)
        )


def colour_cost(allowed: list[int]) -> float:
    """A start, the boards, their cells, their counters, and their partial placements."""
    n, allowed = len(allowed), oriented(allowed)
    forced, free = forced_and_free_rows(allowed)
    even, odd = (Sets.of(forced & rows, free & rows) for rows in (_EVEN, ~_EVEN))
    by_colour = [columns_by_colour(allowed, parity) for parity in (0, 1)]
    outer_sets, cells = (Sets.of(white & ~black, white & black) for white, black in by_colour)
    # By the number of white inner rows, which are the odd rows that have label 1.
    boards = [
        even.number(n // 2 - size) * odd.number(size) * outer_sets.number(size + n % 2)
        for size in range(n // 2 + 1)
    ]
    so_far, total, placements = list(accumulate(boards)), sum(boards), 0.0
    for seed in range(SAMPLED_BOARDS if total else 0):
        size = bisect_left(so_far, (seed + 0.5) / SAMPLED_BOARDS * total)
        labels = even.one(n // 2 - size, seed) | odd.one(size, seed)
        white = outer_sets.one(size + n % 2, seed)
        placements += _placements(allowed, labels, white) / SAMPLED_BOARDS
    used_cells = sum(number * cells.number(size) for size, number in enumerate(boards))
    return priced(PRICES, [1, total, used_cells, total * 2 ** (n // 2), total * placements])


def _placements(allowed: list[int], labels: int, white_columns: int) -> float:
    n, found = len(allowed), 0.0
    for colour, outer in enumerate([white_columns, _EVEN ^ white_columns]):
        rows = [row for row in range(n) if (row + (labels >> row)) % 2 == colour]
        rows.sort(key=lambda row: (labels >> row & 1, allowed[row].bit_count()))
        masks = [(row, allowed[row] & (~_EVEN if labels >> row & 1 else outer)) for row in rows]
        found += math.fsum(partial_boards(masks, SAMPLE))
    return found
