"""How time grows with the board, the word list and the workers."""

import random
import subprocess
import sys
import time
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

import pytest
from helpers import COUNTS
from timing import time_to_reach, timed

from puzzlecore import alphabet, queens
from puzzlecore._run.cpus import usable_cpus

PUZZLE_SIZE = 67_230


@pytest.mark.parametrize("n", range(12, 19))
def test_the_colour_split_against_backtracking(compare, n):
    split, backtrack = (
        timed(lambda method=method: queens.count(n, method=method, workers=1), COUNTS[n])
        for method in ("colours", "backtrack")
    )
    compare(split, backtrack, rounds=3 if n < 18 else 1)


def made_up_words(english, size):
    """Words in which each letter follows the one before as often as it does in English."""
    rng, followers, words = random.Random(0), defaultdict(list), {}
    for word in english:
        for letter, follower in pairwise(f" {word} "):
            followers[letter].append(follower)
    while len(words) < size:
        word, length = " ", rng.randint(4, 9)
        while len(word) <= length and (letter := rng.choice(followers[word[-1]])) not in word:
            word += letter
        if len(word) > 1:
            words[word[1:]] = None
    return alphabet.Words(list(words))


@pytest.mark.parametrize("times", [0.1, 0.3, 1, 3, 10])
def test_a_reinsertion_step_against_a_classic_one(compare, english, times):
    words = made_up_words(english, int(times * PUZZLE_SIZE))

    def step_time(method, steps=5000):
        run = timed(lambda: alphabet.anneal(words, method=method, restarts=1, steps=steps, rng=0))
        run()
        return lambda: run() / steps

    compare(step_time("reinsert"), step_time("classic"))


@pytest.mark.parametrize(("name", "searches"), [("english", 300), ("dutch", 200), ("polish", 3)])
def test_shakes_against_single_coolings(compare, english, name, searches):
    path = Path("/usr/share/dict", name)
    if name != "english" and not path.exists():
        pytest.skip(f"Debian's w{name} is not installed")
    words = english if name == "english" else alphabet.Words.read(path)
    best = alphabet.anneal(words, rng=0).score
    single = {"temperature": 100, "steps": 12 * len(words.letters)}
    compare(*(time_to_reach(words, best, searches, **how) for how in ({}, single)), rounds=1)


JOBS = {
    "backtrack": "queens.count(17, method='backtrack', workers=workers)",
    "colours": "queens.count(19, workers=workers)",
    "join": "queens.count(18, method='join', workers=workers)",
    "anneal": "alphabet.anneal(words, restarts=96, rng=0, workers=workers)",
    "prove": "alphabet.prove(words, all_orders=True, workers=workers)",
}
TIMED_JOB = """
import time
from puzzlecore import alphabet, queens
workers, words = {workers}, alphabet.Words.english()
alphabet.anneal(words, steps=1)
started = time.perf_counter()
{job}
print(time.perf_counter() - started)
"""


@pytest.mark.parametrize("workers", sorted({min(2, usable_cpus()), usable_cpus()}))
@pytest.mark.parametrize("job", JOBS)
def test_workers_against_as_many_processes(compare, job, workers):
    """At a ratio of 1, threads lose nothing to sharing one job."""

    def seconds_a_job(processes, threads):
        command = [sys.executable, "-c", TIMED_JOB.format(workers=threads, job=JOBS[job])]
        running = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(processes)]
        return 1 / sum(1 / float(process.communicate()[0]) for process in running)

    compare(lambda: seconds_a_job(1, workers), lambda: seconds_a_job(workers, 1), rounds=5)


def test_two_dask_workers_against_two_threads(compare):
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with (
        distributed.LocalCluster(host="127.0.0.1", **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        sides = (
            timed(lambda how=how: queens.count(20, **how), COUNTS[20], time.perf_counter)
            for how in ({"executor": client.get_executor()}, {"workers": 2})
        )
        compare(*sides, rounds=2)


def test_reading_polish_against_a_set_of_its_lines(compare):
    path = Path("/usr/share/dict/polish")
    if not path.exists():
        pytest.skip("wpolish is not installed")
    ours = timed(lambda: len(alphabet.Words.read(path)), 505_037)
    compare(ours, timed(lambda: len(set(path.read_text("utf-8").lower().split()))))
