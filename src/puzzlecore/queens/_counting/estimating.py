"""Estimate a count, and what it would cost, from a random sample of its pieces."""

import hashlib
import math
import threading
import time
from collections.abc import Iterator, Sequence
from fractions import Fraction

from puzzlecore._arguments import non_negative
from puzzlecore._run import RunOptions, run_to_result
from puzzlecore._run.cpus import default_workers, usable_cpus
from puzzlecore._run.job import Job, Json, Outcome, Turn
from puzzlecore._seeds import Rng, seed_of
from puzzlecore.queens._constraints import Squares
from puzzlecore.queens._counting.choice import plan_count
from puzzlecore.queens._counting.numbering import Units
from puzzlecore.queens._counting.question import Question
from puzzlecore.queens._estimate import Estimate

FEWEST_PIECES = 10  # With fewer that hold solutions, the standard error is itself a guess.
UNSEEN_PIECE = 1.5  # Times the largest seen. bench/test_estimates.py shows that it is enough.
GRACE_SECONDS = 1.0  # This, and half the time limit, is how long the last pieces may run on.


def estimate(
    n: int,
    *,
    fixed: Squares = (),
    blocked: Squares = (),
    method: str = "auto",
    time_limit: float = 5,
    workers: int | None = None,
    rng: Rng = None,
) -> Estimate:
    """Estimate what `count` would return, and its CPU time, by counting pieces drawn at random.

    Parameters
    ----------
    n, fixed, blocked, method
        As for `count`.
    time_limit : float
        Seconds to draw pieces for. Those that are under way then are finished, since they tend to
        be the large ones. From n = 28 on, a useful sample takes a minute.
    workers : int, optional
        Threads to use. By default, all there are.
    rng : int or numpy.random.Generator, optional
        Decides which pieces are drawn. How many depends on the machine.

    Examples
    --------
    >>> found = estimate(10)
    >>> found.count, found.count_error
    (724, 0.0)
    """
    seconds = non_negative("the time limit", time_limit)
    options = RunOptions.checked(workers=workers, time_limit=1.5 * seconds + GRACE_SECONDS)
    question = Question.checked(n, fixed, blocked)
    plan = plan_count(question, method)
    (units,) = plan.units()
    threads = min(options.workers or default_workers(units.worker_bytes), usable_cpus())
    sample = _Sampling(units, seed_of(rng), seconds, threads)
    run_to_result(sample, options._replace(workers=threads))

    counts, times = sample.counts, sample.cpu_seconds
    if len(counts) == units.pieces:
        return Estimate(plan.count_of(sum(counts)), 0.0, sum(times), len(counts), 0.0)
    if sample.cut_short or sum(map(bool, counts)) < FEWEST_PIECES:
        return Estimate(None, None, None, len(counts))
    divisor = plan.divisor()
    return Estimate(
        count=round(Fraction(sum(counts) * units.pieces, len(counts) * divisor)),
        count_error=error_of_total(counts, units.pieces) / divisor,
        cpu_seconds=sum(times) * units.pieces / len(times),
        units=len(counts),
        cpu_seconds_error=error_of_total(times, units.pieces),
    )


def error_of_total(sample: Sequence[float], population: int) -> float:
    """The standard error of the scaled-up sum, widened for skewed pieces. Some must be above 0.

    A sample that has missed the few large pieces is both too low and too even. So its variance
    gets one more piece, larger than any that it has, and a small sample gets a further margin.
    """
    size, largest = len(sample), max(sample)
    mean = sum(sample) / size
    variance = sum((value - mean) ** 2 for value in sample) / (size - 1)
    variance += (UNSEEN_PIECE * largest) ** 2 / size
    # The last term is for a sample that lacks only a few pieces, any of which may be large.
    of_total = variance * population * (population - size) / size + (largest / 2) ** 2
    return math.sqrt(of_total) * (1 + FEWEST_PIECES / max(1, sum(map(bool, sample))))


def _in_random_order(size: int, seed: int) -> Iterator[int]:
    """Fisher and Yates's shuffle, one step at a time."""
    moved: dict[int, int] = {}
    for at in range(size):
        digest = hashlib.blake2b(f"{seed:x} {at}".encode(), digest_size=16).digest()
        other = at + int.from_bytes(digest) % (size - at)
        yield moved.get(other, other)
        moved[other] = moved.pop(at, at)


class _Sampling(Job):
    """Each unit is a thread that draws pieces until time is up. It runs in this process alone."""

    kind = "estimate"

    def __init__(self, units: Units, seed: int, seconds: float, threads: int) -> None:
        self._whole, self.units = units, threads
        self._pieces = _in_random_order(units.pieces, seed)
        self._lock = threading.Lock()
        self._deadline = time.monotonic() + seconds
        self.counts: list[int] = []
        self.cpu_seconds: list[float] = []
        self.cut_short = False  # A sample without its slowest pieces would be too low.

    def parameters(self) -> dict[str, Json]:
        return {}

    def work(self, units: range, turn: Turn) -> Outcome:
        self._whole.prepare()  # It happens once, so its time must not be scaled up.
        while time.monotonic() < self._deadline and not turn.stop[0]:
            with self._lock:
                piece = next(self._pieces, None)
            if piece is None:
                break
            found, seconds = self._whole.sample(piece, turn.stop)
            if turn.stop[0]:
                self.cut_short = True
            else:
                self.cpu_seconds.append(seconds)
                self.counts.append(found)
        return Outcome(len(units), None)

    @staticmethod
    def empty() -> None:
        return None

    @staticmethod
    def combine(first: None, second: None) -> None:
        return None
