"""Counting by stars: its tables, covers and units against their twins, and its limits."""

import random
from array import array
from collections import Counter
from functools import cache
from itertools import combinations

import pytest
from helpers import COUNTS, UNIQUE_COUNTS
from hypothesis import given, settings
from hypothesis import strategies as st

from puzzlecore import _simd, queens
from puzzlecore.queens._counting.numbering import golden_stride
from puzzlecore.queens._counting.stars.star_plan import StarPlan
from puzzlecore.queens._counting.stars.star_units import StarUnits
from puzzlecore.reference import colours, counting, stars

GO = bytearray(1)


def mask(bits):
    return sum(1 << bit for bit in bits)


def new_counter(n, **limits):
    kernel = _simd.kernel("queens._counting.stars.star_kernel")
    return kernel.StarCounter(n, array("H", [0]), **limits)


def all_tiles(units, counter):
    return sum(units.tile(unit).count(counter, GO) for unit in range(units.size))


def test_counts_are_those_of_the_oeis(simd):
    assert [queens.count(n, method="stars") for n in range(16)] == list(COUNTS[:16])


@pytest.mark.slow
@pytest.mark.timeout(1800)
@pytest.mark.parametrize("n", range(16, 22))
def test_larger_counts_are_those_of_the_oeis(n):
    assert queens.count(n, method="stars") == COUNTS[n]


def test_unique_counts_are_those_of_the_oeis():
    found = [queens.count(n, unique=True, method="stars") for n in range(1, 14)]
    assert found == list(UNIQUE_COUNTS[1:14])


@pytest.mark.parametrize("options", [{"fixed": [(0, 1)]}, {"blocked": [(2, 2)]}])
@pytest.mark.parametrize("call", [queens.count, queens.estimate])
def test_constraints_are_refused(call, options):
    with pytest.raises(ValueError, match="stars takes no fixed or blocked squares"):
        call(12, method="stars", **options)


def test_the_twin_counts_right():
    assert [stars.count(n) for n in range(11)] == list(COUNTS[:11])


@cache
def twin_sums(n):
    return list(stars.unit_sums(n))


@pytest.mark.parametrize("n", range(2, 12))
def test_each_unit_has_the_sum_of_its_twin(simd, n):
    units, sums = StarUnits(n), twin_sums(n)
    stride = golden_stride(len(sums))
    found = [units.count(range(unit, unit + 1), GO) for unit in range(units.size)]
    assert found == [sums[unit * stride % len(sums)] for unit in range(len(sums))]


