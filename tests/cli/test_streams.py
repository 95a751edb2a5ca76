import errno
import io
import os
import shlex
import subprocess
import sys

import pytest
from helpers import COMMAND

from puzzlecore._cli import main, streams
from puzzlecore._cli.streams import wrapped

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
with_dev_full = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and a shell")

SHARD = "queens count 8 --shard 0/2 --checkpoint run --json"  # It has a result and a note.


def shell(command, folder, **redirected):
    env = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | redirected
    line = f"exec {shlex.join(COMMAND)} {command}"
    return subprocess.run(line, shell=True, cwd=folder, env=env, text=True, input="0 0", **pipes)


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@posix_only
@pytest.mark.parametrize(
    ("command", "status"),
    [("queens list 12", 0), ("queens trace 12", 0), ("queens count 8", 141), ("queens check", 141)],
)
def test_only_a_stream_succeeds_when_its_reader_has_gone(tmp_path, closed_pipe, command, status):
    result = shell(command, tmp_path, stdout=closed_pipe)
    assert result.returncode == status
    assert len(result.stderr.splitlines()) == bool(status)


@with_dev_full
@pytest.mark.parametrize(
    "command",
    [
        "queens count 8 >&-",
        "queens count 8 >/dev/full",
        "queens count 8 1</dev/null",
        "queens list 10 >/dev/full",
        "--help >/dev/full",
    ],
)
def test_a_broken_standard_output_is_one_line(tmp_path, command):
    result = shell(command, tmp_path)
    (line,) = result.stderr.splitlines()
    assert (result.returncode, "standard output" in line) == (2, True)


@with_dev_full
@pytest.mark.parametrize("redirection", ["2>&-", "2>/dev/full", ""])
def test_a_broken_standard_error_changes_nothing(tmp_path, closed_pipe, redirection):
    result = shell(f"{SHARD} {redirection}", tmp_path, stderr=closed_pipe)
    assert (result.returncode, len(result.stdout.splitlines())) == (0, 1)
    result = shell(f"queens count 99 {redirection}", tmp_path, stderr=closed_pipe)
    assert (result.returncode, result.stdout) == (2, "")


def test_notes_break_between_words_and_never_in_a_path():
    path = "my long-runs/of queens.ckpt"
    text = wrapped(f"it is saved to {path}; go on", 16, [f"--checkpoint={path}"])
    assert text.splitlines() == ["it is saved to", f"{path};", "go on"]
    assert wrapped("漢字漢字 漢字", 10, []).splitlines() == ["漢字漢字", "漢字"]


@pytest.mark.parametrize(("command", "status"), [("queens list 6", 0), ("queens count 6", 141)])
def test_on_windows_a_closed_pipe_is_an_invalid_argument(monkeypatch, command, status):
    class Closed(io.RawIOBase):
        def writable(self):
            return True

        def write(self, data):
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(streams, "_ON_WINDOWS", True)
    monkeypatch.setattr(streams, "discard", lambda stream: None)
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(Closed(), "ascii", write_through=True))
    assert main(command.split()) == status


def test_on_windows_redirected_text_is_utf8(monkeypatch, tmp_path):
    (words := tmp_path / "words.txt").write_text("да\nдом\n", "utf-8")
    monkeypatch.setattr(streams, "_ON_WINDOWS", True)
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    for name in ("stdout", "stderr"):
        monkeypatch.setattr(sys, name, io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert main(["alphabet", "score", "даом", str(words), "--kept"]) == 0
    assert main(["status", "нет"]) == 2
    assert "ДОМ" in sys.stdout.buffer.getvalue().decode().upper()
    assert "нет" in sys.stderr.buffer.getvalue().decode()
