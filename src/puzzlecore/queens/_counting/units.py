"""The units of backtracking, of the join and of the turns. Checkpoints rely on their numbers."""

import math
import operator
from _thread import allocate_lock  # Importing threading takes longer than a small count.
from functools import cache, partial, reduce
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

from puzzlecore._simd import kernel
from puzzlecore.queens._constraints import allowed_columns
from puzzlecore.queens._counting import symmetric
from puzzlecore.queens._counting.numbering import Family, Pool

if TYPE_CHECKING:
    from puzzlecore.queens._counting import backtrack as _backtrack
    from puzzlecore.queens._counting.join import kernel as _join
else:
    _backtrack, _join = kernel("queens._counting.backtrack"), kernel("queens._counting.join.kernel")

LONGEST_LIST = 1 << 26  # Signatures of 8 bytes. A worker holds three such lists at most.
SIGNATURE_BITS = 63  # A word, less a sign bit for comparing.
SMALLEST_JOIN = 4  # Each half has two strips or more.


class Prefixes(Family):
    """Backtracking. A unit is a legal placement of the first few rows, in lexicographic order."""

    def __init__(self, allowed: list[int], mirror: bool) -> None:
        n = len(allowed)
        enough = fewest_prefixes(allowed)
        self._allowed = allowed
        self._weight = 2 if mirror and n >= 4 else 1
        # Two rows tell any board from its mirror image, and one does if n is even.
        least_rows = 0 if self._weight == 1 else 1 + n % 2
        prefixes: list[tuple[tuple[int, ...], int, int, int]] = [((), 0, 0, 0)]
        for row, mask in enumerate(allowed[:-2]):  # The kernel needs two rows.
            if row >= least_rows and len(prefixes) >= enough:
                break
            longer = []
            for prefix, columns, left, right in prefixes:
                untried = mask & ~(columns | left | right)
                if row < least_rows and all(2 * column == n - 1 for column in prefix):
                    untried &= (1 << (n + 1) // 2) - 1
                while untried:
                    queen = untried & -untried
                    untried ^= queen
                    attacks = columns | queen, (left | queen) << 1, (right | queen) >> 1
                    longer.append(((*prefix, queen.bit_length() - 1), *attacks))
            prefixes = longer
        self.prefixes = [prefix for prefix, *_ in prefixes]
        self.size = len(prefixes)

    def count(self, units: list[int], stop: bytearray) -> int:
        if len(self._allowed) < 2:
            return len(units)
        prefixes = [self.prefixes[unit] for unit in units]
        return self._weight * _backtrack.completions(self._allowed, prefixes, stop)


def fewest_prefixes(allowed: list[int]) -> int:
    open_rows = sum(mask.bit_count() > 1 for mask in allowed)
    return 1 if open_rows <= 12 else 1 << min(open_rows - 6, 14)


class Turned(Family):
    """Solutions that a turn leaves unchanged. A unit is the columns of the first rows, base n."""

    def __init__(
        self, allowed: list[int], images: int, rows: int, mirror: bool, weight: int = 1
    ) -> None:
        self._allowed, self._images, self._rows, self._mirror = allowed, images, rows, mirror
        self._weight = 2 * weight if mirror else weight
        self.size = len(allowed) ** rows

    def count(self, units: list[int], stop: bytearray) -> int:
        n, found = len(self._allowed), 0
        for unit in units:
            # No first queen is its own mirror image: that column holds the centre queen.
            if self._mirror and 2 * (unit // n ** (self._rows - 1)) >= n - 1:
                continue
            allowed = self._allowed.copy()
            for row in reversed(range(self._rows)):
                unit, column = divmod(unit, n)
                allowed[row] &= 1 << column
            found += symmetric.count(allowed, self._images, stop)
        return self._weight * found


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
        self._lock = allocate_lock()
        self._tables: _join.Tables | None = None
        self._counters = Pool(lambda: _join.Counter(self.tables(), LONGEST_LIST))
        # A list has at most one signature for each order of a half's columns.
        self.worker_bytes = 3 * 8 * min(LONGEST_LIST, math.factorial((n + 1) // 2))

    def tables(self) -> "_join.Tables":
        with self._lock:
            if self._tables is None:
                n = len(self._top) + len(self._bottom)
                tabulate = cache(partial(_join.StripTables, n))
                self._tables = _join.Tables(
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
