"""Counting: against a plain C counter, and one method against another."""

import os
import random
from pathlib import Path

import pytest
from helpers import COUNTS
from timing import output, puzzlecore, timed

from puzzlecore import queens

PORTABLE = {**os.environ, "PUZZLECORE_SIMD": "portable"}
PUZZLES = {
    "fixed": {"fixed": [(3, 7)]},
    "blocked": {"blocked": [divmod(at, 20) for at in random.Random(1).sample(range(400), 30)]},
}


@pytest.fixture(scope="module")
def plain_c(tmp_path_factory):
    program = tmp_path_factory.mktemp("plain") / "counter"
    output("cc", "-O3", "-march=native", Path(__file__).with_name("plain_counter.c"), "-o", program)
    return timed(lambda: int(output(program, 16).stdout), COUNTS[16])


def counted(n, method):
    return timed(lambda: queens.count(n, method=method, workers=1), COUNTS[n])


@pytest.mark.parametrize("method", ["colours", "join", "backtrack"])
def test_16_against_plain_c(compare, plain_c, method):
    compare(counted(16, method), plain_c, rounds=2)


def test_batches_of_16_against_plain_c(compare, plain_c):
    ours = timed(lambda: sum(map(len, queens.solutions(16).batches(65536))), COUNTS[16])
    compare(ours, plain_c, rounds=1)


@pytest.mark.parametrize(("n", "rounds"), [(16, 9), (18, 3)])
def test_the_colour_split_against_the_join(compare, n, rounds):
    compare(counted(n, "colours"), counted(n, "join"), rounds)


def test_18_by_colours_against_the_join_both_portable(compare):
    def side(method):
        command = "queens", "count", 18, "--workers", 1, "--method", method
        return timed(lambda: int(puzzlecore(*command, env=PORTABLE).stdout), COUNTS[18])

    compare(side("colours"), side("join"), rounds=1)


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_20_with_constraints_against_the_join_sampled(compare, puzzle):
    def side(method):
        options = {"method": method, "time_limit": 5, "workers": 1, **PUZZLES[puzzle]}
        return lambda: queens.estimate(20, **options).cpu_seconds

    compare(side("colours"), side("join"), rounds=3)


def test_a_count_of_18_against_its_square_counts(compare):
    squares = timed(lambda: queens.square_counts(18, workers=1)[0].sum(), COUNTS[18])
    compare(counted(18, "colours"), squares, rounds=1)
