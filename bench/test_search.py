"""Reaching a far board, and solving hard puzzles."""

import importlib
import itertools
import random

import pytest
from timing import timed

from puzzlecore import queens


@pytest.mark.parametrize("n", [15, 20])
def test_an_index_against_batches(compare, n):
    def by_batches():
        batch = next(itertools.islice(queens.solutions(n).batches(1000), 999, None))
        return tuple(batch[-1].tolist())

    compare(timed(lambda: queens.solutions(n)[999_999], by_batches()), timed(by_batches))


def blocked_puzzle(seed, n=44, open_squares=310):
    """Near the threshold, where a puzzle may or may not have a solution."""
    squares = list(itertools.product(range(n), repeat=2))
    return {"n": n, "blocked": random.Random(seed).sample(squares, n * n - open_squares)}


def test_the_steady_search_against_retries_alone(compare, monkeypatch):
    puzzles = [blocked_puzzle(seed) for seed in range(20)]
    module = importlib.import_module("puzzlecore.queens._search.one_board.solve")

    def verdicts(long_try):
        monkeypatch.setattr(module, "_LONG_TRY", long_try)
        return [queens.solve(**puzzle) is None for puzzle in puzzles]

    usual, never = module._LONG_TRY, 2**63
    compare(timed(lambda: verdicts(usual)), timed(lambda: verdicts(never), verdicts(usual)))
