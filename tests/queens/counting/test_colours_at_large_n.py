"""Checks of the colour split on boards whose whole count would take hours or centuries."""

import math
import random
from functools import cache
from itertools import combinations

import pytest
from plain_tables import EVEN, plain_products, reversal

from puzzlecore.queens._constraints import allowed_columns
from puzzlecore.queens._counting.colours.colour_units import ColourUnits
from puzzlecore.reference import colours

slow = pytest.mark.slow


def sets(bits, size):
    return sorted(sum(1 << bit for bit in chosen) for chosen in combinations(range(bits), size))


# From SergeyChere/colorsplit-nqueens, which publishes each of its counts as 4,096 sums.
@pytest.mark.parametrize(
    ("n", "chunk", "published"),
    [
        (25, 4086, 48),
        pytest.param(25, 4079, 72, marks=slow),
        pytest.param(26, 2037, 10_432, marks=slow),
        pytest.param(26, 2044, 201_488, marks=slow),
        pytest.param(27, 4087, 296, marks=slow),
        pytest.param(28, 2047, 1_968, marks=slow),
        pytest.param(28, 2045, 4_866_336, marks=slow),
    ],
)
def test_the_tables_give_the_published_sums(n, chunk, published):
    everything, products = (1 << n) - 1, plain_products(n)
    odd = EVEN << 1 & everything

    def rank(members):
        both = members, reversal(members, n)
        if n % 2:
            return min((one & odd) << n | one & ~odd for one in both)
        low, high = sorted(min(one & odd, ~one & odd) for one in both)
        return low << n | high

    def spread(members):
        return int(f"{members:b}", 4)

    found = 0
    for rows in range(chunk << n - 12, chunk + 1 << n - 12):
        labels, orbit = rows ^ EVEN & everything, {rows, reversal(rows, n)}
        if n % 2 == 0:
            orbit |= {everything ^ image for image in orbit}
        if labels.bit_count() == n // 2 and rows == min(orbit):
            for outer_set in sets((n + 1) // 2, (rows & EVEN).bit_count()):
                for cell, solutions in products(labels, outer_set).items():
                    if solutions:
                        columns = rank(spread(outer_set) | spread(cell) << 1)
                        share = (columns >= rank(rows)) + (columns > rank(rows))
                        found += len(orbit) * share * solutions
    assert found == published


def windows_and_weight(labels, n):
    """The labels that a unit stands for, as the manual defines them."""
    if n % 2 == 0:
        rotations = [(labels | labels << n) >> turn & (1 << n) - 1 for turn in range(n)]
        rival = min(reversal(rotation, n) for rotation in rotations)
        windows = list(dict.fromkeys(rotations)) if labels == min(rotations) else []
    else:
        windows = [] if labels >> n - 2 else [labels]
        while windows and (last := windows[-1]) & 3:
            windows.append(last >> 2 | (last >> 1 & 1) << n - 2 | (last & 1) << n - 1)
        rival = reversal(windows[-1], n) if windows else 0
    return (windows, 2 if labels < rival else 1) if labels <= rival else ([], 0)


@cache
def bracelets(bits, size):
    found, seen = [], set()
    for least in sets(bits, size):
        if least not in seen:
            found.append(colours.images(least, bits))
            seen |= found[-1]
    return found


def assert_a_piece_matches_plain_tables(n, seed, window_count, most_sets=32):
    rng, bits = random.Random(seed), (n + 1) // 2
    units = ColourUnits(allowed_columns(n, [], []), symmetric=True)
    counter, products = units.new_counter(), plain_products(n)
    while True:
        rows = sorted(rng.sample(range(n), n // 2))
        labels, part = sum(1 << row for row in rows), rng.randrange(units.parts)
        windows, weight = windows_and_weight(labels, n)
        if len(windows) < window_count:
            continue
        own_bracelets = bracelets(bits, (~labels & EVEN & (1 << n) - 1).bit_count())[
            part :: units.parts
        ]
        outer_sets = [outer_set for bracelet in own_bracelets for outer_set in bracelet]
        if len(outer_sets) > most_sets and units.parts > 1:
            continue
        first = rng.randrange(len(windows) - window_count + 1)
        piece, expected = range(first, first + window_count), 0
        for window in piece:
            # On an even board each slide swaps the colours.
            flip = (1 << bits) - 1 if n % 2 == 0 and window % 2 else 0
            white_sets = [flip ^ outer_set for outer_set in outer_sets]
            expected += weight * colours.weighted(n, windows[window], white_sets, products)
        unit = sum(math.comb(row, at + 1) for at, row in enumerate(rows)) * units.parts + part
        own = range(unit << units.halved, unit + 1 << units.halved)
        found = counter.count(own, units.size, bytearray(1), piece)
        assert found == expected * (1 if n % 2 else 3)
        if found:
            return


@pytest.mark.parametrize("n", range(23, 27))
def test_a_piece_of_a_real_unit_matches_plain_tables(simd, n):
    assert_a_piece_matches_plain_tables(n, seed=n, window_count=3, most_sets=64)


@pytest.mark.parametrize("n", range(27, 33))
def test_a_piece_of_a_unit_with_a_short_bracelet_matches_plain_tables(n):
    assert_a_piece_matches_plain_tables(n, seed=n, window_count=2, most_sets=8)


@slow
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("n", range(23, 33))
def test_more_pieces_match_plain_tables(n, seed):
    assert_a_piece_matches_plain_tables(n, seed, window_count=3, most_sets=64)
