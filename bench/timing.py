"""Calls that return their own time, after checking their answer."""

import itertools
import subprocess
import sys
import time

from puzzlecore import alphabet

_ANY = object()


def timed(call, expected=_ANY):
    def seconds():
        started = time.perf_counter()
        answer = call()
        elapsed = time.perf_counter() - started
        assert expected is _ANY or answer == expected
        return elapsed

    return seconds


def output(*command, **options):
    arguments = list(map(str, command))
    return subprocess.run(arguments, capture_output=True, text=True, check=True, **options)


def puzzlecore(*arguments, **options):
    return output(sys.executable, "-m", "puzzlecore", *arguments, **options)


def time_to_reach(words, target, searches, **options):
    """The mean time that one worker takes to reach a score, with new seeds at every call."""
    seeds = itertools.count()
    alphabet.anneal(words, **options | {"steps": 1})  # Builds the tables.

    def search():
        found = alphabet.anneal(
            words, target=target, time_limit=600, rng=next(seeds), workers=1, **options
        )
        return found.score

    run = timed(lambda: {search() for _ in range(searches)}, {target})
    return lambda: run() / searches
