"""Run a job. A thread of its own hands out batches; the caller's only waits and shows progress.

Ctrl-C lands in the caller's thread, so it can never leave the ledger half updated.
"""

import math
import threading
import time
import warnings
from contextlib import ExitStack
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING

from puzzlecore._errors import CheckpointError
from puzzlecore._run.job import Interrupted, Job, Standing, Turn
from puzzlecore._run.ledger import Ledger
from puzzlecore._run.options import Options, SetUp
from puzzlecore._run.progress import reporter

if TYPE_CHECKING:
    from concurrent.futures import Future

    from puzzlecore._run.checkpoint import Checkpoint
    from puzzlecore._run.workers import Reply, Workers

POLL_SECONDS = 0.1
BATCH_GROWTH = 4  # A few quick units say little of the next ones, so batches grow by steps.


def run_job(job: Job, options: Options, set_up: SetUp | None) -> Standing:
    if job.quick and options._replace(workers=None) == Options():
        if set_up:
            set_up()
        return _run_here(job)
    with ExitStack() as stack:
        checkpoint = None
        ledger = Ledger(job, options.shard)
        if options.checkpoint is not None:
            from puzzlecore._run.checkpoint import Checkpoint

            checkpoint = stack.enter_context(Checkpoint(options.checkpoint, job, options.shard))
            ledger = checkpoint.resume()
        if set_up and not ledger.complete:
            started = time.monotonic()
            try:
                set_up()
            except KeyboardInterrupt:
                raise Interrupted(ledger.standing(0.0), checkpoint is not None) from None
            if options.time_limit is not None:
                left = max(0.0, options.time_limit - (time.monotonic() - started))
                options = options._replace(time_limit=left)
        workers = _workers_for(job, options)
        stack.callback(workers.close)
        standing = _Run(ledger, workers, checkpoint, options).watch()
    if options.on_best and (best := job.live_summary(standing)).order is not None:
        options.on_best(best.order, best.score)
    return standing


def _run_here(job: Job) -> Standing:
    assert job.units is not None
    started = time.monotonic()
    outcome = job.work(range(job.units), Turn(bytearray(1), math.inf, job.empty()))
    return Standing(outcome.tally, True, outcome.done, {}, time.monotonic() - started)


def _workers_for(job: Job, options: Options) -> "Workers":
    if options.executor is None:
        from puzzlecore._run.workers import Threads

        return Threads(job, options)
    from puzzlecore._run.remote import DaskWorkers, PoolWorkers

    is_dask = type(options.executor).__module__.startswith("distributed.")
    return DaskWorkers(job, options) if is_dask else PoolWorkers(job, options)


class _Run:
    def __init__(
        self, ledger: Ledger, workers: "Workers", checkpoint: "Checkpoint | None", options: Options
    ) -> None:
        self._ledger = ledger
        self._workers = workers
        self._checkpoint = checkpoint
        self._options = options
        self._started = time.monotonic()
        limit = options.time_limit
        self._deadline = math.inf if limit is None else self._started + limit
        self._stop = bytearray(1)
        self._ended = threading.Event()
        self._failure: BaseException | None = None
        self._batch_size = 1
        self._in_flight: dict[Future[Reply], range] = {}
        self._returned: SimpleQueue[Future[Reply]] = SimpleQueue()
        self._warned = False

    def _seconds(self) -> float:
        earlier = self._checkpoint.earlier_seconds if self._checkpoint else 0
        return earlier + time.monotonic() - self._started

    # In the caller's thread

    def watch(self) -> Standing:
        ledger, checkpoint, options = self._ledger, self._checkpoint, self._options
        thread = threading.Thread(target=self._coordinate, name="puzzlecore", daemon=True)
        try:
            with reporter(options.progress, ledger.size, options.time_limit) as report:
                try:
                    report(ledger.done)
                    thread.start()
                    while not self._ended.wait(POLL_SECONDS):
                        report(ledger.done)
                        self._warn_if_unsaved()
                finally:
                    self._stop[0] = 1
                    if thread.ident is not None:
                        self._ended.wait()
                if self._failure:
                    raise self._failure
                report(ledger.done)
        except KeyboardInterrupt:
            self._warn_if_unsaved()
            saved = checkpoint is not None and checkpoint.trouble is None
            raise Interrupted(ledger.standing(self._seconds()), saved) from None
        if checkpoint and checkpoint.trouble and options.shard.parts > 1:
            raise CheckpointError(checkpoint.trouble)  # The file is a shard's only result.
        self._warn_if_unsaved()
        return ledger.standing(self._seconds())

    def _warn_if_unsaved(self) -> None:
        trouble = self._checkpoint and self._checkpoint.trouble
        if trouble and not self._warned:
            warnings.warn(trouble, stacklevel=1)
        self._warned = bool(trouble)

    # In the coordinating thread

    def _coordinate(self) -> None:
        try:
            try:
                self._keep_workers_busy()
            finally:
                self._wind_down()
        except BaseException as error:
            self._failure = error
        finally:
            self._ended.set()

    def _keep_workers_busy(self) -> None:
        while not self._stop[0] and not self._ledger.complete:
            time_left = self._deadline - time.monotonic()
            if time_left <= 0:
                return
            self._hand_out(time_left)
            if self._checkpoint and self._checkpoint.due():
                self._checkpoint.save(self._ledger, self._seconds())
            self._collect(min(POLL_SECONDS, time_left))

    def _hand_out(self, time_left: float) -> None:
        ledger, shard, slots = self._ledger, self._options.shard, self._workers.slots()
        size = self._batch_size
        if ledger.size is not None:
            # Batches shrink toward the end, so that all workers finish together.
            size = max(1, min(size, (ledger.size - ledger.done) // (2 * slots)))
        seconds = min(self._workers.turn_seconds, time_left)
        while len(self._in_flight) < slots and (batch := ledger.hand_out(size)):
            units = range(shard.unit(batch.start), shard.unit(batch.stop), shard.parts)
            turn = Turn(self._stop, seconds, ledger.so_far, ledger.paused.get(batch.start))
            future = self._workers.submit(units, turn)
            self._in_flight[future] = batch
            future.add_done_callback(self._returned.put)

    def _collect(self, timeout: float) -> None:
        try:
            future = self._returned.get(timeout=timeout)
        except Empty:
            return
        batch = self._in_flight.pop(future)
        outcome, seconds = self._workers.receive(future)
        self._ledger.record(batch, outcome)
        if outcome.done:
            # Aim at half a turn, so that few batches run out of time.
            fitting = outcome.done * self._workers.turn_seconds / 2 / max(seconds, 1e-9)
            self._batch_size = max(1, int(min(fitting, BATCH_GROWTH * outcome.done)))

    def _wind_down(self) -> None:
        self._stop[0] = 1
        give_up = time.monotonic() + self._workers.grace_seconds
        try:
            while self._in_flight and time.monotonic() < give_up:
                self._collect(POLL_SECONDS)
        finally:
            if self._checkpoint:
                self._checkpoint.save(self._ledger, self._seconds())
            for future in self._in_flight:
                future.cancel()
