"""Predict the join's time on a board with constraints."""

import math
from functools import reduce
from operator import or_

from puzzlecore.queens._counting.join.join_units import strip_lengths
from puzzlecore.queens._counting.method_base import priced
from puzzlecore.queens._counting.search_sizes import partial_boards

PRICES = (1.1e5, 220, 21, 0.16)
SAMPLE = 256


def join_cost(allowed: list[int]) -> float:
    """Its tables, the sharing of each set among strips, the halves, and the pairs that it meets."""
    n, rows = len(allowed), list(enumerate(allowed))
    top, bottom = rows[: (n + 1) // 2], rows[(n + 1) // 2 :][::-1]
    in_top, in_bottom = (reduce(or_, [mask for _, mask in half]) for half in (top, bottom))
    shared = n // 2 - (in_bottom & ~in_top).bit_count()
    sets = math.comb((in_top & in_bottom).bit_count(), max(0, shared)) or 1
    tops, bottoms = partial_boards(top, SAMPLE)[-1], partial_boards(bottom, SAMPLE)[-1]
    sharings = _sharings(len(top)) + _sharings(len(bottom))
    pairs = tops * bottoms / sets**2
    return priced(
        PRICES, [sharings**0.5, sets * sharings**0.75, tops + bottoms, sets * pairs**0.75]
    )


def _sharings(rows: int) -> int:
    return math.factorial(rows) // math.prod(map(math.factorial, strip_lengths(rows)))
