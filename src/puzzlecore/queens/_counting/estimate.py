"""Estimate a count, and what it would cost, from a random sample of its units."""

import math
import time

from puzzlecore._arguments import non_negative
from puzzlecore._run import Options, run
from puzzlecore._run.job import Job, Json, Outcome, Turn
from puzzlecore._seeds import Rng, seed_of
from puzzlecore.queens._counting.count import CountJob, plan_count
from puzzlecore.queens._estimate import Estimate

FEWEST_UNITS = 10  # With fewer that hold solutions, the standard error is itself a guess.


def estimate(
    n: int, *, time_limit: float = 5, workers: int | None = None, rng: Rng = None
) -> Estimate:
    """Estimate `count(n)` and its CPU time, by counting units drawn at random.

    Parameters
    ----------
    n : int
        From 0 to 32.
    time_limit : float
        Seconds to sample for. From n = 26 on, a useful sample takes minutes or more.
    workers : int, optional
        Threads to use. By default, all there are.
    rng : int or numpy.random.Generator, optional
        Decides which units are drawn. How many depends on the machine.

    Examples
    --------
    >>> found = estimate(10)
    >>> found.count, found.count_error
    (724, 0.0)
    """
    seconds = non_negative("the time limit", time_limit)
    options = Options.checked(workers=workers, time_limit=seconds)
    whole = plan_count(n, (), (), False, "auto", options)
    sample = _Sample(whole, seed_of(rng))
    size, with_solutions, total, squares = run(sample, options).tally
    if size == whole.units:
        return Estimate(total, 0.0, sum(sample.cpu_seconds), size)
    if with_solutions < FEWEST_UNITS:
        return Estimate(None, None, None, size)
    variance = (size * squares - total**2) / (size * (size - 1))
    return Estimate(
        count=total * whole.units // size,
        count_error=math.sqrt(variance * whole.units * (whole.units - size) / size),
        cpu_seconds=sum(sample.cpu_seconds) * whole.units / size,
        units=size,
    )


class _Sample(Job):
    """The count's shuffled units, from a random one on. It runs in this process alone."""

    kind = "estimate"

    def __init__(self, whole: CountJob, seed: int) -> None:
        import random

        self._whole = whole
        self._first = random.Random(seed).randrange(max(1, whole.units))
        self.units = whole.units
        # Time on a unit that is cut off counts too, or the long units would be under-represented.
        self.cpu_seconds: list[float] = []

    def parameters(self) -> dict[str, Json]:
        return self._whole.parameters()

    def work(self, units: range, turn: Turn) -> Outcome:
        self._whole.prepare()  # It happens once, so its time must not be scaled up.
        started, deadline = time.thread_time(), time.monotonic() + turn.seconds
        tally = self.empty()
        for unit in units:
            found = self._whole.count_units([self._first + unit], turn.stop)
            if turn.stop[0]:
                break
            tally = self.combine(tally, [1, found > 0, found, found**2])
            if time.monotonic() >= deadline:
                break
        self.cpu_seconds.append(time.thread_time() - started)
        return Outcome(tally[0], tally)

    @staticmethod
    def empty() -> list[int]:
        return [0, 0, 0, 0]

    @staticmethod
    def combine(first: list[int], second: list[int]) -> list[int]:
        return [a + b for a, b in zip(first, second, strict=True)]
