import json
import os
import signal
import sys
import time

import pytest
from helpers import COMMAND, COUNTS, assert_refused, start, wait_until

from puzzlecore import runs
from puzzlecore._run import checkpoint, progress

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and terminals")


@pytest.fixture
def words(tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("cab bad deaf face bead fade ace cafe decaf fed".replace(" ", "\n"))
    return path


def shards(call, folder, parts, *command):
    paths = [folder / f"{command[-1]}-{part}-of-{parts}" for part in range(parts)]
    for part, path in enumerate(paths):
        result = call(*command, "--shard", f"{part}/{parts}", "--checkpoint", path)
        assert (result.returncode, result.stdout) == (0, ""), result.stderr
        assert "merge" in result.stderr
    return paths


def test_shards_of_a_count_merge_and_a_repeat_counts_once(call, tmp_path):
    paths = shards(call, tmp_path, 3, "queens", "count", 13, "--unique")
    assert call("merge", *paths, paths[1]).stdout == "9233\n"
    assert json.loads(call("merge", *paths, "--json").stdout).keys() >= {"n", "count", "seconds"}


@pytest.mark.parametrize("command", [["anneal", "--steps", 99, "--seed", 4], ["prove", "--all"]])
def test_shards_of_an_alphabet_job_merge_to_the_whole(call, tmp_path, words, command):
    command = ["alphabet", command[0], words, *command[1:]]
    merged = json.loads(call("merge", *shards(call, tmp_path, 2, *command), "--json").stdout)
    assert merged.keys() >= {"order", "score", "orders"}
    assert merged.pop("audited") == 0
    assert merged.items() <= json.loads(call(*command, "--json").stdout).items()


def test_merge_names_the_shard_that_is_missing_or_foreign(call, tmp_path):
    paths = shards(call, tmp_path, 2, "queens", "count", 9)
    (_, foreign) = shards(call, tmp_path, 2, "queens", "count", 10)
    assert_refused(call("merge", paths[0], paths[0]), "missing shard 1/2")
    assert_refused(call("merge", paths[0], foreign), "shard 1/2", "another job")
    assert_refused(call("merge", tmp_path / "nothing"), "nothing")
    assert_refused(call("queens", "count", 9, "--checkpoint", paths[0]), "shard 0/2")


def test_merge_refuses_an_endless_run_that_has_no_result_yet(call, tmp_path, words):
    call("alphabet", "anneal", words, "--time-limit", 0, "--checkpoint", tmp_path / "run")
    assert_refused(call("merge", tmp_path / "run"), "no restart has finished")


@posix_only
@pytest.mark.parametrize("sent", ["SIGINT", "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2", "SIGXCPU"])
def test_a_burst_of_signals_saves_and_says_how_to_go_on(call, tmp_path, sent):
    path, sent = tmp_path / "run.ckpt", getattr(signal, sent)
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # The tests may run under nohup.
    with start("queens", "count", 22, "--workers", 65536, "--checkpoint", path) as process:
        signal.signal(signal.SIGHUP, before)
        wait_until(path.exists)
        while process.poll() is None:
            process.send_signal(sent)
            time.sleep(0.001)
        output, notes = process.communicate(timeout=60)
    assert (process.returncode, output) == (130, "")
    assert notes == f"interrupted; saved to {path}; the same command goes on\n"
    assert list(tmp_path.iterdir()) == [path]
    assert_refused(call("merge", path), "shard 0/1", "unfinished")


@posix_only
def test_under_nohup_a_hangup_ends_no_run(tmp_path):
    path, command = tmp_path / "run.ckpt", ["sh", "-c", 'trap "" HUP; exec "$@"', "sh", *COMMAND]
    with start("queens", "count", 17, "--checkpoint", path, command=command) as process:
        wait_until(path.exists)
        while process.poll() is None:
            process.send_signal(signal.SIGHUP)
            time.sleep(0.01)
        assert (process.returncode, process.stdout.read()) == (0, f"{COUNTS[17]}\n")


@posix_only
def test_an_interrupted_annealer_prints_its_best_so_far(call, tmp_path, words):
    path = tmp_path / "run.ckpt"
    options = ["--steps", 10**15, "--checkpoint", path, "--json"]
    script = (
        "from puzzlecore._cli import main; from puzzlecore._run import checkpoint as c;"
        "c.SAVE_SECONDS = c.WORK_PER_SAVE = 0; exit(main())"
    )
    command = [sys.executable, "-c", script]
    with start("alphabet", "anneal", words, *options, command=command) as process:
        wait_until(lambda: path.exists() and checkpoint.read(str(path)).paused)
        process.send_signal(signal.SIGINT)
        output, _ = process.communicate(timeout=60)
    assert process.returncode == 130
    assert (
        json.loads(output)["score"]
        == json.loads(call("alphabet", "prove", words, "--json").stdout)["score"]
    )


@posix_only
def test_the_bar_goes_to_a_terminal_and_never_into_the_output():
    import pty
    import subprocess

    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "puzzlecore", "queens", "count", "19", "--workers", "1"]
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


