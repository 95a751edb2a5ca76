"""Each of these boards was timed: the method that is expected is many times the quickest."""

import random

import pytest
from helpers import partly_solved

from puzzlecore import queens


def quickest(n, fixed=(), blocked=()):
    return queens.count_method(n, fixed=fixed, blocked=blocked)


def squares(n):
    return [(row, column) for row in range(n) for column in range(n)]


def test_open_boards(simd):
    assert [quickest(n) for n in (0, 8, 18)] == ["backtrack", "backtrack", "colours"]


def test_stars_are_taken_only_on_the_sets_where_they_were_measured(simd):
    expected = "stars" if simd in ("avx2", "portable") else "colours"
    assert {quickest(n) for n in range(24, 33)} == {expected}
    assert quickest(22) == "colours"


def test_sparse_boards_are_for_the_tightest_line(simd):
    assert quickest(24, blocked=random.Random(1).sample(squares(24), 24 * 16)) == "tightest"
    assert quickest(32, fixed=partly_solved(32, 14, seed=1)) == "tightest"


def test_middling_boards_with_many_solutions_are_for_backtracking(simd):
    assert quickest(16, fixed=partly_solved(16, 14, seed=1)) == "backtrack"


def test_large_boards_with_few_constraints_are_for_the_colour_split(simd):
    assert quickest(28, fixed=[(3, 5)], blocked=[(9, 9)]) == "colours"


def test_rows_of_one_colour_are_for_the_colour_split(simd):
    board = queens.solve(22, rng=1)
    blocked = [(row, column) for row, column in squares(22) if (column - board[row]) % 2]
    assert quickest(22, blocked=blocked) == "colours"


@pytest.mark.parametrize("seed", range(20))
def test_any_board_gets_a_method(seed):
    rng = random.Random(seed)
    n = rng.randint(13, 32)
    blocked = rng.sample(squares(n), rng.randrange(n * n // 2))
    blocked += [(row, column) for row, column in squares(n) if column % 2 == seed or row == seed]
    assert quickest(n, rng.sample(squares(n), seed % 3), blocked) in queens.COUNT_METHODS
