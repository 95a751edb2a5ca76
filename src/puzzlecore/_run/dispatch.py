"""Hand out batches, record what comes back, and save."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING

from puzzlecore._run.job import Turn
from puzzlecore._run.ledger import Ledger
from puzzlecore._run.workers import Reply, UnitBatch, Workers

if TYPE_CHECKING:
    from puzzlecore._run.checkpoint import Checkpoint

WAIT_SECONDS = 0.05  # For a batch, between looks at the stop flag.
BATCH_GROWTH = 4  # A few quick units say little of the next ones, so batches grow by steps.


class Dispatcher:
    def __init__(
        self,
        ledger: Ledger,
        workers: Workers,
        checkpoint: "Checkpoint | None",
        stop: bytearray,
        origin: float,
        deadline: float,
    ) -> None:
        """`origin` is when the job would have begun, had it run without a break."""
        self._ledger = ledger
        self._workers = workers
        self._checkpoint = checkpoint
        self._stop = stop
        self._origin = origin
        self._deadline = deadline
        self._batch_size = 1
        self._in_flight: dict[Future[Reply], range] = {}
        self._returned: SimpleQueue[Future[Reply]] = SimpleQueue()
        self._remote: set[tuple[str, str]] = set()  # The kinds of machine that have replied.
        self.failure: BaseException | None = None  # The first.
        self.last_return = time.monotonic()
        self.longest_batch = 0.0

    def run(self, between_batches: Callable[[], object] = lambda: None) -> None:
        """It raises nothing, and saves whatever goes wrong. See `failure`."""
        work = partial(self._keep_workers_busy, between_batches)
        for step in (work, self._wind_down, self._save, self._cancel):
            try:
                step()
            except BaseException as error:
                self.failure = self.failure or error

    def _time_left(self) -> float:
        return 0.0 if self._stop[0] else self._deadline - time.monotonic()

    def _keep_workers_busy(self, between_batches: Callable[[], object]) -> None:
        while not self._ledger.complete and self._time_left() > 0:
            self._hand_out()
            if self._checkpoint and self._checkpoint.due():
                self._save()
            self._collect(max(0.0, min(WAIT_SECONDS, self._time_left())))
            between_batches()

    def _hand_out(self) -> None:
        ledger, layout, slots = self._ledger, self._ledger.layout, self._workers.slots()
        size = self._batch_size
        if ledger.size is not None:
            # Batches shrink toward the end, so that all workers finish together.
            size = max(1, min(size, (ledger.size - ledger.done) // (2 * slots)))
        while len(self._in_flight) < slots and (time_left := self._time_left()) > 0:
            if not (batch := ledger.hand_out(size)):
                return
            units = [layout.units(cut.start, cut.stop) for cut in layout.split(batch)]
            seconds = self._workers.next_turn(time_left)
            turn = Turn(self._stop, seconds, ledger.so_far, ledger.paused.get(batch.start))
            future = self._workers.submit(UnitBatch(batch.start, units, turn))
            self._in_flight[future] = batch
            future.add_done_callback(self._returned.put)

    def _collect(self, timeout: float) -> None:
        try:
            future = self._returned.get(timeout=timeout)
        except Empty:
            return
        batch = self._in_flight.pop(future)
        reply = self._workers.receive(future)
        self._ledger.record(batch, reply.outcomes)
        if reply.machine:
            self._remote.add(reply.machine)
        if reply.outcomes:
            self.last_return = time.monotonic()
            self.longest_batch = max(self.longest_batch, reply.seconds)
        if done := sum(outcome.done for outcome in reply.outcomes):
            # Aim at half a turn, so that few batches run out of time.
            fitting = done * self._workers.turn_seconds / 2 / max(reply.seconds, 1e-9)
            self._batch_size = max(1, int(min(fitting, BATCH_GROWTH * done)))

    def _wind_down(self) -> None:
        self._stop[0] = 1
        give_up = time.monotonic() + self._workers.grace_seconds
        while self._in_flight and time.monotonic() < give_up:
            self._collect(WAIT_SECONDS)

    def _save(self) -> None:
        if self._checkpoint:
            self._checkpoint.save(self._ledger, time.monotonic() - self._origin, self._remote)

    def _cancel(self) -> None:
        for future in self._in_flight:
            future.cancel()