def test_a_log_gets_plain_lines_unless_the_job_is_short_or_quiet(call, monkeypatch):
    result = call("queens", "count", 14)
    assert (result.stdout, result.stderr) == (f"{COUNTS[14]}\n", "")
    monkeypatch.setattr(progress, "FIRST_LINE_SECONDS", 0)
    (line,) = call("queens", "count", 15).stderr.splitlines()
    assert line.startswith("after ")
    assert line.isprintable()
    assert call("queens", "count", 15, "--quiet").stderr == ""


def test_a_finished_shard_tells_its_sum(call, tmp_path):
    command = ["queens", "count", 12, "--shard", "1/2", "--checkpoint", tmp_path / "a"]
    result = call(*command, "--json")
    tally = runs.status(tmp_path / "a").tally
    assert json.loads(result.stdout)["tally"] == tally
    assert f"finished with the sum {tally}," in result.stderr


def test_shards_may_be_as_many_as_the_units(call, tmp_path):
    options = ["--shard", "7/2000000", "--checkpoint", tmp_path / "a"]
    assert call("queens", "count", 12, *options).returncode == 0
    assert runs.status(tmp_path / "a").shard == (7, 2_000_000)


def test_merge_tells_how_much_two_runs_agree_on(call, tmp_path):
    (tmp_path / "again").mkdir()
    first, again = (
        shards(call, folder, 2, "queens", "count", 12) for folder in (tmp_path, tmp_path / "again")
    )
    assert call("merge", *first, first[0]).stderr == ""
    result = call("merge", *first, *again)
    assert result.stdout == f"{COUNTS[12]}\n"
    assert result.stderr.startswith("counted twice, and the runs agree")
    assert result.stderr.endswith("(100%)\n")
    again[0].write_bytes(first[0].read_bytes())
    assert "is a copy of" in call("merge", *first, again[0]).stderr


def test_merge_draws_the_history_of_annealing(call, tmp_path, words):
    pytest.importorskip("matplotlib")
    figure = tmp_path / "history.svg"
    counts = shards(call, tmp_path, 2, "queens", "count", 8)
    assert_refused(call("merge", *counts, "--plot", figure), "--plot", "count")
    paths = shards(call, tmp_path, 2, "alphabet", "anneal", words, "--steps", 50, "--seed", 1)
    assert call("merge", *paths, "--plot", figure).returncode == 0
    assert "<svg" in figure.read_text()


@posix_only
def test_a_checkpoints_name_stays_text(call, tmp_path):
    path = tmp_path / "a\x1b[2J\nb"
    for command in (["queens", "count", 8, "--shard", "0/2", "--checkpoint"], ["status"]):
        result = call(*command, path)
        assert "a\\x1b[2J\\nb" in result.stdout + result.stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--shard", "2/2"], "I/K"),
        (["--shard", "one"], "I/K"),
        (["--shard", "0/2"], "--checkpoint"),
        (["--workers", "0"], "workers"),
        (["--checkpoint", "."], "folder"),
        (["--checkpoint", ""], "folder"),
        (["--checkpoint", "new/"], "folder"),
        (["--shard", f"0/{10**30}"], "more shards"),
    ],
)
def test_bad_run_options_are_refused(call, options, cause):
    assert_refused(call("queens", "count", 8, *options), cause)


@pytest.mark.parametrize("name", [name for name in ("SIGINT", "SIGBREAK") if hasattr(signal, name)])
def test_the_consoles_keys_save_a_count_on_every_system(name, tmp_path):
    """The command raises the signal itself, since Windows sends it to a whole console."""
    path = tmp_path / "q26.ckpt"
    script = f"""
import os, signal, sys, threading, time
from puzzlecore._cli import main

def press():
    while not os.path.exists(sys.argv[-1]):
        time.sleep(0.01)
    while True:
        time.sleep(0.3)
        signal.raise_signal(signal.{name})

threading.Thread(target=press, daemon=True).start()
sys.exit(main())
"""
    arguments = "queens", "count", 26, "--checkpoint", path
    with start(*arguments, command=[sys.executable, "-c", script]) as process:
        output, notes = process.communicate(timeout=120)
    assert (process.returncode, output) == (130, "")
    assert "interrupted; saved to" in notes
    assert not runs.status(path).complete
