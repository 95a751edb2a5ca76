import pickle
import time

import pytest
from helpers import COUNTS
from sampled_pieces import miss_rate, tallies
from turned_puzzles import fixed_queens, random_blocks

from puzzlecore import queens
from puzzlecore.queens._counting import estimating
from puzzlecore.queens._counting.colours.colour_units import ColourUnits


@pytest.mark.parametrize("n", [0, 1, 2, 6, 12, 13, 14])
def test_a_board_that_finishes_in_time_is_exact(n):
    found = queens.estimate(n, time_limit=60)
    assert (found.count, found.count_error, found.cpu_seconds_error) == (COUNTS[n], 0, 0)
    assert pickle.loads(pickle.dumps(found)) == found


@pytest.mark.parametrize("method", ["auto", "colours", "join", "backtrack", "tightest"])
def test_it_takes_the_constraints_and_the_methods_of_count(method):
    puzzle = {"fixed": [(1, 2)], "blocked": [(0, 0), (5, 5)]}
    found = queens.estimate(11, method=method, time_limit=60, **puzzle)
    assert found.count == queens.count(11, **puzzle)
    assert queens.estimate(20, fixed=[(0, 0), (1, 1)], method=method).count == 0


@pytest.mark.parametrize(("n", "workers"), [(19, 1), (20, 200)])
def test_a_sample_comes_near_the_true_count(n, workers):
    limit = 0.4
    while (found := queens.estimate(n, time_limit=limit, workers=workers, rng=n)).units < 150:
        limit *= 2
    assert abs(found.count - COUNTS[n]) <= 4 * found.count_error < COUNTS[n]
    assert 0 <= found.cpu_seconds_error < found.cpu_seconds


def test_pieces_under_way_are_finished_or_there_is_no_figure(monkeypatch):
    begun, slow_seconds = [], 0.5

    def count_piece(self, piece, stop):
        begun.append(piece)
        end = time.monotonic() + (slow_seconds if len(begun) == 30 else 0)
        while time.monotonic() < end and not stop[0]:
            time.sleep(0.01)
        return 3

    monkeypatch.setattr(ColourUnits, "count_piece", count_piece)
    monkeypatch.setattr(estimating, "GRACE_SECONDS", 60)
    assert queens.estimate(22, time_limit=0.4, workers=1).units == len(begun) == 30
    monkeypatch.setattr(estimating, "GRACE_SECONDS", 0)
    begun, slow_seconds = [], 60
    assert queens.estimate(22, time_limit=0.4, workers=1).count is None


@pytest.mark.parametrize(
    ("puzzle", "method"),
    [
        ({"n": 15, "fixed": [], "blocked": []}, "colours"),
        (random_blocks(15, 180, seed=1), "colours"),
        (fixed_queens(20, 6, seed=2), "backtrack"),
    ],
)
@pytest.mark.parametrize("size", [14, 30])
def test_a_small_sample_is_rarely_three_errors_out(puzzle, method, size):
    figures, rate = miss_rate(tallies(puzzle, method), size, runs=2000)
    assert figures > 500
    assert rate < 0.01


def test_a_sample_of_equal_pieces_is_not_exact(monkeypatch):
    """All of 14 pieces but one are drawn, and that one alone is empty."""
    order = list(range(13))
    monkeypatch.setattr(estimating, "_in_random_order", lambda size, seed: iter(order))
    monkeypatch.setattr(ColourUnits, "pieces", 14)
    monkeypatch.setattr(ColourUnits, "count_piece", lambda self, piece, stop: 1)
    found = queens.estimate(15, method="colours", workers=1)
    assert (found.count, found.units) == (14, 13)
    assert found.count - 3 * found.count_error < 13


def test_each_piece_is_drawn_once():
    order = list(estimating._in_random_order(100, seed=1))
    assert order != sorted(order) == list(range(100))


def test_the_largest_board_ends_and_says_that_it_has_too_little():
    found = queens.estimate(32, time_limit=0.1)
    assert found.count is found.count_error is found.cpu_seconds is found.cpu_seconds_error is None
    assert "too little" in repr(found)


@pytest.mark.parametrize("limit", [-1, float("nan"), float("inf"), None, "5"])
def test_a_bad_time_limit_is_refused(limit):
    with pytest.raises((ValueError, TypeError), match="time limit"):
        queens.estimate(20, time_limit=limit)
