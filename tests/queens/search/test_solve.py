import importlib
import itertools
import random
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzlecore.queens import solutions, solve
from puzzlecore.reference import boards, solving

solve_module = importlib.import_module("puzzlecore.queens._search.one_board.solve")
seeds = st.integers(0, 2**64 - 1)


def peaceful_queens(n, count, seed):
    squares = [(row, column) for row in range(n) for column in range(n)]
    random.Random(seed).shuffle(squares)
    queens = []
    for square in squares:
        if len(queens) < count and not any(boards.attack(square, queen) for queen in queens):
            queens.append(square)
    return queens


@pytest.mark.parametrize("rng", [None, 7])
def test_every_size_but_two_and_three_has_a_solution(rng):
    assert solve(2, rng=rng) is solve(3, rng=rng) is None
    for n in [0, 1, *range(4, 200), 131_078, 131_079, 300_000]:
        board = solve(n, rng=rng)
        assert len(board) == n
        assert board.is_solution


@pytest.mark.parametrize("n", [30, 300])
def test_a_seed_decides_the_board(n):
    makers = [
        *(lambda seed=seed: seed for seed in (0, 1, 2**64, 2**64 + 1, 10**5000)),
        lambda: np.random.default_rng(5),
        lambda: np.random.SeedSequence(6),
    ]
    found = [solve(n, rng=make()) for make in makers]
    assert found == [solve(n, rng=make()) for make in makers]
    assert len(set(found)) == len(makers)
    assert solve(np.int32(n), rng=np.uint8(1)) == found[1]


def test_any_solution_can_be_drawn():
    assert {solve(8, rng=seed) for seed in range(2000)} == set(solutions(8))


@pytest.mark.parametrize("n", [65, 100, 2000])
def test_a_large_random_board_matches_its_twin(n):
    for seed in range(2):
        assert solve(n, rng=seed) == solving.scatter(n, seed)


@given(st.data(), st.integers(1, 9), seeds)
def test_a_completion_matches_its_twin_and_is_none_only_if_there_is_none(simd, data, n, seed):
    square = st.tuples(st.integers(0, n - 1), st.integers(0, n - 1))
    fixed, blocked = (data.draw(st.lists(square, max_size=most)) for most in (2, 2 * n))
    board = solve(n, fixed=fixed, blocked=blocked, rng=seed)
    assert board == solving.complete(n, fixed=fixed, blocked=blocked, seed=seed)
    assert board in (list(solutions(n, fixed=fixed, blocked=blocked)) or [None])


def test_retries_match_their_twin():
    for seed in range(4):
        fixed = peaceful_queens(64, 40, seed)
        assert solve(64, fixed=fixed, rng=seed) == solving.complete(64, fixed=fixed, seed=seed)


def scattered_squares(n, share, seed):
    draw = random.Random(seed).random
    return [square for square in itertools.product(range(n), repeat=2) if draw() < share]


def dark_squares(n):
    """No solution keeps to one colour, but the search has to try them all to see that."""
    return [(row, column) for row in range(n) for column in range(n) if (row + column) % 2]


@pytest.mark.parametrize("seed", range(6))
def test_the_steady_search_matches_its_twin(simd, monkeypatch, seed):
    blocked = scattered_squares(22, 0.65, seed)
    exists = solve(22, blocked=blocked) is not None
    monkeypatch.setattr(solve_module, "_LONG_TRY", 0)
    monkeypatch.setattr(solving, "_LONG_TRY", 0)
    board = solve(22, blocked=blocked, rng=seed)
    assert board == solving.complete(22, blocked=blocked, seed=seed)
    assert (board is not None) == exists


@pytest.mark.parametrize(
    "puzzle",
    [{"n": 63, "blocked": dark_squares(63)}, {"n": 10**7}, {"n": 10**7, "rng": 1}],
    ids=["blocked", "staircases", "random"],
)
def test_a_search_gives_up_at_its_first_look_past_the_time_limit(monkeypatch, puzzle):
    clock = itertools.count()
    monkeypatch.setattr(solve_module, "time", SimpleNamespace(monotonic=clock.__next__))
    with pytest.raises(TimeoutError, match="after 20 s; there may still be a solution"):
        solve(**puzzle, time_limit=20)
    assert 14 <= next(clock) <= 22


def test_a_time_limit_changes_no_answer():
    assert solve(40, rng=1, time_limit=1000) == solve(40, rng=1)
    assert solve(4, fixed=[(0, 0)], time_limit=0) is None
    assert solve(8, time_limit=0) == solve(8)


def test_retries_end_when_there_is_no_solution():
    dark = dark_squares(15)
    assert list(solutions(15, blocked=dark)) == []
    assert solve(15, blocked=dark) is None


@pytest.mark.parametrize("seed", range(10))
def test_fifty_queens_are_completed_around_ten(seed):
    fixed = peaceful_queens(50, 10, seed)
    board = solve(50, fixed=fixed)
    assert board.is_solution
    assert set(fixed) <= set(enumerate(board))
    assert board == solve(50, fixed=np.array(fixed))


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ({"n": 10_000_001}, ValueError, "10,000,000"),
        ({"n": 65, "blocked": [(0, 0)]}, ValueError, "fixed or blocked.* 64"),
        ({"n": "8"}, TypeError, "whole number"),
        ({"n": 2, "rng": -1}, ValueError, "seed"),
        ({"n": 8, "rng": "x"}, TypeError, "rng"),
        ({"n": 8, "time_limit": -1}, ValueError, "time limit"),
        ({"n": 8, "time_limit": float("nan")}, ValueError, "time limit"),
        ({"n": 8, "time_limit": "1"}, TypeError, "time limit"),
    ],
)
def test_bad_arguments_are_refused(arguments, error, cause):
    with pytest.raises(error, match=cause):
        solve(**arguments)
