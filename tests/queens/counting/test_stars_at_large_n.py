"""Checks of the stars on boards whose whole count would take hours or centuries."""

import hashlib
import math
import random
from collections import Counter
from fractions import Fraction
from functools import cache

import pytest
from plain_tables import plain_products, reversal

from puzzlecore.queens._counting.stars.star_plan import Star, StarPlan
from puzzlecore.queens._counting.stars.star_tile import StarTile
from puzzlecore.queens._counting.stars.star_units import StarUnits
from puzzlecore.reference import colours, stars

slow = pytest.mark.slow
units_of = cache(StarUnits)


def spread(members):
    return int(f"{members:b}", 4)


def sum_by_colours(n, boards, whites, blacks):
    """A tile's sum, from the colour split's plain tables for the ordinary boards that it means."""
    bits, products, total = (n + 1) // 2, plain_products(n), Fraction()
    for board in boards:
        both = board.outer_sets[0] | board.outer_sets[1]
        first = (both & -both).bit_length() - 1
        outer_set = board.outer_sets[0] >> first
        if first > board.shift:
            outer_set = reversal(outer_set, bits)
        for white in whites:
            for black in blacks:
                images = {(black, white), (stars.mirror(n, black), reversal(white, n // 2))}
                for even, odd in images if stars.mirror(n, black) != black else [(black, white)]:
                    labels = spread(even) | spread(odd) << 1
                    total += board.weight * colours.weighted(n, labels, [outer_set], products)
    return total * (1 if n % 2 else 3)


def assert_part_of_a_tile_matches_colours(n, seed, boards, members, sizes=range(17)):
    rng, units = random.Random(seed), units_of(n)
    arcs = [arc for arc in units.plan.arcs if arc.boards[0].outer_sets[0].bit_count() in sizes]
    weights = [arc.whites.stars * arc.blacks.stars for arc in arcs]
    counter = units.new_counter()
    while True:
        (arc,) = rng.choices(arcs, weights)
        first = rng.randrange(max(1, len(arc.boards) - boards + 1))
        arc = arc._replace(boards=arc.boards[first : first + boards])
        white, black = (
            Star(trunk, rng.sample(held, min(members, len(held))))
            for cover in (arc.whites, arc.blacks)
            for trunk, held in [cover.star(rng.randrange(cover.stars))]
        )
        found = StarTile(units.plan, arc, white, black).count(counter, bytearray(1))
        assert found == sum_by_colours(n, arc.boards, white.members, black.members)
        if found:
            return


@pytest.mark.parametrize("n", [23, 24])
def test_part_of_a_real_unit_matches_the_colour_split(simd, n):
    assert_part_of_a_tile_matches_colours(n, seed=n, boards=4, members=2)


@pytest.mark.parametrize("n", [25, 26, 27, 28])
def test_part_of_a_larger_unit_matches_the_colour_split(n):
    assert_part_of_a_tile_matches_colours(n, seed=n, boards=2, members=2, sizes=[n // 4])


@slow
@pytest.mark.parametrize("n", range(25, 29))
def test_a_whole_unit_matches_the_colour_split(n):
    assert_part_of_a_tile_matches_colours(n, seed=n, boards=n, members=16)


@slow
@pytest.mark.parametrize("size", range(4, 9))
@pytest.mark.parametrize("n", range(25, 33))
def test_even_and_uneven_splits_match_the_colour_split(n, size):
    sizes = [size if n % 2 else min(size, n // 4)]
    assert_part_of_a_tile_matches_colours(n, seed=size, boards=6, members=2, sizes=sizes)


def weight_of_all_tiles(plan):
    """The tally if every cell of every table held 1."""
    n, total = plan.n, Fraction()
    evens = (1 << plan.even_rows) - 1

    @cache
    def keys_in(cover, is_black):
        found = Counter()
        for number in range(cover.stars):
            for rows in cover.star(number).members:
                stands_for = len({rows, plan.mirrors[rows]}) if is_black else 1
                found[plan.keys[evens ^ rows if is_black else rows]] += stands_for
        return found

    def below_and_tied(keys, key):
        return sum(count for its_key, count in keys.items() if its_key < key), keys[key]

    cell_keys = [Counter() for _ in range(17)]
    for cell in range(evens + 1):
        cell_keys[cell.bit_count()][plan.keys[cell]] += 1
    for arc in plan.arcs:
        size = arc.boards[0].outer_sets[0].bit_count()
        rivals = [below_and_tied(keys_in(arc.blacks, True), arc.key)]
        if n % 2:
            rivals += [(arc.whites.members, 0), (math.comb(n // 2, size - 1), 0)]
        else:
            rivals += [
                below_and_tied(keys, arc.key)
                for keys in (keys_in(arc.whites, False), cell_keys[size])
            ]
        for ties in range(8):
            ways = math.prod(rival[ties >> at & 1] for at, rival in enumerate(rivals))
            boards = sum(board.weight for board in arc.boards)
            total += Fraction(boards * ways * (2 if n % 2 else 4), 1 + ties.bit_count())
    return total


@pytest.mark.parametrize(
    "n", [*range(22, 27), *[pytest.param(n, marks=slow) for n in range(27, 33)]]
)
def test_the_units_stand_for_every_split_of_the_rows_and_columns_once(n):
    evens, odds = (n + 1) // 2, n // 2
    splits = sum(
        (math.comb(evens, size + n % 2) * math.comb(odds, size)) ** 2 for size in range(odds + 1)
    )
    assert weight_of_all_tiles(units_of(n).plan) == splits


def digest(plan: StarPlan):
    found, seen = hashlib.sha256(), {}
    for arc in plan.arcs:
        for cover in (arc.whites, arc.blacks):
            if cover not in seen:
                seen[cover] = len(seen)
                found.update(repr([tuple(cover.star(at)) for at in range(cover.stars)]).encode())
        boards = [tuple(board) for board in arc.boards]
        found.update(repr((arc.key, boards, seen[arc.whites], seen[arc.blacks])).encode())
    return found.hexdigest()[:16]


@pytest.mark.parametrize(
    ("n", "size", "expected"),
    [
        (23, 110_330, "dfe1391a63f4cfc9"),
        (27, 3_267_709, "e706e130c21e8025"),
        (28, 4_447_916, "4eba82d9aaa50f44"),
        pytest.param(29, 19_872_453, "f47a39afc7b2dbd8", marks=slow),
        pytest.param(30, 23_943_441, "7bb2ac15900ebb16", marks=slow),
        pytest.param(31, 289_183_931, "f65cac74525411f2", marks=slow),
        pytest.param(32, 1_357_694_207, "33bbfe590b0279cb", marks=slow),
    ],
)
def test_the_units_are_those_that_checkpoints_rely_on(n, size, expected):
    assert (units_of(n).size, digest(units_of(n).plan)) == (size, expected)
