import pickle

import pytest
from helpers import COUNTS

from puzzlecore import queens


@pytest.mark.parametrize("n", [0, 1, 2, 6, 12, 13])
def test_a_board_that_finishes_in_time_is_exact(n):
    found = queens.estimate(n, time_limit=60)
    assert (found.count, found.count_error) == (COUNTS[n], 0)
    assert pickle.loads(pickle.dumps(found)) == found


@pytest.mark.parametrize("n", [19, 20])
def test_a_sample_comes_near_the_true_count(n):
    limit = 0.5
    while (found := queens.estimate(n, time_limit=limit, rng=n)).units < 500:
        limit *= 2
    assert abs(found.count - COUNTS[n]) < 4 * found.count_error < COUNTS[n]
    assert found.cpu_seconds > 0


def test_the_largest_board_ends_and_says_that_it_has_too_little():
    found = queens.estimate(32, time_limit=0.5)
    assert found.count is found.count_error is found.cpu_seconds is None
    assert "too little" in repr(found)


@pytest.mark.parametrize("limit", [-1, float("nan"), float("inf"), None, "5"])
def test_a_bad_time_limit_is_refused(limit):
    with pytest.raises((ValueError, TypeError), match="time limit"):
        queens.estimate(20, time_limit=limit)
