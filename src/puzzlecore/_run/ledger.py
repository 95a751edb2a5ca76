"""Which units are finished, which are handed out, and what came of them.

The ledger counts in positions: the units of one shard, numbered from 0.
"""

from bisect import bisect
from collections.abc import Iterable, Iterator
from functools import reduce
from typing import NamedTuple

from puzzlecore._run.job import Job, Json, Outcome, Standing
from puzzlecore._run.options import Shard

_ENDLESS = 1 << 62


class Piece(NamedTuple):
    """A stretch of finished positions. Neighbours merge, so a ledger holds only a few."""

    start: int
    stop: int
    tally: Json


class Ledger:
    def __init__(
        self,
        job: Job,
        shard: Shard,
        pieces: Iterable[Piece] = (),
        paused: Iterable[tuple[int, Json]] = (),
    ) -> None:
        self._job = job
        self._shard = shard
        self.size = shard.size(job.units)
        self.pieces = list(pieces)
        self.paused = dict(paused)
        self.done = sum(piece.stop - piece.start for piece in self.pieces)
        self._handed_out: set[range] = set()

    def _leading(self) -> Piece:
        if self.pieces and self.pieces[0].start == 0:
            return self.pieces[0]
        return Piece(0, 0, self._job.empty())

    @property
    def so_far(self) -> Json:
        return self._leading().tally

    @property
    def complete(self) -> bool:
        return self._leading().stop == self.size or self._settles(self._leading())

    def _settles(self, piece: Piece) -> bool:
        return piece.stop > piece.start and self._job.settled(piece.tally)

    def _open_stretches(self) -> Iterator[range]:
        end = _ENDLESS if self.size is None else self.size
        end = next((piece.stop for piece in self.pieces if self._settles(piece)), end)
        taken = [piece[:2] for piece in self.pieces]
        taken += [(batch.start, batch.stop) for batch in self._handed_out]
        position = 0
        for start, stop in sorted([*taken, (end, end)]):
            if position < min(start, end):
                yield range(position, min(start, end))
            position = stop

    def hand_out(self, most: int) -> range | None:
        """The first open positions, up to the next one that is paused."""
        stretch = next(self._open_stretches(), None)
        if stretch is None:
            return None
        stop = min([stretch.stop, stretch.start + most])
        stop = min([stop, *(position for position in self.paused if position > stretch.start)])
        batch = range(stretch.start, stop)
        self._handed_out.add(batch)
        return batch

    def record(self, batch: range, outcome: Outcome) -> None:
        """Take a batch back. Its unfinished positions are open again."""
        self._handed_out.remove(batch)
        stop = batch.start + outcome.done
        if outcome.done:
            self.done += outcome.done
            self.paused.pop(batch.start, None)
            index = bisect(self.pieces, batch.start, key=lambda piece: piece.start)
            self.pieces.insert(index, Piece(batch.start, stop, outcome.tally))
            self._merge_with_next(index)
            self._merge_with_next(index - 1)
        if outcome.paused is not None:
            self.paused[stop] = outcome.paused

    def _merge_with_next(self, index: int) -> None:
        if 0 <= index < len(self.pieces) - 1:
            first, second = self.pieces[index : index + 2]
            # Units past the one that settles the job ran only by luck of timing, and do not count.
            if first.stop == second.start and not self._settles(first):
                tally = self._job.combine(first.tally, second.tally)
                self.pieces[index : index + 2] = [Piece(first.start, second.stop, tally)]

    def standing(self, seconds: float) -> Standing:
        first_open = self._shard.unit(self._leading().stop)
        if self.complete:
            return Standing(self.so_far, True, first_open, {}, seconds, self._leading().stop)
        tally = reduce(self._job.combine, [piece.tally for piece in self.pieces], self._job.empty())
        paused = {self._shard.unit(position): state for position, state in self.paused.items()}
        return Standing(tally, False, first_open, paused, seconds, self.done)
