"""A short call of `anneal` once its tables are built, where the cost around the kernel shows."""

import os
import sys

import pytest
from helpers import PUZZLE_DATA
from timing import output, timed

from puzzlecore import alphabet
from puzzlecore._ordering.annealing.anneal_job import drawn_start
from puzzlecore._ordering.annealing.anneal_method import AnnealSettings
from puzzlecore._ordering.annealing.reinsert.reinsert_method import ReinsertMethod
from puzzlecore.alphabet._problem import problem_of

SEEDS = 600
PUZZLE, BEST = PUZZLE_DATA / "puzzle-words.txt", 4046
WARM_CALLS = f"""
import sys, time
from puzzlecore import alphabet
words = alphabet.Words.read(sys.argv[1])
alphabet.anneal(words, target={BEST}, workers=1)
started = time.process_time()
for seed in range({SEEDS}):
    alphabet.anneal(words, target={BEST}, workers=1, rng=seed)
print((time.process_time() - started) / {SEEDS})
"""


def test_a_warm_call_against_its_steps_alone(compare, english):
    best, method, problem = alphabet.anneal(english, rng=0), ReinsertMethod(), problem_of(english)

    def call(seed):
        return alphabet.anneal(english, restarts=1, target=best.score, workers=1, rng=seed).score

    def steps_alone(seed):
        settings = AnnealSettings(seed, 1, best.steps, best.score)
        restart = method.begin(problem, settings, 0, *drawn_start(seed, 0, problem.size))
        while not restart.advance(bytearray(1), bool) and restart.best_score < best.score:
            pass
        return restart.best_score

    scores = list(map(steps_alone, range(SEEDS)))
    ours = timed(lambda: list(map(call, range(SEEDS))), scores)
    compare(ours, timed(lambda: list(map(steps_alone, range(SEEDS)))))


@pytest.mark.skipif(not PUZZLE.exists(), reason="the puzzle's word list is not here")
@pytest.mark.skipif("OTHER_SRC" not in os.environ, reason="OTHER_SRC names no other build's src/")
def test_a_warm_call_against_another_build(compare):
    def seconds(**env):
        return float(output(sys.executable, "-c", WARM_CALLS, PUZZLE, env=os.environ | env).stdout)

    compare(seconds, lambda: seconds(PYTHONPATH=os.environ["OTHER_SRC"]))
