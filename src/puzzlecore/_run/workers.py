"""Where batches run: what the loop asks of workers, and the threads of this process."""

import math
import time
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple, Protocol

from puzzlecore._run.cpus import usable_cpus
from puzzlecore._run.job import Job, Outcome, Turn
from puzzlecore._run.options import Options


class Reply(NamedTuple):
    outcome: Outcome
    seconds: float
    lacking: str | None = None  # The name of a worker that did nothing, for want of the job.


class Workers(Protocol):
    turn_seconds: float  # The most work that a crash loses, if units are shorter or can pause.
    grace_seconds: float  # How long a stopped run waits for the batches in flight.

    def slots(self) -> int: ...
    def submit(self, units: range, turn: Turn) -> Future[Reply]: ...
    def receive(self, future: Future[Reply]) -> tuple[Outcome, float]: ...
    def close(self) -> None: ...


def timed_work(job: Job, units: range, turn: Turn) -> Reply:
    started = time.perf_counter()
    outcome = job.work(units, turn)
    return Reply(outcome, time.perf_counter() - started)


class Threads:
    turn_seconds = 0.2
    grace_seconds = math.inf  # They see the stop flag.

    def __init__(self, job: Job, options: Options) -> None:
        self._job = job
        self._slots = options.workers or usable_cpus()
        self._pool = ThreadPoolExecutor(self._slots, "puzzlecore")

    def slots(self) -> int:
        return self._slots

    def submit(self, units: range, turn: Turn) -> Future[Reply]:
        return self._pool.submit(timed_work, self._job, units, turn)

    def receive(self, future: Future[Reply]) -> tuple[Outcome, float]:
        return future.result()[:2]

    def close(self) -> None:
        self._pool.shutdown()