@st.composite
def fills(draw):
    """Few queens, on boards up to the largest. Black's rows may be those of the second window."""
    rng = draw(st.randoms(use_true_random=True))
    n, colour = draw(st.integers(8, 32)), draw(st.integers(0, 1))
    shifts = draw(st.integers(0, 4))
    size = draw(st.integers(1, 4 if n < 20 else 3))
    rows = range((n + colour) // 2)
    trunk = rng.sample(rows[1:], max(size - 2, 0))
    free = [row for row in rows if row not in trunk]
    lasts = list(combinations(free, size - len(trunk)))
    lanes = [mask([*trunk, *last]) for last in rng.sample(lasts, min(len(lasts), 8))]
    if colour and n % 2 == 0:
        lanes += [lane - 1 + (1 << n // 2) for lane in lanes if lane & 1]
    outer = draw(st.integers(0, min(3, n // 2 - shifts)))
    outer_rows = mask(rng.sample(range(n // 2), outer))
    outer_set = mask(rng.sample(range(shifts, n // 2), outer))  # It lies on all the boards.
    return n, colour, outer_rows, outer_set, mask(trunk), lanes, shifts


def assert_tables_match(counter, n, colour, outer_rows, outer_set, trunk, lanes, shifts):
    counter.set_star(colour, trunk, lanes)
    counter.set_slot(outer_set, shifts, None)
    counter.fill(3, [outer_rows], GO)
    width = n // 2
    expected = stars.tables(colour, outer_rows, outer_set, trunk, lanes, (1 << width + shifts) - 1)
    for lane, table in enumerate(expected):
        on_a_board = {cell: ways for cell, ways in table.items() if cell < (cell & -cell) << width}
        assert Counter(counter.table(3, lane)) == Counter(on_a_board)


@settings(max_examples=20)
@given(fills())
def test_tables_are_those_of_the_twin(simd, fill):
    assert_tables_match(new_counter(fill[0]), *fill)


def test_long_lists_that_leave_some_squares_open_throughout_are_counted_whole(simd):
    """All 352 placements in one corner miss the far squares, which fills the sums of a byte."""
    corner, lanes = mask(range(9)), [mask([6, 14, 15]), mask([6, 0, 15])]
    assert_tables_match(new_counter(32), 32, 0, corner, corner, 1 << 6, lanes, 0)


def test_the_second_window_of_32_reaches_a_seventeenth_row(simd):
    outer, lanes = mask([0, 3, 9, 15]), [mask([9, 0, 15]), mask([9, 15, 16]), mask([9, 1, 16])]
    assert_tables_match(new_counter(32), 32, 1, outer, mask([4, 7, 11, 15]), 1 << 9, lanes, 4)


def test_the_twins_tables_are_those_of_the_colour_split():
    n, outer_rows, outer_set, trunk = 13, 0b0101101, 0b1100011, 0b000100
    lanes = [trunk | mask(last) for last in combinations([0, 1, 3, 4, 5], 2)]
    found = stars.tables(0, outer_rows, outer_set, trunk, lanes, 0b111111)
    for inner_rows, table in zip(lanes, found, strict=True):
        labels = int(f"{0b1111111 ^ outer_rows:b}", 4) | int(f"{inner_rows:b}", 4) << 1
        assert table == colours.table(counting.allowed_columns(n), labels, 0, outer_set)
    assert any(map(Counter.total, found))


@pytest.mark.parametrize(("n", "size"), [(18, 4), (19, 5), (20, 5)])
def test_covers_are_those_of_the_twin(n, size):
    plan, rng = StarPlan(n), random.Random(n)
    for colour, make in enumerate([plan._whites, plan._blacks]):
        sets = [mask(rows) for rows in combinations(range((n + colour) // 2), size)]
        for share in (0.4, 1):
            members = set(rng.sample(sets, int(share * len(sets))))
            members |= {stars.mirror(n, member) for member in members if colour}
            cover = make(sorted(members))
            found = [tuple(cover.star(number)) for number in range(cover.stars)]
            assert found == stars.cover(n, colour, sorted(members))


@pytest.mark.parametrize("n", [13, 14])
def test_roots_are_split_until_their_lists_have_room(simd, n):
    units = StarUnits(n)
    assert all_tiles(units, units.new_counter(room=1500)) == COUNTS[n] * (1 if n % 2 else 3)


def test_a_table_is_the_same_when_its_roots_come_in_many_batches(simd):
    outer = mask(range(9)), mask(range(9))  # They have 352 placements.
    lanes = [mask([5, 0, 9]), mask([5, 1, 3])]
    assert_tables_match(new_counter(20, room=300), 20, 0, *outer, 1 << 5, lanes, 0)


@pytest.mark.parametrize("limit", [{"room": 1}, {"cell_limit": 4}])
def test_a_table_that_could_overflow_is_an_error(simd, limit):
    units = StarUnits(14)
    with pytest.raises(OverflowError, match="could overflow"):
        all_tiles(units, units.new_counter(**limit))


@pytest.mark.parametrize("n", [10, 11])
def test_the_pieces_of_an_estimate_add_up_to_the_count(n):
    found = queens.estimate(n, method="stars", time_limit=60, workers=1)
    assert (found.count, found.count_error) == (COUNTS[n], 0)
    assert found.cpu_seconds > 0


@pytest.mark.parametrize("in_use", ["portable", "avx2", "avx512", "neon"])
def test_shards_take_one_method_on_every_machine(in_use, monkeypatch, tmp_path):
    monkeypatch.setattr(_simd, "IN_USE", in_use)
    shard = {"shard": (1, 100), "checkpoint": tmp_path / "shard"}
    assert queens.count_method(26, **shard) == "colours"
    assert queens.count_method(26, method="stars", **shard) == "stars"
