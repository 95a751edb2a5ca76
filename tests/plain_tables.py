"""The colour split with none of its savings, to check large boards against."""

from functools import cache

from puzzlecore import _simd
from puzzlecore.queens._constraints import allowed_columns
from puzzlecore.queens._counting.colours.colour_plan import ColourPlan

EVEN = 0x55555555


def reversal(members, bits):
    return int(f"{members:0{bits}b}"[::-1], 2)


@cache
def plain_plan(n):
    return ColourPlan(allowed_columns(n, [], []), symmetric=False)


def plain_products(n):
    """As `colours.products`, from the kernel's tables with none of its savings."""
    plan = plain_plan(n)
    counter = _simd.kernel("queens._counting.colours.colour_kernel").ColourCounter(plan, 1)

    def products(labels, outer_set):
        white, black = counter.tables(labels, outer_set)
        first = plan.first_cell[(labels & EVEN << 1).bit_count()]
        if not any(white) or not any(black):
            return {}
        return {plan.cells[first + at]: found * black[at] for at, found in enumerate(white)}

    return products
