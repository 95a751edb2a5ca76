"""Kill runs at random moments, and resume them with other workers."""

import contextlib
import os
import random
import signal
import time
from pathlib import Path

import pytest
from helpers import COUNTS

from puzzlecore import alphabet, queens
from puzzlecore._run import checkpoint, files, workers

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="forks, to start runs quickly"),
    pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning"),
]

WORDS = (Path(__file__).parent / "checkpoints" / "words.txt").read_text().split()
KILLS = 12


def doomed_run(call, path, threads):
    """It saves all the time, and lingers in each save, so that many kills fall inside one."""
    try:
        checkpoint.SAVE_SECONDS = checkpoint.WORK_PER_SAVE = 0
        workers.Threads.turn_seconds = 0.002
        files._flush_to_disk = lambda descriptor: time.sleep(0.002)
        call(checkpoint=path, workers=threads)
    finally:
        os._exit(0)


def saved(path):
    with contextlib.suppress(FileNotFoundError):
        return path.read_bytes()


def survive_kills(folder, call):
    """The results of as many runs as it takes to be killed so often, once within a save."""
    import puzzlecore._run.checkpoint.lock  # noqa: F401  # Once, and not in each child.

    rng, results, kills, in_a_save = random.Random(0), [], 0, 0
    while kills < KILLS or not in_a_save:
        path = folder / str(len(results)) / "run"
        path.parent.mkdir()
        for _ in range(KILLS):
            before, threads = saved(path), rng.randint(1, 3)
            if (child := os.fork()) == 0:
                doomed_run(call, path, threads)
            while not (ended := os.waitpid(child, os.WNOHANG)[0]):
                if (now := saved(path)) not in (None, before):
                    if b'"pieces":[],"paused":[]' not in now and rng.random() < 0.5:
                        break
                    before = now
                time.sleep(0.002)
            if ended:
                break
            time.sleep(rng.uniform(0, 0.01))
            os.kill(child, signal.SIGKILL)
            kills += os.waitpid(child, 0)[1] == signal.SIGKILL
            in_a_save += (path.parent / ".run.saving").exists()
        results.append(call(checkpoint=path))
        assert list(path.parent.iterdir()) == [path]
    return results


def test_a_count_survives_kills(tmp_path):
    assert set(survive_kills(tmp_path, lambda **run: queens.count(16, **run))) == {COUNTS[16]}


def test_annealing_survives_kills(tmp_path):
    def call(**run):
        return alphabet.anneal(WORDS, restarts=5, steps=60_000, **run)

    for result in survive_kills(tmp_path, call):
        assert result == call(rng=result.seed)


def test_a_proof_survives_kills(tmp_path):
    words = alphabet.Words(WORDS, letters="esaiorunltdmpgc")
    unbroken = alphabet.prove(words, all_orders=True)
    results = survive_kills(tmp_path, lambda **run: alphabet.prove(words, all_orders=True, **run))
    assert set(results) == {unbroken}
