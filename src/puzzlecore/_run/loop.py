"""Run a job, from the caller's thread: open the checkpoint, start the dispatcher, and watch it."""

import math
import threading
import time
import warnings
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, TypeAlias

from puzzlecore._errors import CheckpointError, Interrupted
from puzzlecore._run.dispatch import Dispatcher
from puzzlecore._run.job import Job, RunState, Summary, SummingJob
from puzzlecore._run.ledger import Ledger
from puzzlecore._run.options import RunOptions, SetUp
from puzzlecore._run.parts import PartLayout
from puzzlecore._run.progress import Display, Pace, duration
from puzzlecore._run.signals import Deferral
from puzzlecore._run.workers import SameThread, Threads, Workers, no_thread, thread_count

if TYPE_CHECKING:
    from puzzlecore._run.checkpoint import Checkpoint

POLL_SECONDS = 0.1
REST_PER_SUMMARY = (
    20  # A summary holds the GIL, so the next waits this many times as long as it took.
)
STALL_SECONDS = 15.0  # A run has stalled when no batch has come back for this long,
STALL_BATCHES = 4  # nor for this many times the longest so far.
SLOW_STOP_SECONDS = 5.0

Report: TypeAlias = Callable[[int], object]  # It takes the number of finished units.


def run_in_batches(job: Job, options: RunOptions, set_up: SetUp | None) -> RunState:
    if options.executor is not None:
        from puzzlecore._run.remote import start_processes

        start_processes(options.executor)
    return _Supervisor(job, options).run(set_up)


def _workers_for(job: Job, options: RunOptions) -> Workers:
    if options.executor is None:
        threads = thread_count(job, options)
        # A save must not wait for a long unit, so a run that saves keeps the dispatcher free.
        alone = threads == 1 and options.checkpoint is None
        return SameThread(job) if alone else Threads(job, threads)
    from puzzlecore._run.remote import PoolWorkers, is_dask

    if not is_dask(options.executor):
        return PoolWorkers(job, options)
    from puzzlecore._run.cluster import DaskWorkers

    return DaskWorkers(job, options)


