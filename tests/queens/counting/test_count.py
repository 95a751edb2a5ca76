import math
import random
import subprocess
import sys

import numpy as np
import pytest
from helpers import COUNTS, UNIQUE_COUNTS
from hypothesis import given
from hypothesis import strategies as st

from puzzlecore import queens
from puzzlecore.queens._constraints import allowed_columns
from puzzlecore.queens._counting import symmetric as _symmetric
from puzzlecore.queens._counting import units as _units
from puzzlecore.reference import counting

METHODS = ["join", "backtrack"]


@st.composite
def puzzles(draw, largest):
    n = draw(st.integers(1, largest))
    square = st.tuples(st.integers(0, n - 1), st.integers(0, n - 1))
    return n, draw(st.lists(square, max_size=2)), draw(st.lists(square, max_size=2 * n))


def partly_solved(n, open_rows, seed):
    board = queens.solve(n, rng=seed)
    return [(row, board[row]) for row in random.Random(seed).sample(range(n), n - open_rows)]


@pytest.mark.parametrize(("method", "largest"), [("join", 17), ("backtrack", 15)])
def test_counts_are_those_of_the_oeis(simd, method, largest):
    assert [queens.count(n, method=method) for n in range(largest + 1)] == COUNTS[: largest + 1]


def test_the_default_counts_18_queens():
    assert queens.count(18) == COUNTS[18]


@pytest.mark.parametrize("method", METHODS)
def test_unique_counts_are_those_of_the_oeis(simd, method):
    assert [queens.count(n, unique=True, method=method) for n in range(15)] == UNIQUE_COUNTS[:15]


def test_unique_count_of_17_queens():
    assert queens.count(17, unique=True) == UNIQUE_COUNTS[17]


@pytest.mark.parametrize("n", range(10))
def test_the_twins_give_the_known_counts(n):
    assert counting.backtrack(n) == counting.join(n) == COUNTS[n]
    assert counting.unique(n) == UNIQUE_COUNTS[n]


@pytest.mark.parametrize("n", range(2, 14))
@pytest.mark.parametrize(("images", "quarter_turns"), [(2, 2), (4, 1)])
def test_symmetric_solutions_match_the_twin(n, images, quarter_turns):
    pairs = [(first, second) for first in range(n) for second in range(n)]
    found = sum(_symmetric.count(n, images, *pair, bytearray(1)) for pair in pairs)
    assert found == counting.unchanged_by_turn(n, quarter_turns)


@given(puzzles(10))
def test_constraints_match_the_twins(simd, puzzle):
    n, fixed, blocked = puzzle
    expected = counting.backtrack(n, fixed=fixed, blocked=blocked)
    assert counting.join(n, fixed=fixed, blocked=blocked) == expected
    for method in [*METHODS, "auto"]:
        assert queens.count(n, fixed=fixed, blocked=blocked, method=method) == expected


@pytest.mark.parametrize("method", METHODS)
def test_impossible_constraints_give_zero(method):
    assert queens.count(8, fixed=[(0, 0), (3, 3)], method=method) == 0
    assert queens.count(8, fixed=[(2, 1), (2, 5)], method=method) == 0
    assert queens.count(8, fixed=[(0, 3)], blocked=[(0, 3)], method=method) == 0
    assert queens.count(1, blocked=[(0, 0)], method=method) == 0


@pytest.mark.parametrize("method", METHODS)
def test_a_large_board_with_no_room_gives_zero_at_once(method):
    assert queens.count(32, blocked=[(row, 7) for row in range(32)], method=method) == 0
    assert queens.count(32, blocked=[(31, column) for column in range(32)], method=method) == 0
    assert queens.count(32, fixed=[(30, 4), (31, 5)], method=method) == 0


@pytest.mark.parametrize(("n", "open_rows"), [(21, 15), (24, 14), (28, 14), (31, 13), (32, 14)])
def test_the_methods_agree_on_large_constrained_boards(simd, n, open_rows):
    fixed = partly_solved(n, open_rows, seed=n)
    found = [queens.count(n, fixed=fixed, method=method) for method in METHODS]
    assert found[0] == found[1] > 0


@pytest.mark.parametrize("n", [13, 14, 16])
def test_each_unit_of_the_join_matches_the_twin(simd, n):
    allowed = allowed_columns(n, [], [])
    family = _units.ColumnSets(allowed)
    for unit in random.Random(n).sample(range(family.size), 10):
        expected = counting.join_unit(allowed, family.tables().columns(unit))
        assert family.count([unit], bytearray(1)) == expected


@pytest.mark.parametrize("longest", [1, 7, 100])
def test_lists_that_are_cut_short_give_the_same_count(simd, monkeypatch, longest):
    monkeypatch.setattr(_units, "LONGEST_LIST", longest)
    for n in (9, 12, 13):
        assert queens.count(n, method="join") == COUNTS[n]
    fixed = partly_solved(24, 12, seed=1)
    assert len({queens.count(24, fixed=fixed, method=method) for method in METHODS}) == 1


