"""The units of backtracking. Checkpoints rely on their numbers."""

from puzzlecore._simd import kernel
from puzzlecore.queens._counting.numbering import Family, SquareUnits

_KERNEL = "queens._counting.backtrack.backtrack_kernel"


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
        found: int = kernel(_KERNEL).completions(self._allowed, prefixes, stop)
        return self._weight * found


def fewest_prefixes(allowed: list[int]) -> int:
    open_rows = sum(mask.bit_count() > 1 for mask in allowed)
    return 1 if open_rows <= 12 else 1 << min(open_rows - 6, 14)


class PrefixSquares(SquareUnits):
    """The prefixes in their natural order, without the mirror. `tightest` completes them."""

    def __init__(self, allowed: list[int]) -> None:
        self._allowed = allowed
        self._prefixes = Prefixes(allowed, mirror=False).prefixes
        self.size = len(self._prefixes)

    def square_counts(self, units: range, stop: bytearray) -> list[int]:
        from puzzlecore.queens._counting.tightest.tightest_units import all_squares

        (unit,) = units
        prefix = [1 << column for column in self._prefixes[unit]]
        return all_squares(prefix + self._allowed[len(prefix) :], stop)
