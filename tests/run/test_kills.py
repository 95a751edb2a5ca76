"""Kill runs at random moments, and resume them with other workers and instruction sets."""

import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import COUNTS

from puzzlecore import _simd, alphabet

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="forks, to start runs quickly")

WORDS = Path(__file__).parent / "checkpoints" / "words.txt"

# It saves all the time, and lingers in each save, so that many kills fall inside one.
KILLER = """
import contextlib, json, os, random, signal, sys, time
import puzzlecore.alphabet, puzzlecore.queens
from puzzlecore._cli import main
from puzzlecore._run import checkpoint, loop, workers

checkpoint.SAVE_SECONDS = checkpoint.WORK_PER_SAVE = 0
workers.Threads.turn_seconds = 0.005
os.fsync = lambda descriptor: time.sleep(0.001)
seed, path, *command = sys.argv[1:]
rng, kills, in_a_save = random.Random(seed), 0, 0
draft = os.path.join(os.path.dirname(path), ".run.saving")
for _ in range(6):
    options = ["--checkpoint", path, "--workers", str(rng.randint(1, 3)), "--quiet"]
    before = os.path.exists(path) and os.stat(path).st_mtime_ns
    if (child := os.fork()) == 0:
        os.close(1)
        main([*command, *options])
        os._exit(0)
    while not (ended := os.waitpid(child, os.WNOHANG)[0]):
        if os.path.exists(path) and os.stat(path).st_mtime_ns != before:
            break
        time.sleep(0.001)
    if ended:
        break
    time.sleep(rng.uniform(0, 0.03))
    os.kill(child, signal.SIGKILL)
    kills += os.waitpid(child, 0)[1] == signal.SIGKILL
    in_a_save += os.path.exists(draft)
print(json.dumps([kills, in_a_save]))
"""


def survive_kills(folder, wanted, command):
    """The results of as many runs as it takes to be killed so often."""
    rng, results, kills, in_a_save = random.Random(0), [], 0, 0
    while kills < wanted:
        path = folder / str(len(results)) / "run"
        path.parent.mkdir()
        for round_ in range(3):
            env = {**os.environ, "PUZZLECORE_SIMD": _simd.AVAILABLE[round_ % len(_simd.AVAILABLE)]}
            script = [sys.executable, "-c", KILLER, *map(str, [rng.random(), path, *command])]
            more = json.loads(subprocess.check_output(script, env=env, timeout=300))
            kills, in_a_save = kills + more[0], in_a_save + more[1]
        finish = [sys.executable, "-m", "puzzlecore", *map(str, command), "--checkpoint", path]
        results.append(json.loads(subprocess.check_output([*finish, "--json", "--quiet"])))
    assert in_a_save
    return results


def test_a_count_survives_kills(tmp_path):
    for result in survive_kills(tmp_path, 36, ["queens", "count", 17]):
        assert result["count"] == COUNTS[17]


def test_annealing_survives_kills(tmp_path):
    command = ["alphabet", "anneal", WORDS, "--restarts", 5, "--steps", 150_000]
    for result in survive_kills(tmp_path, 36, command):
        words = alphabet.Words.read(WORDS)
        unbroken = alphabet.anneal(words, restarts=5, steps=150_000, rng=result["seed"])
        assert (tuple(result["orders"]), result["hits"]) == (unbroken.orders, unbroken.hits)


def test_a_proof_survives_kills(tmp_path):
    unbroken = alphabet.prove(alphabet.Words.read(WORDS), all_orders=True)
    for result in survive_kills(tmp_path, 36, ["alphabet", "prove", WORDS, "--all"]):
        assert (result["order"], result["score"]) == (unbroken.order, unbroken.score)
        assert result["optimal"]
        assert list(result["orders"]) == list(unbroken.orders)
