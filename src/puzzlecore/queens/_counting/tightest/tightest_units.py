"""The units of the search for the tightest line. Checkpoints rely on their numbers."""

from typing import TYPE_CHECKING

from puzzlecore._simd import kernel
from puzzlecore.queens._counting.numbering import Pool, SquareUnits, Units, golden_stride

if TYPE_CHECKING:
    from puzzlecore.queens._counting.tightest import tightest_kernel
else:
    tightest_kernel = kernel("queens._counting.tightest.tightest_kernel")

UNIT_BITS = 12  # A unit has about 2^12 steps,
MOST_PATH_BITS = 40  # unless the board has far more than could ever be counted.
PIECE_UNITS = 64  # Single units differ too widely for a small sample of them to be trusted.


class Paths(Units, SquareUnits):
    """After the shuffle, a unit's bits, from the highest, each keep half of the next choices."""

    units_a_call = 16

    def __init__(self, allowed: list[int]) -> None:
        self._counters = Pool(lambda: tightest_kernel.TightestCounter(allowed))
        positions, self.steps = 1, 0  # Both are predicted, in whole numbers.
        for sampled, choices in self._counters.use(lambda counter: counter.choices()):
            positions = positions * choices // sampled
            self.steps += positions
        self.size = 1 << min(max(0, self.steps.bit_length() - UNIT_BITS), MOST_PATH_BITS)
        self._stride = golden_stride(self.size)

    def count(self, units: range, stop: bytearray) -> int:
        return self._counters.use(lambda counter: counter.count(self._paths(units), stop))

    def square_counts(self, units: range, stop: bytearray) -> list[int]:
        return self._counters.use(lambda counter: counter.square_counts(self._paths(units), stop))

    def _paths(self, units: range) -> list[int]:
        """The kernel reads from the lowest bit, up to a set bit that marks the end."""
        marked = (f"{self.size | unit * self._stride % self.size:b}" for unit in units)
        return [int("1" + bits[:0:-1], 2) for bits in marked]

    @property
    def pieces(self) -> int:
        return -(-self.size // PIECE_UNITS)

    def count_piece(self, piece: int, stop: bytearray) -> int:
        return self.count(range(self.size)[piece * PIECE_UNITS : (piece + 1) * PIECE_UNITS], stop)


def all_squares(allowed: list[int], stop: bytearray) -> list[int]:
    """For each square of a small search, row by row, its solutions."""
    return tightest_kernel.TightestCounter(allowed).square_counts([1], stop) if allowed else []
