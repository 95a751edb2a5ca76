import random

import numpy as np
import pytest
from helpers import COUNTS, UNIQUE_COUNTS, partly_solved
from hypothesis import given
from strategies import puzzles

from puzzlecore import queens
from puzzlecore.reference import colours, counting

METHODS = ["colours", "join", "backtrack", "tightest"]


@pytest.mark.parametrize(
    ("method", "largest"), [("colours", 16), ("join", 16), ("backtrack", 14), ("tightest", 12)]
)
def test_counts_are_those_of_the_oeis(simd, method, largest):
    assert [queens.count(n, method=method) for n in range(largest + 1)] == COUNTS[: largest + 1]


def test_the_default_counts_18_queens():
    assert queens.count(18) == COUNTS[18]


@pytest.mark.parametrize("method", METHODS)
def test_unique_counts_are_those_of_the_oeis(simd, method):
    sizes = range(12 if method == "tightest" else 15)
    assert [queens.count(n, unique=True, method=method) for n in sizes] == UNIQUE_COUNTS[
        : len(sizes)
    ]


@pytest.mark.slow
def test_larger_counts_are_those_of_the_oeis():
    assert [queens.count(n) for n in (19, 20, 21)] == COUNTS[19:22]


def test_unique_count_of_17_queens():
    assert queens.count(17, unique=True) == UNIQUE_COUNTS[17]


@pytest.mark.parametrize("n", range(10))
def test_the_twins_give_the_known_counts(n):
    assert counting.backtrack(n) == counting.join(n) == COUNTS[n]
    assert counting.unique(n) == UNIQUE_COUNTS[n]


@given(puzzles(10))
def test_constraints_match_the_twins(simd, puzzle):
    n, fixed, blocked = puzzle
    expected = counting.backtrack(n, fixed=fixed, blocked=blocked)
    assert counting.join(n, fixed=fixed, blocked=blocked) == expected
    assert n > 8 or colours.count(n, fixed=fixed, blocked=blocked) == expected
    for method in [*METHODS, "colors", "auto"]:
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


@pytest.mark.parametrize(("n", "open_rows"), [(21, 14), (24, 13), (28, 11), (31, 10), (32, 10)])
def test_the_methods_agree_on_large_constrained_boards(simd, n, open_rows):
    fixed = partly_solved(n, open_rows, seed=n)
    found = [queens.count(n, fixed=fixed, method=method) for method in METHODS]
    assert found[0] == found[1] == found[2] == found[3] > 0


@pytest.mark.parametrize("seed", range(4))
def test_the_split_and_the_join_agree_on_random_constraints(simd, seed):
    rng, n = random.Random(seed), 14 + seed % 2
    squares = rng.sample([(row, column) for row in range(n) for column in range(n)], 25)
    puzzle = {"fixed": squares[: seed // 2], "blocked": squares[1:]}
    assert (
        queens.count(n, method="colours", **puzzle) == queens.count(n, method="join", **puzzle) > 0
    )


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
