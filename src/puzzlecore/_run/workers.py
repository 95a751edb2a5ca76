"""Where batches run: what the loop asks of workers, and the threads of this process."""

import math
import time
from abc import ABC, abstractmethod
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from puzzlecore._run.cpus import default_workers, usable_cpus
from puzzlecore._run.job import Job, Outcome, Turn
from puzzlecore._run.options import RunOptions


class Reply(NamedTuple):
    outcome: Outcome
    seconds: float
    lacking: str | None = None  # The name of a worker that did nothing, for want of the job.


class Workers(ABC):
    turn_seconds: float  # The most work that a crash loses, if units are shorter or can pause.
    grace_seconds: float  # How long a stopped run waits for the batches in flight.

    @abstractmethod
    def slots(self) -> int:
        """How many batches to keep in flight. Like `submit`, it must never wait."""

    @abstractmethod
    def submit(self, units: range, turn: Turn) -> Future[Reply]: ...

    @abstractmethod
    def receive(self, future: Future[Reply]) -> tuple[Outcome, float]: ...

    @abstractmethod
    def close(self) -> None: ...

    def next_turn(self, time_left: float) -> float:
        return min(self.turn_seconds, time_left)

    def holdup(self) -> str | None:
        """What the run waits for, when no batch has come back for long. None if all is well."""
        return None


def timed_work(job: Job, units: range, turn: Turn) -> Reply:
    started = time.perf_counter()
    outcome = job.work(units, turn)
    return Reply(outcome, time.perf_counter() - started)


class Threads(Workers):
    turn_seconds = 0.2
    grace_seconds = math.inf  # They see the stop flag.

    def __init__(self, job: Job, options: RunOptions) -> None:
        self._job = job
        # More threads than CPUs would do no more work, and would starve the one that stops them.
        self._slots = min(options.workers or default_workers(job.worker_bytes), usable_cpus())
        self._pool = ThreadPoolExecutor(self._slots, "puzzlecore")

    def slots(self) -> int:
        return self._slots

    def submit(self, units: range, turn: Turn) -> Future[Reply]:
        return self._pool.submit(timed_work, self._job, units, turn)

    def receive(self, future: Future[Reply]) -> tuple[Outcome, float]:
        return future.result()[:2]

    def close(self) -> None:
        self._pool.shutdown()
