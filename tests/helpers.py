"""Known results, and ways to run the command line as a user does."""

import os
import random
import subprocess
import sys
import time
from pathlib import Path

from puzzlecore import queens

COMMAND = [sys.executable, "-m", "puzzlecore"]

# The puzzle's own list has no licence, so its tests run only where a copy lies beside the project.
PUZZLE_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

# A000170 and A002562 of the OEIS, from n = 0.
COUNTS = [1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184, 14772512]
COUNTS += [95815104, 666090624, 4968057848, 39029188884, 314666222712]
UNIQUE_COUNTS = [1, 1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233, 45752, 285053, 1846955]
UNIQUE_COUNTS += [11977939]


def cli(*arguments, stdin="", env=None, timeout=300):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, "PYTHONUTF8": "1", **(env or {})},
        timeout=timeout,
    )


def assert_refused(result, *causes):
    """One line on standard error that names each cause, nothing else, and exit status 2."""
    assert result.returncode == 2, result
    assert result.stdout == ""
    assert len(result.stderr.splitlines()) == 1, result.stderr
    for cause in causes:
        assert cause in result.stderr


def start(*arguments, command=COMMAND):
    return subprocess.Popen(
        [*command, *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    )


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)


def partly_solved(n, open_rows, seed):
    """Fixed queens from a real solution."""
    board = queens.solve(n, rng=seed)
    return [(row, board[row]) for row in random.Random(seed).sample(range(n), n - open_rows)]
