import json
import os
import signal
import sys

import pytest
from helpers import COUNTS, assert_refused, cli, start, wait_until

from puzzlecore._run import checkpoint

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and terminals")


@pytest.fixture
def words(tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("cab bad deaf face bead fade ace cafe decaf fed".replace(" ", "\n"))
    return path


def shards(folder, parts, *command):
    paths = [folder / f"{command[-1]}-{part}-of-{parts}" for part in range(parts)]
    for part, path in enumerate(paths):
        result = cli(*command, "--shard", f"{part}/{parts}", "--checkpoint", path)
        assert (result.returncode, result.stdout) == (0, ""), result.stderr
        assert "merge" in result.stderr
    return paths


def test_shards_of_a_count_merge_and_a_repeat_counts_once(tmp_path):
    paths = shards(tmp_path, 3, "queens", "count", 13, "--unique")
    assert cli("merge", *paths, paths[1]).stdout == "9233\n"
    assert json.loads(cli("merge", *paths, "--json").stdout).keys() >= {"n", "count", "seconds"}


@pytest.mark.parametrize("command", [["anneal", "--seed", 4], ["prove", "--all"]])
def test_shards_of_an_alphabet_job_merge_to_the_whole(tmp_path, words, command):
    command = ["alphabet", command[0], words, *command[1:]]
    merged = json.loads(cli("merge", *shards(tmp_path, 2, *command), "--json").stdout)
    assert merged.keys() >= {"order", "score", "orders"}
    assert merged.items() <= json.loads(cli(*command, "--json").stdout).items()


def test_merge_names_the_shard_that_is_missing_or_foreign(tmp_path):
    paths = shards(tmp_path, 2, "queens", "count", 9)
    (_, foreign) = shards(tmp_path, 2, "queens", "count", 10)
    assert_refused(cli("merge", paths[0], paths[0]), "missing shard 1/2")
    assert_refused(cli("merge", paths[0], foreign), "shard 1/2", "another job")
    assert_refused(cli("merge", tmp_path / "nothing"), "nothing")
    assert_refused(cli("queens", "count", 9, "--checkpoint", paths[0]), "shard 0/2")


def test_merge_refuses_an_endless_run_that_has_no_result_yet(tmp_path, words):
    cli("alphabet", "anneal", words, "--time-limit", 0, "--checkpoint", tmp_path / "run")
    assert_refused(cli("merge", tmp_path / "run"), "no restart has finished")


@posix_only
@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_and_says_how_to_go_on(tmp_path, sent):
    path = tmp_path / "run.ckpt"
    with start("queens", "count", 22, "--checkpoint", path) as process:
        wait_until(lambda: path.exists() and checkpoint.read(str(path)).pieces)
        process.send_signal(sent)
        output, notes = process.communicate(timeout=60)
    assert (process.returncode, output) == (130, "")
    assert "same command" in notes
    assert_refused(cli("merge", path), "shard 0/1", "unfinished")


@posix_only
@pytest.mark.parametrize("method", ["reinsert", "classic"])
def test_an_interrupted_annealer_prints_its_best_so_far(tmp_path, words, method):
    path = tmp_path / "run.ckpt"
    options = ["--method", method, "--steps", 10**15, "--checkpoint", path, "--json"]
    with start("alphabet", "anneal", words, *options) as process:
        wait_until(lambda: path.exists() and checkpoint.read(str(path)).paused)
        process.send_signal(signal.SIGINT)
        output, _ = process.communicate(timeout=60)
    assert process.returncode == 130
    assert (
        json.loads(output)["score"]
        == json.loads(cli("alphabet", "prove", words, "--json").stdout)["score"]
    )


@posix_only
def test_the_bar_goes_to_a_terminal_and_never_into_the_output():
    import pty
    import subprocess

    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "puzzlecore", "queens", "count", "22"]
    env = {**os.environ, "TERM": "xterm", "NO_COLOR": "1"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=theirs, env=env) as process:
        os.close(theirs)
        shown = b""
        while b" left" not in shown:
            shown += os.read(ours, 4096)
        process.terminate()
        assert process.stdout.read() == b""
    os.close(ours)
    assert b"[38;" not in shown


def test_a_file_gets_no_progress_text():
    result = cli("queens", "count", 17)
    assert (result.stdout, result.stderr) == (f"{COUNTS[17]}\n", "")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--shard", "2/2"], "I/K"),
        (["--shard", "one"], "I/K"),
        (["--shard", "0/2"], "--checkpoint"),
        (["--workers", "0"], "workers"),
        (["--checkpoint", "."], "folder"),
        (["--checkpoint", ""], "folder"),
    ],
)
def test_bad_run_options_are_refused(options, cause):
    assert_refused(cli("queens", "count", 8, *options), cause)