@pytest.mark.parametrize("longest", [300, 2000])
def test_a_full_stack_gives_the_same_count(simd, monkeypatch, longest):
    monkeypatch.setattr(_units, "LONGEST_LIST", longest)
    assert queens.count(15, method="join") == COUNTS[15]


@pytest.mark.parametrize("n", [12, 13])
@pytest.mark.parametrize("spare_bits", [1, 2, 3, 5])
def test_the_short_keys_and_four_strips_of_large_boards(simd, monkeypatch, n, spare_bits):
    monkeypatch.setattr(_units, "SIGNATURE_BITS", 2 * (n - 1) + spare_bits)
    monkeypatch.setattr(_units, "_STRIP_ROWS", {6: (2, 1, 1, 2), 7: (1, 2, 2, 2)})
    assert queens.count(n, method="join") == COUNTS[n]


@pytest.mark.parametrize("n", [22, 24, 26, 27, 28, 31])
def test_a_large_unit_weighs_each_solution_by_its_keys(simd, n):
    rng, board, top = random.Random(n), queens.solve(n, rng=n), (n + 1) // 2
    sides = [board[:top] if row < top else board[top:] for row in range(n)]
    choices = [{board[row], *rng.sample(sides[row], 7)} for row in range(n)]
    blocked = [(row, c) for row in range(n) for c in range(n) if c not in choices[row]]
    family = _units.ColumnSets(allowed_columns(n, [], blocked), transpose=True)

    def key(columns):
        patterns = [[c < top for c in side[: min(n // 2, 65 - 2 * n)]] for side in columns]
        return min(*patterns, *([not bit for bit in pattern] for pattern in patterns))

    transposed = [board.index(column) for column in range(n)]
    column_key = key([transposed, transposed[::-1]])
    row_keys = [key([found, found[::-1]]) for found in queens.solutions(n, blocked=blocked)]
    expected = sum((row_key >= column_key) + (row_key > column_key) for row_key in row_keys)
    assert row_keys
    assert family.count([0], bytearray(1)) == expected


def test_no_counter_overflows_at_32():
    # One pass pairs two lists, counts a pair twice at most, and weighs it 4 at most.
    assert 8 * _units.LONGEST_LIST**2 < 2**64
    assert math.factorial(32) < 2**128
    (largest,) = _units.open_board_sets(32)
    assert largest.size == math.comb(32, 16) < 2**32
    assert largest.tables().columns(largest.size - 1) == 0xFFFF0000
    assert [largest.tables().weight(unit) for unit in (0, 1, 2, largest.size - 1)] == [2, 2, 4, 0]


def test_the_total_carries_into_its_second_word(simd):
    (family,) = _units.open_board_sets(12)
    counter = _units._join.Counter(family.tables(), _units.LONGEST_LIST)
    nearly = 2**100 + 2**64 - 5
    assert counter.count(list(range(family.size)), bytearray(1), nearly) == nearly + COUNTS[12]


@pytest.mark.measures_memory
@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on address space")
def test_running_out_of_memory_raises_memory_error():
    script = """
import resource
from puzzlecore.queens._counting import units as _units
(family,) = _units.open_board_sets(30)
family.tables()
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + (30 << 20),) * 2)
try:
    family.count(list(range(1000)), bytearray(1))
except MemoryError as error:
    print(error)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120)
    assert b"no memory" in result.stdout, result.stderr


def test_numpy_integers_work():
    assert queens.count(np.int8(8), fixed=np.array([[0, 0]]), workers=np.int64(2)) == 4


@pytest.mark.parametrize(
    ("n", "options", "error", "cause"),
    [
        (-1, {}, ValueError, "from 0 to 32"),
        (33, {}, ValueError, "from 0 to 32"),
        (8.0, {}, TypeError, "whole number"),
        ("8", {}, TypeError, "whole number"),
        (8, {"fixed": [(8, 0)]}, ValueError, "off the 8x8 board"),
        (8, {"blocked": [(0, -1)]}, ValueError, "off the 8x8 board"),
        (8, {"fixed": (0, 0)}, TypeError, "pairs"),
        (8, {"fixed": [(0, 0)], "unique": True}, ValueError, "need not obey"),
        (8, {"method": "magic"}, ValueError, "join"),
        (8, {"workers": 0}, ValueError, "workers"),
        (8, {"executor": "dask"}, TypeError, "Executor"),
        (8, {"checkpoint": 3}, TypeError, "path"),
        (8, {"progress": "yes"}, TypeError, "progress"),
    ],
)
def test_bad_arguments_are_refused(n, options, error, cause):
    with pytest.raises(error, match=cause):
        queens.count(n, **options)
