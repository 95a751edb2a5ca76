"""Which units are finished, which are open, and what came of them.

The ledger counts in positions: the units of one shard, numbered from 0.
"""

import heapq
import threading
from bisect import bisect
from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

from puzzlecore._run.job import Job, Json, Outcome, RunState
from puzzlecore._run.parts import PartLayout

_ENDLESS = 1 << 62


class Piece(NamedTuple):
    """A stretch of finished positions. Neighbours in one part merge."""

    start: int
    stop: int
    tally: Json


def state_of(
    job_type: type[Job],
    layout: PartLayout,
    pieces: Sequence[Piece],
    paused: Iterable[tuple[int, Json]],
    complete: bool,
    seconds: float,
) -> RunState:
    shard = layout.shard
    if complete and layout.parts == 1:
        pieces, paused = pieces[:1], ()  # Any others lie past the unit that settled the job.
    return RunState(
        tally=reduce(job_type.combine, [piece.tally for piece in pieces], job_type.empty()),
        complete=complete,
        first_open=shard.unit(pieces[0].stop if pieces and pieces[0].start == 0 else 0),
        paused={shard.unit(position): state for position, state in paused},
        seconds=seconds,
        done=sum(piece.stop - piece.start for piece in pieces),
        whole=shard.is_whole,
    )


class Ledger:
    """One thread hands out and records. Another may read the counts, and ask for the state."""

    def __init__(
        self,
        job: Job,
        layout: PartLayout,
        pieces: Iterable[Piece] = (),
        paused: Iterable[tuple[int, Json]] = (),
    ) -> None:
        self._job = job
        self.layout = layout
        self._lock = threading.Lock()
        self.size = layout.size
        self.pieces = list(pieces)
        self.paused = dict(paused)
        self.done = sum(piece.stop - piece.start for piece in self.pieces)
        self.changes = 0
        end = _ENDLESS if self.size is None else self.size
        # No position from here on is needed.
        self._end = next((piece.stop for piece in self.pieces if self._settles(piece)), end)
        self._open = self._open_stretches()

    def _open_stretches(self) -> list[tuple[int, int]]:
        """A heap of (start, stop). A paused position starts one, since only a first can resume."""
        edges = [0, *(edge for piece in self.pieces for edge in piece[:2]), self._end]
        return [
            stretch
            for start, stop in zip(edges[::2], edges[1::2], strict=True)
            if start < stop
            for stretch in pairwise(
                [start, *sorted(at for at in self.paused if start < at < stop), stop]
            )
        ]

    def _leading(self) -> Piece:
        if self.pieces and self.pieces[0].start == 0:
            return self.pieces[0]
        return Piece(0, 0, self._job.empty())

    @property
    def so_far(self) -> Json:
        return self._leading().tally

    @property
    def complete(self) -> bool:
        return self.done == self.size or self._leading().stop >= self._end

    def _settles(self, piece: Piece) -> bool:
        return piece.stop > piece.start and self._job.settled(piece.tally)

    def hand_out(self, most: int) -> range | None:
        """The first open positions."""
        if not self._open or self._open[0][0] >= self._end:
            return None
        start, stop = heapq.heappop(self._open)
        batch = range(start, min(stop, start + most, self._end))
        self._reopen(batch.stop, stop)
        return batch

    def _reopen(self, start: int, stop: int) -> None:
        if start < stop:
            heapq.heappush(self._open, (start, stop))

    def record(self, batch: range, outcomes: Iterable[Outcome]) -> None:
        """Take a batch back, with an outcome for each part that it reached. The rest is open."""
        stop = batch.start
        with self._lock:
            self.changes += 1
            for outcome in outcomes:
                start, stop = stop, stop + outcome.done
                if outcome.done:
                    self.done += outcome.done
                    self.paused.pop(start, None)
                    self._add(Piece(start, stop, outcome.tally))
                if outcome.paused is not None:
                    self.paused[stop] = outcome.paused
        self._reopen(stop, batch.stop)

    def _add(self, piece: Piece) -> None:
        index = bisect(self.pieces, piece.start, key=itemgetter(0))
        self.pieces.insert(index, piece)
        self._merge_with_next(index)
        if self._merge_with_next(index - 1):
            index -= 1
        if self._settles(self.pieces[index]):
            self._end = min(self._end, self.pieces[index].stop)

    def _merge_with_next(self, index: int) -> bool:
        if not 0 <= index < len(self.pieces) - 1:
            return False
        first, second = self.pieces[index : index + 2]
        if first.stop != second.start or second.stop > self.layout.part_end(first.start):
            return False
        if self._settles(first):  # Later units ran only by luck of timing, and do not count.
            return False
        tally = self._job.combine(first.tally, second.tally)
        self.pieces[index : index + 2] = [Piece(first.start, second.stop, tally)]
        return True

    def state(self, seconds: float) -> RunState:
        with self._lock:
            held = list(self.pieces), list(self.paused.items()), self.complete
        return state_of(type(self._job), self.layout, *held, seconds)
