"""Calls that return their own time, after checking their answer."""

import itertools
import os
import subprocess
import sys
import time

from puzzlecore import alphabet

_ANY = object()


def cpu_seconds():
    """Of this process, and of the programs that it has run."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def timed(call, expected=_ANY, clock=cpu_seconds):
    def seconds():
        started = clock()
        answer = call()
        elapsed = clock() - started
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
