import math
import operator
import random
import subprocess
import sys

import pytest
from helpers import COUNTS
from hypothesis import given
from hypothesis import strategies as st

from puzzlecore import _simd, queens
from puzzlecore.queens._constraints import allowed_columns
from puzzlecore.queens._counting.colours.colour_plan import ColourPlan, white_sets
from puzzlecore.queens._counting.colours.colour_units import ColourUnits
from puzzlecore.queens._counting.count_job import CountJob
from puzzlecore.reference import colours

EVEN = 0x55555555


def counter_of(plan, parts=1, **limits):
    return _simd.kernel("queens._counting.colours.colour_kernel").ColourCounter(
        plan, parts, **limits
    )


def open_plan(n, symmetric=True):
    return ColourPlan(allowed_columns(n, [], []), symmetric)


def whole(counter, n, **options):
    size = math.comb(n, n // 2)
    return counter.count(range(size), size, bytearray(1), **options)


def cells_of(plan, labels):
    white_inner_rows = (labels & EVEN << 1).bit_count()
    return plan.cells[plan.first_cell[white_inner_rows] : plan.first_cell[white_inner_rows + 1]]


def some_of(rng, bits, size):
    return sum(1 << bit for bit in rng.sample(bits, size))


@pytest.mark.parametrize("n", range(11))
def test_the_twin_gives_the_known_counts(n):
    assert colours.count(n) == COUNTS[n]


@pytest.mark.parametrize("n", range(2, 13))
def test_plain_tables_give_the_known_counts(simd, n):
    assert whole(counter_of(open_plan(n, symmetric=False)), n) == COUNTS[n]


@given(st.integers(2, 16), st.floats(0, 0.3), st.randoms(use_true_random=True))
def test_tables_match_the_twin(simd, n, share_blocked, rng):
    assert_tables_match(n, share_blocked, rng)


@pytest.mark.parametrize("n", [29, 30, 31, 32])
def test_tables_that_use_every_bit_match_the_twin(simd, n):
    assert assert_tables_match(n, 0.35, random.Random(n)) > 0


def assert_tables_match(n, share_blocked, rng):
    squares = [(row, column) for row in range(n) for column in range(n)]
    allowed = allowed_columns(n, [], rng.sample(squares, int(share_blocked * n * n)))
    inner = rng.randint(max(0, n // 4 - 1), min(n // 2, n // 4 + 1)) if n < 20 else n // 4
    labels = some_of(rng, range(1, n, 2), inner) | some_of(rng, range(0, n, 2), n // 2 - inner)
    outer_set = some_of(rng, range((n + 1) // 2), inner + n % 2)
    plan = ColourPlan(allowed, symmetric=False)
    white = colours.table(allowed, labels, 0, outer_set)
    black = colours.table(allowed, labels, 1, (1 << (n + 1) // 2) - 1 ^ outer_set)
    cells = cells_of(plan, labels)
    expected = [white[cell] for cell in cells], [black[(1 << n // 2) - 1 ^ cell] for cell in cells]
    assert counter_of(plan).tables(labels, outer_set) == expected
    return min(map(sum, expected))


@pytest.mark.parametrize("n", [13, 14])
def test_outer_placements_that_cannot_be_kept_give_the_same_count(simd, n):
    for symmetric, most_roots in [(True, 0), (True, 1200), (False, 0)]:
        found = whole(counter_of(open_plan(n, symmetric), most_roots=most_roots), n)
        assert found == COUNTS[n] * (3 if symmetric and n % 2 == 0 else 1)


def test_long_lists_of_outer_placements_are_taken_in_parts(simd):
    plan, size = open_plan(22), math.comb(22, 11)
    counters = [
        counter_of(plan, **limit) for limit in [{}, {"most_roots": 0}, {"most_roots": 3000}]
    ]
    found = {counter.count(range(9000, 9006), size, bytearray(1)) for counter in counters}
    assert len(found) == 1
    assert found != {0}


def test_a_cell_that_overflows_is_counted_wider_or_raises(simd):
    plan, labels, outer_set = open_plan(28, symmetric=False), 0x3C33CC3, 0b11010001001011
    white, black = counter_of(plan).tables(labels, outer_set)
    assert max(white + black) > 255
    assert counter_of(plan, widest=2).tables(labels, outer_set) == (white, black)
    with pytest.raises(OverflowError, match="overflowed"):
        counter_of(plan, widest=1).tables(labels, outer_set)


def count_one_board(plan, labels, outer_set, **limits):
    """As a unit of its own, which is counted without tables."""
    outer_sets = white_sets(plan.allowed, 0)[outer_set.bit_count()]
    inner_rows = [row for row in range(plan.n) if labels >> row & 1]
    rank = sum(math.comb(row, at + 1) for at, row in enumerate(inner_rows))
    unit = rank * len(outer_sets) + outer_sets.index(outer_set)
    counter = counter_of(plan, len(outer_sets), **limits)
    return counter.count(range(unit, unit + 1), unit + 1, bytearray(1))


def product_of_tables(plan, labels, outer_set):
    return sum(map(operator.mul, *counter_of(plan).tables(labels, outer_set)))


@pytest.mark.parametrize("n", range(23, 33))
def test_a_large_board_counts_the_same_without_tables(simd, n):
    rng, squares = random.Random(n), [divmod(at, n) for at in range(n * n)]
    plan = ColourPlan(allowed_columns(n, [], rng.sample(squares, n * n // 6)), symmetric=False)
    counts = []
    for inner in (n // 4 - 1, n // 4, n // 4 + 1):
        labels = some_of(rng, range(1, n, 2), inner) | some_of(rng, range(0, n, 2), n // 2 - inner)
        outer_set = some_of(rng, range((n + 1) // 2), inner + n % 2)
        counts.append(count_one_board(plan, labels, outer_set))
        assert counts[-1] == product_of_tables(plan, labels, outer_set)
    assert any(counts)


def test_without_tables_too_a_cell_is_counted_wider_or_raises(simd):
    board = open_plan(28, symmetric=False), 0x3C33CC3, 0b11010001001011
    assert count_one_board(*board) == product_of_tables(*board)
    with pytest.raises(OverflowError, match="overflowed"):
        count_one_board(*board, widest=1)


@pytest.mark.parametrize("narrowest", [2, 4])
def test_wide_counters_give_the_same_count(simd, narrowest):
    assert whole(counter_of(open_plan(14), narrowest=narrowest), 14) == 3 * COUNTS[14]
    assert whole(counter_of(open_plan(14, False), narrowest=narrowest), 14) == COUNTS[14]


def test_the_total_carries_into_its_second_word(simd):
    nearly = 2**100 + 2**64 - 5
    assert whole(counter_of(open_plan(11)), 11, total=nearly) == nearly + COUNTS[11]


@pytest.mark.parametrize(
    ("n", "unique", "divisor"), [(30, False, 12), (29, False, 4), (30, True, 24)]
)
def test_a_total_that_no_count_can_give_raises(n, unique, divisor):
    parameters = {"n": n, "fixed": [], "blocked": [], "unique": unique, "method": "colours"}
    assert CountJob.result_of(parameters, divisor << 70) > 2**64
    for error in (1, divisor // 2, divisor - 1):
        with pytest.raises(ArithmeticError, match="counted wrongly"):
            CountJob.result_of(parameters, (divisor << 70) + error)


def test_rows_of_one_colour_cost_only_their_own_labels():
    n, board = 26, queens.solve(26, rng=1)
    blocked = [(row, c) for row in range(n) for c in range(n) if (c - board[row]) % 2]
    units = ColourUnits(allowed_columns(n, [], blocked), symmetric=False)
    assert units.size == units.parts
    assert units.count(range(2), bytearray(1)) > 0


def test_a_halved_unit_is_its_first_windows_and_its_last(simd):
    plan, size, never = open_plan(12), math.comb(12, 6), bytearray(1)
    plain, halved = counter_of(plan), counter_of(plan, halved=True)
    halves = [halved.count(range(unit, unit + 1), 2 * size, never) for unit in range(2 * size)]
    assert sum(halves) == 3 * COUNTS[12]
    assert halves == [
        plain.count(range(unit, unit + 1), size, never, windows)
        for unit in range(size)
        for windows in (range(6), range(6, 12))
    ]


@pytest.mark.parametrize("n", [14, 15, 16])
def test_the_pieces_of_an_estimate_make_up_the_whole(monkeypatch, n):
    monkeypatch.setattr("puzzlecore.queens._counting.colours.colour_units.PARTED_N", 14)
    monkeypatch.setattr("puzzlecore.queens._counting.colours.colour_units.HALVED_N", 16)
    units = ColourUnits(allowed_columns(n, [], []), symmetric=True)
    found = sum(units.count_piece(piece, bytearray(1)) for piece in range(units.pieces))
    assert found == COUNTS[n] * (1 if n % 2 else 3)


@pytest.mark.measures_memory
@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak of memory in Linux's units")
def test_a_worker_at_32_needs_under_100_megabytes():
    script = (
        "from puzzlecore import queens;"
        "queens.estimate(32, method='colours', time_limit=0.3, workers=1);"
        "print(*[line.split()[1] for line in open('/proc/self/status') if 'VmHWM' in line])"
    )
    assert int(subprocess.check_output([sys.executable, "-c", script])) < 100_000


def test_a_colour_with_too_few_diagonals_is_not_searched(simd):
    labels = EVEN << 1 ^ 0b1111  # White has 28 rows, whose search would take many seconds.
    white, black = counter_of(open_plan(32, symmetric=False)).tables(labels, 0x7FFE)
    assert (any(white), any(black)) == (False, True)
