"""Workers behind an executor. The job, which may hold a word list, travels once to each."""

import hashlib
import os
import pickle
import socket
import threading
import time
import uuid
import zlib
from concurrent.futures import Future
from typing import Any

import puzzlecore
from puzzlecore._run.cpus import usable_cpus
from puzzlecore._run.job import Job, Outcome, Turn
from puzzlecore._run.options import Options
from puzzlecore._run.workers import Reply, timed_work

JOBS_KEPT = 4  # In each worker process. An evicted job is only sent again.
RECOUNT_SECONDS = 2.0  # Between looks at the size of a cluster, which may grow and shrink.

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
                return Reply(Outcome(0, None), 0.0, f"{socket.gethostname()} {os.getpid()}")
            if len(_jobs) >= JOBS_KEPT:
                del _jobs[next(iter(_jobs))]
            _jobs[key] = pickle.loads(zlib.decompress(parcel))
        job = _jobs[key]
    return timed_work(job, *pickle.loads(order))


class PoolWorkers:
    """Any executor. A worker that lacks the job says so, and the next batch brings it."""

    turn_seconds = 4.0  # Long enough to hide a round trip.
    grace_seconds = 0.3  # The stop flag does not reach them.

    def __init__(self, job: Job, options: Options) -> None:
        assert options.executor is not None
        self._executor = options.executor
        self._wanted_slots = options.workers
        self._parcel = zlib.compress(pickle.dumps(job), level=1)
        self._key = hashlib.sha256(self._parcel).hexdigest()
        self._waiting: set[str] = set()
        self._deliveries: dict[Future[Reply], str] = {}

    def slots(self) -> int:
        # The standard pools tell their size in no public way.
        return self._wanted_slots or getattr(self._executor, "_max_workers", 0) or usable_cpus()

    def submit(self, units: range, turn: Turn) -> Future[Reply]:
        if not self._waiting:
            return self._submit(None, units, turn)
        future = self._submit(self._parcel, units, turn)
        self._deliveries[future] = self._waiting.pop()
        return future

    def _submit(self, parcel: Any, units: range, turn: Turn) -> Future[Reply]:
        # As bytes, since Dask looks inside containers. The tag keeps it from reusing a result.
        order, tag = pickle.dumps((units, turn)), uuid.uuid4().hex
        return self._executor.submit(
            work_remotely, puzzlecore.__version__, self._key, parcel, order, tag
        )

    def receive(self, future: Future[Reply]) -> tuple[Outcome, float]:
        self._deliveries.pop(future, None)
        try:
            reply = future.result()
        except (WorkerError, MemoryError):
            raise
        except Exception as error:
            cause = str(error).partition("\n")[0] or "its batch was cancelled"
            raise WorkerError(f"a worker failed: {type(error).__name__}: {cause}") from error
        if reply.lacking and reply.lacking not in self._deliveries.values():
            self._waiting.add(reply.lacking)
        return reply.outcome, reply.seconds

    def close(self) -> None:
        self._deliveries.clear()


class DaskWorkers(PoolWorkers):
    """Dask copies a task's result to each worker that needs it, and remakes it if all die."""

    def __init__(self, job: Job, options: Options) -> None:
        super().__init__(job, options)
        self._client = getattr(options.executor, "_client")  # noqa: B009
        self._shared_parcel = self._client.submit(bytes, self._parcel, pure=False)
        self._threads = 0
        self._next_count = 0.0

    def slots(self) -> int:
        if time.monotonic() >= self._next_count:
            if self._client.status != "running":
                raise WorkerError("the connection to the Dask scheduler was lost")
            self._threads = sum(self._client.nthreads().values())
            self._next_count = time.monotonic() + RECOUNT_SECONDS
        return self._wanted_slots or max(1, self._threads)

    def submit(self, units: range, turn: Turn) -> Future[Reply]:
        return self._submit(self._shared_parcel, units, turn)

    def close(self) -> None:
        self._shared_parcel.release()
