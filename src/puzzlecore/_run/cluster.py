"""Workers of a Dask cluster. Only spare threads ask the scheduler, since it may never answer."""

import threading
import time
import uuid
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future, InvalidStateError
from contextlib import contextmanager, suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

import puzzlecore
from puzzlecore._arguments import counted
from puzzlecore._run.job import Job
from puzzlecore._run.options import RunOptions
from puzzlecore._run.progress import duration
from puzzlecore._run.remote import PoolWorkers, WorkerError, explained
from puzzlecore._run.workers import Reply, UnitBatch

CONNECT_SECONDS = 5
CLOSE_SECONDS = 1
RECOUNT_SECONDS = 2.0  # Between looks at the size of a cluster, which may grow and shrink.
# An adaptive cluster asks for a thread for each 5 s of work that it sees, and a batch takes about
# 2 s. With this many for each thread, it doubles for as long as it may.
BATCHES_A_THREAD = 5
SHORTEST_TURN_SECONDS = 0.2
WORKERS_NAMED = 3
# A fetch that begins just as a worker dies is retried for Dask's connect timeout, 30 s by default.
RETRY_SECONDS = 40.0
MOST_DEATHS = 12  # Of workers that held one batch, in a row. Then it is taken to kill them.
TURN_SHRINKAGE = 4  # After a lost batch, so that the next ones fit in a worker's life.
TURN_GROWTH = 1.05  # After each batch that comes back.
SMALL_PARCEL_BYTES = (
    16_384  # Such a job goes with each batch, which then waits for no other worker.
)

# Workers are sent source text. A function would travel as bytecode, which suits only one version of
# Python, or by name, and a worker that cannot import a task's function never says so.
_EVALUATION = "exec(source, globals()) or answer"
_VERSION_SOURCE = """
try:
    from puzzlecore import __version__ as answer
except ImportError:
    answer = None
"""
_BATCH_SOURCE = """
try:
    from puzzlecore._run.remote import work_remotely
    answer = work_remotely(*arguments)
except ImportError as error:
    from distributed import get_worker
    raise ImportError(
        f"the Dask worker at {get_worker().address} has no puzzlecore that works ({error}); "
        "install the same version everywhere"
    ) from None
"""


