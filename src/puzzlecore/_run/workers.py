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


class UnitBatch(NamedTuple):
    position: int  # Of its first unit.
    units: list[range]  # One range for each part that it touches.
    turn: Turn


class Reply(NamedTuple):
    outcomes: list[Outcome]  # For the first ranges of a batch. Only the last may be unfinished.
    seconds: float = 0.0
    machine: tuple[str, str] | None = None  # A remote worker's instruction set and CPU.
    lacking: str | None = None  # The name of a worker that did nothing, for want of the job.


class Workers(ABC):
    turn_seconds: float  # The most work that a crash loses, if units are shorter or can pause.
    grace_seconds: float  # How long a stopped run waits for the batches in flight.

    @abstractmethod
    def slots(self) -> int:
        """How many batches to keep in flight. Like `submit`, it must never wait."""

    @abstractmethod
    def submit(self, batch: UnitBatch) -> Future[Reply]: ...

    def receive(self, future: Future[Reply]) -> Reply:
        return future.result()

    def close(self) -> None:
        return

    def next_turn(self, time_left: float) -> float:
        return min(self.turn_seconds, time_left)

    def holdup(self) -> str | None:
        """What the run waits for, when no batch has come back for long. None if all is well."""
        return None


def timed_work(job: Job, batch: UnitBatch) -> Reply:
    started, turn, outcomes = time.perf_counter(), batch.turn, []
    for units in batch.units:
        outcomes.append(outcome := job.work(units, turn))
        left = batch.turn.seconds - (time.perf_counter() - started)
        if outcome.done < len(units) or left <= 0:
            break
        turn = Turn(turn.stop, left, turn.so_far)
    return Reply(outcomes, time.perf_counter() - started)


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

    def submit(self, batch: UnitBatch) -> Future[Reply]:
        try:
            return self._pool.submit(timed_work, self._job, batch)
        except RuntimeError as error:
            raise no_thread(error) from None

    def close(self) -> None:
        self._pool.shutdown()


class SameThread(Workers):
    """One worker: the dispatcher's own thread. A run that saves nothing needs no other."""

    turn_seconds = Threads.turn_seconds
    grace_seconds = math.inf

    def __init__(self, job: Job) -> None:
        self._job = job

    def slots(self) -> int:
        return 1

    def submit(self, batch: UnitBatch) -> Future[Reply]:
        future: Future[Reply] = Future()
        future.set_result(timed_work(self._job, batch))
        return future
