"""Against plain C and C++ programs for the same jobs, where a copy lies beside the project."""

import functools
import os
import re
import subprocess
from pathlib import Path

import pytest
from helpers import COUNTS, PUZZLE_DATA
from timing import output, puzzlecore, time_to_reach, timed

from puzzlecore import alphabet, queens

SOURCES = PUZZLE_DATA.parent / "baselines"
PUZZLE = PUZZLE_DATA / "puzzle-words.txt"

pytestmark = pytest.mark.skipif(not SOURCES.exists(), reason="the baselines are not here")


@pytest.fixture(scope="module")
def baseline(tmp_path_factory):
    folder = tmp_path_factory.mktemp("baselines")

    @functools.cache
    def build(name):
        program, compiler = folder / Path(name).stem, "gcc" if name.endswith(".c") else "g++"
        try:
            output(compiler, "-O3", "-march=native", SOURCES / name, "-o", program)
        except subprocess.CalledProcessError:
            pytest.skip(f"{name} does not build for this CPU")
        return functools.partial(output, program)

    return build


def counted(program, n):
    return timed(lambda: int(program(n).stdout), COUNTS[n])


def test_backtracking_against_plain_c(compare, baseline):
    ours = timed(lambda: queens.count(16, method="backtrack", workers=1), COUNTS[16])
    compare(ours, counted(baseline("queens_plain.c"), 16))


def test_the_portable_join_against_plain_c(compare, baseline):
    env = {**os.environ, "PUZZLECORE_SIMD": "portable"}
    ours = counted(lambda n: puzzlecore("queens", "count", n, "--workers", 1, env=env), 17)
    compare(ours, counted(baseline("queens_plain.c"), 17), rounds=1)


def test_batches_against_plain_c(compare, baseline):
    ours = timed(lambda: sum(map(len, queens.solutions(16).batches(65536))), COUNTS[16])
    compare(ours, counted(baseline("queens_plain.c"), 16))


@pytest.mark.parametrize(("n", "rounds"), [(17, 21), (18, 9), (19, 3), (20, 1)])
def test_the_join_against_a_simple_one(compare, baseline, n, rounds):
    ours = timed(lambda: queens.count(n, workers=1), COUNTS[n])
    compare(ours, counted(baseline("queens_join.cpp"), n), rounds)


@pytest.mark.parametrize(("n", "one_in", "seconds"), [(22, 500, 10), (24, 12000, 40)])
def test_the_join_against_a_simple_one_sampled(compare, baseline, n, one_in, seconds):
    program = baseline("queens_join.cpp")
    compare(
        lambda: queens.estimate(n, time_limit=seconds, workers=1).cpu_seconds,
        lambda: float(re.search(r"whole run (\S+) s", program(n, one_in).stderr)[1]),
        rounds=2,
    )


@pytest.mark.parametrize(
    ("method", "searches", "theirs", "seconds"),
    [
        ("reinsert", 500, "reinsert", 5),
        ("reinsert", 500, "classic", 40),
        ("classic", 40, "classic", 40),
    ],
)
def test_annealing_to_4046(compare, baseline, method, searches, theirs, seconds):
    program = baseline("alphabet_anneal.cpp")
    ours = time_to_reach(alphabet.Words.read(PUZZLE), 4046, searches, method=method)
    compare(ours, lambda: float(program(theirs, PUZZLE, 4046, seconds).stdout), rounds=2)


def test_the_proof_with_all_orders(compare, baseline):
    def ours():
        return len(alphabet.prove(alphabet.Words.read(PUZZLE), all_orders=True, workers=1).orders)

    program = baseline("alphabet_prove.cpp")
    compare(timed(ours, 5856), timed(lambda: program(PUZZLE, 4046)), rounds=1)
