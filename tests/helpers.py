"""Run the command line as a user does."""

import os
import subprocess
import sys

COMMAND = [sys.executable, "-m", "puzzlecore"]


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
