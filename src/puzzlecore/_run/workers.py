"""Where batches run: what the loop asks of workers, and the threads of this process."""

import errno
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


def thread_count(job: Job, options: RunOptions) -> int:
    if options.workers == 1:
        return 1  # Spares a short run the reading of the system's limits.
    if options.workers is None:
        return default_workers(job.worker_bytes)
    # More threads than CPUs would do no more work, and would starve the one that stops them.
    return min(options.workers, usable_cpus())


def no_thread(error: RuntimeError) -> OSError:
    """Python's error for a thread that cannot start, as one that says what to do."""
    return OSError(errno.EAGAIN, f"{error}: raise ulimit -v or -u, or use fewer workers")


class Threads(Workers):
    turn_seconds = 0.2
    grace_seconds = math.inf  # They see the stop flag.

    def __init__(self, job: Job, slots: int) -> None:
        self._job = job
        self._slots = slots
        self._pool = ThreadPoolExecutor(slots, "puzzlecore")

    def slots(self) -> int:
        return self._slots

    def submit(self, units: range, turn: Turn) -> Future[Reply]:
        try:
            return self._pool.submit(timed_work, self._job, units, turn)
        except RuntimeError as error:
            raise no_thread(error) from None

    def receive(self, future: Future[Reply]) -> tuple[Outcome, float]:
        return future.result()[:2]

    def close(self) -> None:
        self._pool.shutdown()


class SameThread(Threads):
    """One worker: the dispatcher's own thread. A run that saves nothing needs no other."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._slots = 1

    def submit(self, units: range, turn: Turn) -> Future[Reply]:
        future: Future[Reply] = Future()
        future.set_result(timed_work(self._job, units, turn))
        return future

    def close(self) -> None:
        pass
