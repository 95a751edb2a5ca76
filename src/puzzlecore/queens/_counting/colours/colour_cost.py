"""Predict the colour split's time on a board with constraints."""

import math
from itertools import accumulate

from puzzlecore.queens._counting.colours.colour_plan import (
    forced_and_free_rows,
    oriented,
    white_sets,
)
from puzzlecore.queens._counting.search_sizes import SAMPLE, partial_boards, priced, some

PRICES = (1.7e7, 110, 0.13, 0.12, 0.86)
SAMPLED_BOARDS = 16


def colour_cost(allowed: list[int]) -> float:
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
        chosen = some(even, ones[size][0], sample) + some(odd, ones[size][1], sample)
        labels = forced | sum(1 << row for row in chosen)
        (white,) = some(outer_sets[size + n % 2], 1, sample)
        placements += _placements(allowed, labels, int(f"{white:b}", 4)) / SAMPLED_BOARDS
    used_cells = sum(count * len(own) for count, own in zip(boards, cells, strict=True))
    return priced(PRICES, [1, total, used_cells, total * 2 ** (n // 2), total * placements])


def _placements(allowed: list[int], labels: int, white_columns: int) -> float:
    n, found = len(allowed), 0.0
    even_columns = int("01" * n, 2)
    for colour, outer in enumerate([white_columns, even_columns ^ white_columns]):
        rows = [row for row in range(n) if (row + (labels >> row)) % 2 == colour]
        rows.sort(key=lambda row: (labels >> row & 1, allowed[row].bit_count()))
        masks = [allowed[row] & (~even_columns if labels >> row & 1 else outer) for row in rows]
        found += sum(partial_boards(list(zip(rows, masks, strict=True)), n, SAMPLE // 16))
    return found
