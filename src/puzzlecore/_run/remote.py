"""Workers behind an executor. The job, which may hold a word list, travels once to each."""

import hashlib
import os
import pickle
import socket
import threading
import uuid
import zlib
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import Any

import puzzlecore
from puzzlecore._run.cpus import machine, usable_cpus
from puzzlecore._run.job import Job
from puzzlecore._run.options import RunOptions
from puzzlecore._run.workers import Reply, UnitBatch, Workers, timed_work

JOBS_KEPT = 4  # In each worker process. An evicted job is only sent again.
MOST_CAUSES = 5  # Of one error.

_jobs: dict[str, Job] = {}
_jobs_lock = threading.Lock()


class WorkerError(ConnectionError):
    """A worker or a scheduler cannot do its part."""


def work_remotely(version: str, key: str, parcel: bytes | None, order: bytes, _tag: str) -> Reply:
    """The worker's side. Other releases must reach the version check: keep name and arguments."""
    if version != puzzlecore.__version__:
        raise WorkerError(
            f"a worker on {socket.gethostname()} has puzzlecore {puzzlecore.__version__}, "
            f"and this is {version}; install the same version everywhere"
        )
    with _jobs_lock:
        if key not in _jobs:
            if parcel is None:
                return Reply([], lacking=f"{socket.gethostname()} {os.getpid()}")
            if len(_jobs) >= JOBS_KEPT:
                del _jobs[next(iter(_jobs))]
            _jobs[key] = pickle.loads(zlib.decompress(parcel))
        job = _jobs[key]
    try:
        return timed_work(job, pickle.loads(order))._replace(machine=machine())
    finally:
        # Nobody tells a worker that the job is over, and Dask pauses one that holds too much.
        job.release()


def is_dask(executor: Executor) -> bool:
    return type(executor).__module__.startswith("distributed.")


def start_processes(executor: Executor) -> None:
    """A process pool forks at its first task. Let that be before we hold a thread or a lock."""
    if not is_dask(executor) and not isinstance(executor, ThreadPoolExecutor):
        executor.submit(int)


def explained(error: BaseException | None) -> str:
    """An error and its causes, whole, on one line."""
    parts: list[str] = []
    # A process pool gives the worker's traceback as a cause.
    while error and len(parts) < MOST_CAUSES and "Traceback" not in type(error).__name__:
        parts.append(" ".join(f"{type(error).__name__}: {error}".split()).removesuffix(":"))
        error = error.__cause__
    return ", from ".join(parts)


class PoolWorkers(Workers):
    """Any executor. A worker that lacks the job says so, and the next batch brings it."""

    turn_seconds = 4.0  # Long enough to hide a round trip.
    grace_seconds = 0.3  # The stop flag does not reach them.

    def __init__(self, job: Job, options: RunOptions) -> None:
        assert options.executor is not None
        self._executor = options.executor
        self._wanted_slots = options.workers
        self._parcel = zlib.compress(pickle.dumps(job), level=1)
        self._key = hashlib.sha256(self._parcel).hexdigest()
        self._waiting: set[str] = set()
        self._deliveries: dict[Future[Reply], str] = {}

    def slots(self) -> int:
        # The standard pools tell their size in no public way.
        sizes = (self._wanted_slots, getattr(self._executor, "_max_workers", None))
        return min(filter(None, sizes), default=0) or usable_cpus()

    def submit(self, batch: UnitBatch) -> Future[Reply]:
        parcel = self._parcel if self._waiting else None
        future = self._executor.submit(work_remotely, *self._arguments(parcel, batch))
        if parcel:
            self._deliveries[future] = self._waiting.pop()
        return future

    def _arguments(self, parcel: Any, batch: UnitBatch) -> tuple[str, str, Any, bytes, str]:
        # As bytes, since Dask looks inside containers. The tag keeps it from reusing a result.
        order, tag = pickle.dumps(batch), uuid.uuid4().hex
        return puzzlecore.__version__, self._key, parcel, order, tag

    def receive(self, future: Future[Reply]) -> Reply:
        self._deliveries.pop(future, None)
        if future.cancelled():
            raise WorkerError("a batch was cancelled: its executor or scheduler has stopped")
        try:
            reply = future.result()
        except (WorkerError, MemoryError):
            raise
        except Exception as error:
            raise WorkerError(f"a worker failed: {explained(error)}") from error
        if reply.lacking and reply.lacking not in self._deliveries.values():
            self._waiting.add(reply.lacking)
        return reply

    def holdup(self) -> str:
        return "the executor, which is busy with other work or with a long unit"

    def close(self) -> None:
        self._deliveries.clear()
