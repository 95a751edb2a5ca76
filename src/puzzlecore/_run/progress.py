"""Report progress to a callable, or as a bar on a terminal."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from puzzlecore._run.options import Progress

BAR_DELAY_SECONDS = 0.3  # A shorter job shows no bar, and does not wait for rich to load.


@contextmanager
def reporter(
    progress: Progress, total: int | None, time_limit: float | None
) -> Iterator[Callable[[int], object]]:
    """A function to call with the number of finished units."""
    if callable(progress):
        yield lambda done: progress(done, total)
    elif progress and (sys.stderr.isatty() or "ipykernel" in sys.modules):
        with ExitStack() as stack:
            yield _Bar(stack, total, time_limit).update
    else:
        yield lambda done: None


def duration(seconds: float) -> str:
    """A length of time in the unit that suits it."""
    units = {"years": 365.25 * 86400, "days": 86400, "hours": 3600, "minutes": 60}
    name, size = next(((n, size) for n, size in units.items() if seconds >= 2 * size), ("s", 1))
    amount = seconds / size
    return f"{amount:,.0f} {name}" if amount >= 10 else f"{amount:.2g} {name}"


class _Bar:
    def __init__(self, stack: ExitStack, total: int | None, time_limit: float | None) -> None:
        self._stack = stack
        self._total = total
        self._time_limit = time_limit
        self._started = self._last_rise = time.monotonic()
        self._first_done: int | None = None
        self._done = 0
        self._draw: Callable[[float | None, str], None] | None = None

    def update(self, done: int) -> None:
        now = time.monotonic()
        if self._first_done is None:
            self._first_done = self._done = done
        if done > self._done:
            self._done, self._last_rise = done, now
        if now - self._started < BAR_DELAY_SECONDS:
            return
        shares, times_left = [], []
        if self._total:
            shares.append(done / self._total)
            if done > self._first_done:
                # The mean over the whole run: units come shuffled, so it predicts the rest.
                unit_seconds = (self._last_rise - self._started) / (done - self._first_done)
                times_left.append((self._total - done) * unit_seconds)
        if self._time_limit:
            shares.append(min(1.0, (now - self._started) / self._time_limit))
            times_left.append(max(0.0, self._started + self._time_limit - now))
        self._draw = self._draw or self._open()
        self._draw(
            max(shares, default=None), f"{duration(min(times_left))} left" if times_left else ""
        )

    def _open(self) -> Callable[[float | None, str], None]:
        from rich import progress
        from rich.console import Console

        bar = progress.Progress(
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
            progress.TextColumn("{task.description}"),
            console=Console(stderr=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
        )
        task = bar.add_task("", total=None)
        self._stack.enter_context(bar)

        def draw(share: float | None, text: str) -> None:
            total = None if share is None else 1.0
            bar.update(task, total=total, completed=share, description=text, refresh=True)

        return draw
