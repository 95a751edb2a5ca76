import io
import re
import sys

import pytest
from toy_jobs import Naps

from puzzlecore._run import RunOptions, progress, run
from puzzlecore._run.job import Summary
from puzzlecore._run.progress import Display, Pace, duration, percent, units_done


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_durations_come_in_a_unit_that_suits_them():
    assert list(map(duration, [1e-6, 0.5, 90, 600, 5e5, 1e9])) == [
        *("0 s", "0.5 s", "90 s", "10 minutes", "5.8 days", "32 years")
    ]


def test_a_share_is_never_rounded_to_all_or_to_nothing():
    shares = [percent(done, 10**6) for done in (0, 3, 500_000, 999_999, 10**6)]
    assert shares == ["0%", "0.00030%", "50.0%", "99.9%", "100%"]
    assert (units_done(1, 1), units_done(1, None)) == ("1 of 1 unit (100%)", "1 unit")


@pytest.mark.parametrize("is_even", [True, False])
def test_a_log_gets_a_line_after_ten_seconds_and_then_each_minute(monkeypatch, capsys, is_even):
    now = 0
    monkeypatch.setattr(progress.time, "monotonic", lambda: now)
    display = Display(Pace(100, 1100, None, is_even), lambda: Summary(score=1234))
    for now in range(135):
        display.update(100 + now)
    lines = capsys.readouterr().err.splitlines()
    left = "16 minutes left, " * is_even
    assert lines[0] == f"after 10 s: 110 of 1,100 units (10.0%), {left}best score 1,234"
    assert [line.split(":")[0] for line in lines[1:]] == ["after 70 s", "after 2.2 minutes"]


def test_the_bar_shows_the_best_score_and_the_bound(monkeypatch):
    monkeypatch.setattr(progress, "BAR_DELAY_SECONDS", 0)
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    monkeypatch.setenv("TERM", "xterm")
    run(Naps(5), RunOptions(progress=True))
    assert re.search("left, best score 5, bound 1,000,000", terminal.getvalue())


@pytest.mark.parametrize("stream_type", [io.StringIO, Terminal, None])
def test_a_broken_standard_error_ends_no_job(monkeypatch, stream_type):
    def full(text):
        raise OSError(28, "No space left on device")

    stream = stream_type and stream_type()
    if stream:
        stream.write = full
    monkeypatch.setattr(progress, "BAR_DELAY_SECONDS", 0)
    monkeypatch.setattr(progress, "FIRST_LINE_SECONDS", 0)
    monkeypatch.setattr(sys, "stderr", stream)
    assert run(Naps(3), RunOptions(progress=True)).tally == 3


@pytest.mark.parametrize("place", ["notebook", "dumb terminal"])
def test_progress_shows_where_rich_would_draw_nothing(monkeypatch, place):
    monkeypatch.setattr(progress, "BAR_DELAY_SECONDS", 0)
    monkeypatch.setattr(progress, "REDRAW_SECONDS", 0)
    monkeypatch.setattr(
        sys, "stderr", shown := io.StringIO() if place == "notebook" else Terminal()
    )
    monkeypatch.setenv("TERM", "dumb")
    if place == "notebook":
        monkeypatch.setitem(sys.modules, "ipykernel", sys)
    run(Naps(5), RunOptions(progress=True))
    lines = shown.getvalue().split("\r")
    assert re.match(r"\[#{10}\] 100% after .* left, best score 5", lines[-3])
    assert all(line.isprintable() for line in lines)
    assert lines[-2].isspace()
