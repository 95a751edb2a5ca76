"""The units of the colour split. docs/colours.md defines them, and checkpoints rely on that."""

import math
from _thread import allocate_lock  # Importing threading takes longer than a small count.
from typing import TYPE_CHECKING

from puzzlecore._simd import kernel
from puzzlecore.queens._counting.colours.colour_plan import (
    ColourPlan,
    forced_and_free_rows,
    oriented,
)
from puzzlecore.queens._counting.numbering import Pool, SquareUnits, Units, golden_stride

if TYPE_CHECKING:
    from puzzlecore.queens._counting.colours.colour_kernel import ColourCounter

PARTED_N = 24  # From here, the bracelets of one string of labels are shared among several units.
HALVED_N = 32  # Here one bracelet is still too long, and its windows are shared between two.
PIECE_WINDOWS = 4  # From PARTED_N, an estimate draws this many windows of an even board's unit.
WORKER_BYTES = 32 << 20


class ColourUnits(Units, SquareUnits):
    """A unit is a string of labels, and a part of the bracelets. Most stand for nothing."""

    worker_bytes = WORKER_BYTES

    def __init__(self, allowed: list[int], symmetric: bool) -> None:
        n = len(allowed)
        self._allowed, self._symmetric = oriented(allowed), symmetric
        self._mirrored = self._allowed != allowed
        self.pools_images = symmetric
        self.parts = 1 if n < PARTED_N else 1 << (n + 1) // 2 - 7
        forced, free = forced_and_free_rows(self._allowed)
        ones = n // 2 - forced.bit_count()
        self.halved = symmetric and n == HALVED_N
        labels = math.comb(free.bit_count(), ones) if ones >= 0 else 0
        self.size = labels * self.parts << self.halved
        self._stride = golden_stride(self.size)
        # About so many units hold one that has work to do.
        self._block = (8 if n % 2 else 2 * n) * (1 if self.parts == 1 else 4) if symmetric else 1
        self._block <<= self.halved
        # What a call has done is lost when it is stopped, so a call of large units is kept short.
        self.units_a_call = self._block * 2 ** max(0, min(21 - n, 4)) if n < PARTED_N else 8
        if n >= PARTED_N and not symmetric:
            # With many queens fixed, one unit takes less time than the call that counts it.
            self._block = 2 ** min(max(0, PARTED_N - free.bit_count()), 6)
            self.units_a_call *= self._block
        sliced = symmetric and n % 2 == 0 and n >= PARTED_N
        self._slices = -(-n // PIECE_WINDOWS) if sliced else 1
        self._lock = allocate_lock()
        self._plan: ColourPlan | None = None
        self._counters = Pool(self.new_counter)

    def plan(self) -> ColourPlan:
        with self._lock:
            if self._plan is None:
                self._plan = ColourPlan(self._allowed, self._symmetric)
            return self._plan

    def new_counter(self) -> "ColourCounter":
        counter: ColourCounter = kernel("queens._counting.colours.colour_kernel").ColourCounter(
            self.plan(), self.parts, self.halved
        )
        return counter

    def count(self, units: range, stop: bytearray) -> int:
        places = self._shuffled(units)
        return self._counters.use(lambda counter: counter.count(places, self.size, stop))

    def square_counts(self, units: range, stop: bytearray) -> list[int]:
        places = self._shuffled(units)
        counts = self._counters.use(lambda counter: counter.square_counts(places, self.size, stop))
        if not self._mirrored:
            return counts
        n = len(self._allowed)
        return [found for row in range(n) for found in reversed(counts[row * n : (row + 1) * n])]

    def _shuffled(self, units: range) -> range:
        stride = self._stride or 1
        return range(units.start * stride, units.stop * stride, units.step * stride)

    @property
    def pieces(self) -> int:
        return -(-self.size // self._block) * self._slices

    def count_piece(self, piece: int, stop: bytearray) -> int:
        block, which = divmod(piece, self._slices)
        units = range(self.size)[block * self._block : (block + 1) * self._block]
        if self._slices == 1:
            return self.count(units, stop)
        places = self._shuffled(units)
        windows = range(which * PIECE_WINDOWS, (which + 1) * PIECE_WINDOWS)
        return self._counters.use(lambda counter: counter.count(places, self.size, stop, windows))

    def sample(self, piece: int, stop: bytearray) -> tuple[int, float]:
        found, seconds = super().sample(piece, stop)
        # Each slide fills one colour's tables, and each start fills one more.
        n = len(self._allowed)
        return found, seconds * (n + 1 + self.halved) / (n + self._slices)

    def prepare(self) -> None:
        self._counters.use(lambda counter: None)

    def release(self) -> None:
        self._counters.release()