class _Supervisor:
    def __init__(self, job: Job, options: RunOptions) -> None:
        self._job = job
        self._options = options
        self._ledger = Ledger(job, PartLayout(options.shard, job.units))
        self._checkpoint: Checkpoint | None = None
        self._stop = bytearray(1)
        self._signals = Deferral(self._stop, saves=options.checkpoint is not None)
        self._origin = time.monotonic()
        limit = options.time_limit
        self._deadline = math.inf if limit is None else self._origin + limit
        self._summary = Summary()
        self._summarized = -1  # The ledger's changes by then.
        self._next_summary = self._next_report = 0.0
        self._told_trouble: str | None = None
        self._told_stall = 0.0

    def run(self, set_up: SetUp | None) -> RunState:
        try:
            with self._signals, ExitStack() as stack:
                self._resume(stack)
                if set_up and not self._ledger.complete:
                    with self._signals.lifted():
                        set_up()
                self._work(stack)
            self._signals.raise_if_any()
        except KeyboardInterrupt:
            pass  # Raised anew below, so that the traceback does not show two.
        else:
            return self._ended()
        self._warn_if_unsaved()
        saved = self._checkpoint is not None and self._checkpoint.trouble is None
        result = None if self._options.is_shard else self._job.result_so_far(self._state())
        raise Interrupted(saved, result)

    def _ended(self) -> RunState:
        trouble = self._checkpoint and self._checkpoint.trouble
        if trouble and self._options.is_shard:
            raise CheckpointError(trouble)  # The file is a shard's only result.
        self._warn_if_unsaved()
        if self._checkpoint and not trouble:
            return self._ledger.state(self._checkpoint.seconds)
        return self._state()

    def _state(self) -> RunState:
        return self._ledger.state(time.monotonic() - self._origin)

    def _resume(self, stack: ExitStack) -> None:
        if self._options.checkpoint is None:
            return
        from puzzlecore._run.checkpoint import Checkpoint

        checkpoint = Checkpoint(self._options.checkpoint, self._job, self._options.shard)
        self._ledger = stack.enter_context(checkpoint).resume()
        self._checkpoint = checkpoint
        self._origin -= checkpoint.seconds

    def _work(self, stack: ExitStack) -> None:
        report = self._reporter(stack)
        self._report(report)
        if self._ledger.complete:
            return
        workers = stack.enter_context(closing(_workers_for(self._job, self._options)))
        dispatcher = Dispatcher(
            self._ledger,
            workers,
            self._checkpoint,
            self._stop,
            self._origin,
            self._deadline,
        )
        if isinstance(workers, SameThread) and self._job.punctual:
            # Signals and reports wait only for a turn, so the caller's thread can do the work.
            dispatcher.run(lambda: self._report_if_due(report))
        else:
            self._watch(dispatcher, workers, report)
        self._signals.raise_if_any()  # First, since Ctrl-C may also have ended a pool's processes.
        if dispatcher.failure:
            raise dispatcher.failure
        self._next_summary = 0.0
        self._report(report)

    def _watch(self, dispatcher: Dispatcher, workers: Workers, report: Report) -> None:
        with _Background(dispatcher.run, self._stop) as thread:
            while not thread.ends_within(POLL_SECONDS):
                if time.monotonic() >= self._deadline:
                    self._stop[0] = 1  # The dispatcher may be busy with a long unit of its own.
                self._report(report)
                self._warn_if_unsaved()
                self._warn_if_stalled(dispatcher, workers)

    def _reporter(self, stack: ExitStack) -> Report:
        progress, ledger = self._options.progress, self._ledger
        if callable(progress):
            return lambda done: progress(done, ledger.size)
        if not progress:
            return lambda done: None
        limit = None if self._deadline == math.inf else self._deadline - time.monotonic()
        pace = Pace(ledger.done, ledger.size, limit, self._job.evenly_paced)
        # A sum has no best score to show, and adding up its parts for each redraw takes time.
        summary = Summary if isinstance(self._job, SummingJob) else self._fresh_summary
        return stack.enter_context(closing(Display(pace, summary))).update

    def _report(self, report: Report) -> None:
        on_best = self._options.on_best
        self._next_report = time.monotonic() + POLL_SECONDS
        with self._signals.lifted():
            report(self._ledger.done)
            if on_best and (best := self._fresh_summary()).order is not None:
                on_best(best.order, best.score)

    def _report_if_due(self, report: Report) -> None:
        if time.monotonic() >= self._next_report:
            self._report(report)

    def _fresh_summary(self) -> Summary:
        started = time.monotonic()
        if self._summarized != self._ledger.changes and started >= self._next_summary:
            self._summarized = self._ledger.changes
            self._summary = self._job.live_summary(self._state())
            self._next_summary = started + REST_PER_SUMMARY * (time.monotonic() - started)
        return self._summary

    def _warn_if_unsaved(self) -> None:
        trouble = self._checkpoint.trouble if self._checkpoint else None
        if trouble and trouble != self._told_trouble:
            warnings.warn(trouble, stacklevel=1)
        self._told_trouble = trouble

    def _warn_if_stalled(self, dispatcher: Dispatcher, workers: Workers) -> None:
        """Say so again each time that the wait has doubled."""
        now = time.monotonic()
        waited = now - dispatcher.last_return
        told = self._told_stall - dispatcher.last_return
        if waited > max(STALL_SECONDS, STALL_BATCHES * dispatcher.longest_batch, 2 * told):
            self._told_stall = now
            if holdup := workers.holdup():
                problem = f"nothing has finished for {duration(waited)}; waiting for {holdup}"
                warnings.warn(problem, stacklevel=1)


class _Background:
    """A thread that has always ended by the end of the `with`, so that it writes no later."""

    def __init__(self, target: Callable[[], None], stop: bytearray) -> None:
        self._target = target
        self._stop = stop
        self._ended = False
        # Unlike an Event or a join, a simple queue is sound after an exception in its wait.
        self._wake: SimpleQueue[None] = SimpleQueue()

    def __enter__(self) -> "_Background":
        try:
            threading.Thread(target=self._run, name="puzzlecore", daemon=True).start()
        except RuntimeError as error:
            raise no_thread(error) from None
        return self

    def _run(self) -> None:
        try:
            self._target()
        finally:
            self._ended = True
            self._wake.put(None)

    def ends_within(self, seconds: float) -> bool:
        if not self._ended:
            with suppress(Empty):
                self._wake.get(timeout=seconds)
        return self._ended

    def __exit__(self, *_: object) -> None:
        self._stop[0] = 1
        try:
            if not self.ends_within(SLOW_STOP_SECONDS):
                warnings.warn("still waiting for the workers to stop, or for a save", stacklevel=1)
        finally:
            while not self.ends_within(POLL_SECONDS):
                pass