@contextmanager
def connected(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise ImportError("Dask needs the extra 'dask': pip install '.[dask]'") from None

    class BriefClient(Client):  # type: ignore[misc]
        def __del__(self) -> None:
            """One that failed would close at exit, with a long wait and a traceback."""

    try:
        connect = partial(BriefClient, address, timeout=CONNECT_SECONDS, set_as_default=False)
        client = _within(3 * CONNECT_SECONDS, connect)
    except Exception as error:  # Each of Dask's protocols has errors of its own.
        secure = address.startswith(("tls://", "wss://"))
        hint = "; Dask takes certificates from its setting distributed.comm.tls" * secure
        cause = explained(error)
        raise WorkerError(f"cannot reach a Dask scheduler at {address}: {cause}{hint}") from None
    try:
        _check_versions(client)
        yield client.get_executor()
    finally:
        with suppress(Exception):
            _within(CLOSE_SECONDS, client.close)


def _within(seconds: float, call: Callable[[], Any]) -> Any:
    """Dask's own time limits miss a scheduler that takes a connection and then says nothing."""
    answers: SimpleQueue[tuple[Any, Exception | None]] = SimpleQueue()

    def attempt() -> None:
        try:
            answers.put((call(), None))
        except Exception as error:
            answers.put((None, error))

    threading.Thread(target=attempt, name="puzzlecore dask", daemon=True).start()
    try:
        result, error = answers.get(timeout=seconds)
    except Empty:
        raise TimeoutError(f"no answer in {duration(seconds)}") from None
    if error:
        raise error
    return result


def _check_versions(client: Any) -> None:
    """Refuse a wrong worker at once. One that is late or silent is found by its first batch."""
    try:
        ask = partial(client.run, eval, _EVALUATION, {"source": _VERSION_SOURCE})
        versions = _within(CONNECT_SECONDS, ask)
    except Exception:
        return
    if not versions:
        warnings.warn("the Dask scheduler has no workers yet; waiting for one", stacklevel=1)
    for worker, version in versions.items():
        if version != puzzlecore.__version__:
            raise WorkerError(
                f"the Dask worker at {worker} has "
                f"{f'puzzlecore {version}' if version else 'no puzzlecore'}, and this is "
                f"{puzzlecore.__version__}; install the same version everywhere"
            )


class DaskWorkers(PoolWorkers):
    """Dask copies a task's result to each worker that needs it, and remakes it if all die."""

    def __init__(self, job: Job, options: RunOptions) -> None:
        super().__init__(job, options)
        self._client = getattr(options.executor, "_client")  # noqa: B009
        self._placement = getattr(options.executor, "_kwargs")  # noqa: B009
        self._check_connection()
        self._shared_parcel: Any = None
        self._longest_turn = self.turn_seconds
        self._positions: dict[Future[Reply], int] = {}  # Of the batches in flight.
        self._deaths: dict[int, int] = {}  # Of workers, by the position of the batch they held.
        self._threads: dict[str, int] = {}
        self._paused: list[str] = []
        self._departures: dict[str, float] = {}
        self._answered = self._received = time.monotonic()
        self._closed = threading.Event()
        threading.Thread(target=self._watch, name="puzzlecore dask", daemon=True).start()

    def _watch(self) -> None:
        client = self._client
        while not self._closed.is_set():
            with suppress(Exception):  # It shows as a scheduler that does not answer.
                self._note_workers(client.nthreads())
                paused = []
                # The answer describes every worker, so ask only when batches are late.
                if time.monotonic() - self._received > self._longest_turn:
                    workers = client.sync(client.scheduler.identity)["workers"]
                    paused = [name for name in workers if workers[name]["status"] == "paused"]
                self._paused, self._answered = paused, time.monotonic()
            self._closed.wait(RECOUNT_SECONDS)

    def _note_workers(self, threads: dict[str, int]) -> None:
        now = time.monotonic()
        departures = self._departures | dict.fromkeys(self._threads.keys() - threads.keys(), now)
        self._departures = {name: at for name, at in departures.items() if now - at < RETRY_SECONDS}
        self._threads = threads

    def _check_connection(self) -> None:
        if self._client.status != "running":
            raise WorkerError("the connection to the Dask scheduler was lost")

    def _thread_count(self) -> int:
        return max(1, sum(self._threads.values()))

    def slots(self) -> int:
        self._check_connection()
        most = BATCHES_A_THREAD * self._thread_count()
        return min(most, self._wanted_slots or most)

    def next_turn(self, time_left: float) -> float:
        # A batch waits for those before it, and all must be back by the time limit.
        share = time_left / max(1, self.slots() / self._thread_count())
        return super().next_turn(min(time_left, max(share, SHORTEST_TURN_SECONDS)))

    def submit(self, batch: UnitBatch) -> Future[Reply]:
        future: Future[Reply] = Future()
        self._positions[future] = batch.position
        # Early units go first, so that one which has paused does not queue behind new ones.
        options = {**self._placement, "priority": -float(batch.position)}
        options["key"] = f"puzzlecore_batch-{uuid.uuid4().hex}"
        try:
            names = {"source": _BATCH_SOURCE, "arguments": self._arguments(self._job_copy(), batch)}
            task = self._client.submit(eval, _EVALUATION, names, **options)
            self._client.loop.add_callback(_relay, task, future)
        except CancelledError:  # The cluster is restarting.
            future.cancel()
        except Exception:
            self._check_connection()
            raise
        else:
            future.add_done_callback(lambda _: _release(task))
        return future

    def _job_copy(self) -> Any:
        """The job, or a task that holds it. A restart, or many deaths, end that task too."""
        if len(self._parcel) <= SMALL_PARCEL_BYTES:
            return self._parcel
        if self._shared_parcel is None or self._shared_parcel.status in ("error", "cancelled"):
            self._shared_parcel = self._client.submit(bytes, self._parcel, pure=False)
        return self._shared_parcel

    def receive(self, future: Future[Reply]) -> Reply:
        """A batch that is lost gives no outcome, and so is handed out again."""
        from distributed import KilledWorker

        self._check_connection()
        position = self._positions.pop(future)
        if future.cancelled():
            return Reply([])
        if isinstance(error := future.exception(), KilledWorker):
            self.turn_seconds = max(SHORTEST_TURN_SECONDS, self.turn_seconds / TURN_SHRINKAGE)
            self._count_deaths(position, error.allowed_failures + 1)
            return Reply([])
        # Dask blames each batch that a worker held, but later ones may only have been waiting.
        self._deaths = {at: deaths for at, deaths in self._deaths.items() if at < position}
        self._received = time.monotonic()
        self.turn_seconds = min(self._longest_turn, self.turn_seconds * TURN_GROWTH)
        return super().receive(future)

    def _count_deaths(self, position: int, deaths: int) -> None:
        self._deaths[position] = deaths = deaths + self._deaths.get(position, 0)
        if deaths >= MOST_DEATHS:
            raise WorkerError(
                f"{deaths} Dask workers in a row have died on the same batch; their logs tell why, "
                "such as too little memory, or a life too short for one unit"
            )

    def holdup(self) -> str:
        silence = time.monotonic() - self._answered
        if silence > 3 * RECOUNT_SECONDS:
            return f"the Dask scheduler, which has not answered for {duration(silence)}"
        if not self._threads:
            return "a Dask worker, since the scheduler has none"
        if self._paused:
            return f"{_named(self._paused)}, paused for lack of memory; raise --memory-limit"
        busy = f"{_named(list(self._threads))}, busy with other work or with a long unit"
        if departed := list(self._departures):
            return f"Dask to give up on {_named(departed)} that left, or for {busy}"
        return busy

    def close(self) -> None:
        self._closed.set()
        if self._shared_parcel is not None:
            _release(self._shared_parcel)


async def _relay(task: Any, future: Future[Reply]) -> None:
    """Dask's own executor does this, but fails if a worker dies before its result is fetched."""
    with suppress(InvalidStateError):  # We have cancelled it.
        try:
            reply = await task
        except CancelledError:
            future.cancel()
        except BaseException as error:
            future.set_exception(error)
        else:
            future.set_result(reply)


def _release(task: Any) -> None:
    """It cancels a task that has not run, and does not wait."""
    with suppress(RuntimeError):  # The client's loop is closed already.
        task.release()


def _named(workers: list[str]) -> str:
    rest = ", ..." * (len(workers) > WORKERS_NAMED)
    return f"{counted(len(workers), 'Dask worker')} ({', '.join(workers[:WORKERS_NAMED])}{rest})"
