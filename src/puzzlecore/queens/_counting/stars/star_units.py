"""The units of counting by stars. docs/stars.md defines them, and checkpoints rely on that."""

import math
from bisect import bisect_right
from itertools import accumulate
from typing import TYPE_CHECKING

from puzzlecore._simd import kernel
from puzzlecore.queens._counting.numbering import Pool, Units, golden_stride
from puzzlecore.queens._counting.stars.star_plan import Arc, StarPlan
from puzzlecore.queens._counting.stars.star_tile import StarTile

if TYPE_CHECKING:
    from puzzlecore.queens._counting.stars.star_kernel import StarCounter

LIST_BYTES = 88 << 20  # The most that a worker needs beside its tables.
CELL_BYTES = 3 * 48 * 64  # For each cell of a board: a slot has up to 3, in 48 tables of 16 lanes.


class StarUnits(Units):
    """A unit is a tile. A piece is one of its boards, with one white member and one black."""

    def __init__(self, n: int) -> None:
        self.plan = StarPlan(n)
        self.worker_bytes = LIST_BYTES + CELL_BYTES * math.comb(n // 2, n // 4)
        self.units_a_call = 8 if n < 18 else 1
        arcs = self.plan.arcs
        tiles = (arc.whites.stars * arc.blacks.stars for arc in arcs)
        pieces = (len(arc.boards) * arc.whites.members * arc.blacks.members for arc in arcs)
        self._first_tile = list(accumulate(tiles, initial=0))
        self._first_piece = list(accumulate(pieces, initial=0))
        self.size = self._first_tile[-1]
        self._stride = golden_stride(self.size)
        self._counters = Pool(self.new_counter)

    def new_counter(self, **limits: int) -> "StarCounter":
        counter: StarCounter = kernel("queens._counting.stars.star_kernel").StarCounter(
            self.plan.n, self.plan.keys, **limits
        )
        return counter

    def tile(self, unit: int) -> StarTile:
        arc, number = self._within(self._first_tile, unit * self._stride % self.size)
        white, black = divmod(number, arc.blacks.stars)
        return StarTile(self.plan, arc, arc.whites.star(white), arc.blacks.star(black))

    def count(self, units: range, stop: bytearray) -> int:
        tiles = map(self.tile, units)
        return self._counters.use(lambda counter: sum(tile.count(counter, stop) for tile in tiles))

    @property
    def pieces(self) -> int:
        return self._first_piece[-1]

    def sample(self, piece: int, stop: bytearray) -> tuple[int, float]:
        arc, number = self._within(self._first_piece, piece)
        members, board = divmod(number, len(arc.boards))
        white, white_star = arc.whites.member(members // arc.blacks.members)
        black, black_star = arc.blacks.member(members % arc.blacks.members)
        tile = StarTile(self.plan, arc, white_star, black_star)
        return self._counters.use(lambda counter: tile.sample(counter, board, white, black, stop))

    def _within(self, firsts: list[int], number: int) -> tuple[Arc, int]:
        at = bisect_right(firsts, number) - 1
        return self.plan.arcs[at], number - firsts[at]

    def prepare(self) -> None:
        self._counters.use(lambda counter: None)

    def release(self) -> None:
        self._counters.release()
