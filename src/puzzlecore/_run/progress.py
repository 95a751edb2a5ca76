"""Show progress on standard error: a bar on a terminal, and a line now and then in a log."""

import math
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TextIO

from puzzlecore._arguments import counted
from puzzlecore._run.job import Summary

BAR_DELAY_SECONDS = 0.3  # A shorter job shows no bar, and does not wait for rich to load.
FIRST_LINE_SECONDS = 10.0
LINE_SECONDS = 60.0
REDRAW_SECONDS = 0.5  # Of a plain bar. In a notebook, each redraw is a message to the browser.
PLAIN_BAR_CELLS = 10
PLAIN_LINE_CELLS = 79  # A line that wraps cannot be redrawn.

_BROKEN_STREAM = (OSError, ValueError, AttributeError)  # Full, closed, or None. It ends no job.


def duration(seconds: float) -> str:
    """A length of time in the unit that suits it."""
    units = {"years": 365.25 * 86400, "days": 86400, "hours": 3600, "minutes": 60}
    name, size = next(((n, size) for n, size in units.items() if seconds >= 2 * size), ("s", 1))
    amount = seconds / size
    return f"{amount:,.0f} {name}" if amount >= 10 else f"{round(amount, 3):.2g} {name}"


def percent(done: int, total: int) -> str:
    """Rounded down, so that 100% means all, and to as many places as show that it is not none."""
    if done in (0, total):
        return "100%" if done == total else "0%"
    places = max(1, len(str(total // done)) - 1)
    return f"{done * 10 ** (places + 2) // total / 10**places:.{places}f}%"


def units_done(done: int, total: int | None) -> str:
    if total is None:
        return counted(done, "unit")
    return f"{done:,} of {counted(total, 'unit')} ({percent(done, total)})"


class Pace:
    """How far a run has come, and how long it has to go."""

    def __init__(
        self, done: int, total: int | None, time_limit: float | None, is_even: bool
    ) -> None:
        self.done = self._first_done = done
        self.total = total
        self._time_limit = time_limit
        self._is_even = is_even
        self._started = time.monotonic()
        self.seconds = self._last_rise = 0.0

    def update(self, done: int) -> None:
        self.seconds = time.monotonic() - self._started
        if done > self.done:
            self.done, self._last_rise = done, self.seconds

    def share(self) -> float | None:
        shares = [self.done / self.total] if self.total else []
        if self._time_limit:
            shares.append(min(1.0, self.seconds / self._time_limit))
        return max(shares, default=None)

    def seconds_left(self) -> float:
        left = math.inf if self._time_limit is None else max(0.0, self._time_limit - self.seconds)
        if self._is_even and self.total and self.done > self._first_done:
            unit_seconds = self._last_rise / (self.done - self._first_done)
            left = min(left, (self.total - self.done) * unit_seconds)
        return left


class Display:
    def __init__(self, pace: Pace, summary: Callable[[], Summary]) -> None:
        self._pace = pace
        self._summary = summary
        self._bar: _RichBar | _PlainBar | None = None
        with suppress(*_BROKEN_STREAM):
            self._bar = _bar_for(sys.stderr)
        self._due = BAR_DELAY_SECONDS if self._bar else FIRST_LINE_SECONDS

    def update(self, done: int) -> None:
        pace = self._pace
        pace.update(done)
        if pace.seconds < self._due:
            return
        outlook = self._outlook()
        with suppress(*_BROKEN_STREAM):
            if self._bar:
                self._bar.draw(pace, outlook)
            else:
                self._due = pace.seconds + LINE_SECONDS
                so_far = f"after {duration(pace.seconds)}: {units_done(done, pace.total)}"
                _write(", ".join([so_far, *outlook]) + "\n")

    def _outlook(self) -> list[str]:
        left, summary = self._pace.seconds_left(), self._summary()
        figures = {"best score": summary.score, "bound": summary.bound}
        known = [f"{name} {value:,}" for name, value in figures.items() if value is not None]
        return known if left == math.inf else [f"{duration(left)} left", *known]

    def close(self) -> None:
        if self._bar:
            with suppress(*_BROKEN_STREAM):
                self._bar.close()


def _bar_for(stream: TextIO) -> "_RichBar | _PlainBar | None":
    """rich draws nothing on a dumb terminal, nor in a notebook that lacks ipywidgets."""
    if "ipykernel" in sys.modules:
        return _PlainBar()
    if not stream.isatty():
        return None
    return _PlainBar() if os.environ.get("TERM", "").lower() in ("dumb", "unknown") else _RichBar()


def _write(text: str) -> None:
    sys.stderr.write(text)
    sys.stderr.flush()


class _PlainBar:
    """One line of ASCII, redrawn with no control code but a carriage return."""

    def __init__(self) -> None:
        self._width = 0
        self._due = 0.0

    def draw(self, pace: Pace, outlook: list[str]) -> None:
        if pace.seconds < self._due:
            return
        self._due = pace.seconds + REDRAW_SECONDS
        line = ", ".join([f"after {duration(pace.seconds)}", *outlook])
        if (share := pace.share()) is not None:
            filled = "#" * int(share * PLAIN_BAR_CELLS)
            line = f"[{filled:{PLAIN_BAR_CELLS}}] {int(100 * share):3}% {line}"
        line = line[:PLAIN_LINE_CELLS]
        self._width = max(self._width, len(line))
        _write(f"\r{line:{self._width}}")

    def close(self) -> None:
        if self._width:
            _write(f"\r{'':{self._width}}\r")


class _RichBar:
    def __init__(self) -> None:
        self._live: Any = None

    def draw(self, pace: Pace, outlook: list[str]) -> None:
        if self._live is None:
            self._open()
        share, text = pace.share(), ", ".join(outlook)
        total = None if share is None else 1.0
        (task,) = self._live.task_ids
        self._live.update(task, total=total, completed=share, description=text, refresh=True)

    def _open(self) -> None:
        from rich import progress
        from rich.console import Console
        from rich.table import Column

        self._live = progress.Progress(
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
            progress.TextColumn("{task.description}", table_column=Column(no_wrap=True)),
            # Notes pass through the console, which would otherwise break a long path.
            console=Console(stderr=True, soft_wrap=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
        )
        self._live.add_task("", total=None)
        self._live.start()

    def close(self) -> None:
        if self._live is not None:
            self._live.stop()
