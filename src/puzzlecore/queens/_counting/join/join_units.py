"""The units of the join. Checkpoints rely on their numbers."""

import math
import operator
import threading
from functools import cache, partial, reduce
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

from puzzlecore._simd import kernel
from puzzlecore.queens._constraints import allowed_columns
from puzzlecore.queens._counting.numbering import Family, Pool

if TYPE_CHECKING:
    from puzzlecore.queens._counting.join import join_kernel
else:
    join_kernel = kernel("queens._counting.join.join_kernel")

LONGEST_LIST = 1 << 26  # Signatures of 8 bytes. A worker holds three such lists at most.
SIGNATURE_BITS = 63  # A word, less a sign bit for comparing.


class ColumnSets(Family):
    """The join. A unit is the bottom half's set of columns, in ascending order of masks."""

    def __init__(
        self,
        allowed: list[int],
        top_only: int = 0,
        weight: int = 1,
        transpose: bool = False,
        orbits: bool = False,
    ) -> None:
        n = len(allowed)
        self._top, self._bottom = allowed[: (n + 1) // 2], allowed[(n + 1) // 2 :][::-1]
        in_top, in_bottom = reduce(operator.or_, self._top), reduce(operator.or_, self._bottom)
        in_bottom &= ~top_only
        self._either, self._bottom_only = in_top & in_bottom, in_bottom & ~in_top
        self._weight, self._orbits = weight, orbits
        # The pattern gets the bits that the diagonals leave. One would give every half one key.
        spare_bits = SIGNATURE_BITS - 2 * (n - 1)
        self._pattern_rows = min(n // 2, spare_bits) if transpose and spare_bits > 1 else 0
        self.size = math.comb(self._either.bit_count(), n // 2 - self._bottom_only.bit_count())
        self._lock = threading.Lock()
        self._tables: join_kernel.JoinTables | None = None
        self._counters = Pool(lambda: join_kernel.JoinCounter(self.tables(), LONGEST_LIST))
        # A list has at most one signature for each order of a half's columns.
        self.worker_bytes = 3 * 8 * min(LONGEST_LIST, math.factorial((n + 1) // 2))

    def tables(self) -> "join_kernel.JoinTables":
        with self._lock:
            if self._tables is None:
                n = len(self._top) + len(self._bottom)
                tabulate = cache(partial(join_kernel.StripTables, n))
                self._tables = join_kernel.JoinTables(
                    [tabulate(*strip) for strip in _strips(self._top, self._pattern_rows)],
                    [tabulate(*strip) for strip in _strips(self._bottom, self._pattern_rows)],
                    self._bottom_only,
                    self._either,
                    self._pattern_rows,
                    self._orbits,
                )
            return self._tables

    def count(self, units: list[int], stop: bytearray) -> int:
        return self._weight * self._counters.use(lambda counter: counter.count(units, stop))

    def prepare(self) -> None:
        self.tables()

    def release(self) -> None:
        self._counters.release()


# Rows in each strip, by the rows in a half. Long strips make listing quick, and tables large.
_STRIP_ROWS = {
    9: (5, 4),
    10: (5, 5),
    11: (4, 2, 5),
    12: (4, 3, 5),
    13: (4, 2, 3, 4),
    14: (4, 3, 3, 4),
    15: (4, 3, 4, 4),
    16: (4, 4, 4, 4),
}


def strip_lengths(rows: int) -> tuple[int, ...]:
    return _STRIP_ROWS.get(rows, ((rows + 1) // 2, rows // 2))


def _strips(rows: list[int], pattern_rows: int) -> list[tuple[tuple[int, ...], int, bool]]:
    return [
        (tuple(rows[start:stop]), max(0, pattern_rows - start), start == 0)
        for start, stop in pairwise(accumulate(strip_lengths(len(rows)), initial=0))
    ]


def open_board_sets(n: int) -> list[ColumnSets]:
    """The join's families for a board without constraints, which use all eight symmetries."""
    allowed = allowed_columns(n, (), ())
    if n % 2 == 0:
        return [ColumnSets(allowed, transpose=True, orbits=True)]
    # Either the centre is taken, or a mirror and a flip put the middle row's queen on the left,
    # and the middle column's in the top half.
    middle = n // 2
    centre = 1 << middle
    off_centre = [*allowed[:middle], centre - 1, *allowed[:middle]]
    return [
        ColumnSets(off_centre, top_only=centre, weight=4, transpose=True),
        ColumnSets(allowed_columns(n, [(middle, middle)], ()), transpose=True, orbits=True),
    ]
