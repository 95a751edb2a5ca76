"""What the units of all counting methods share: their shuffled order, and their workers' memory."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Generic, TypeVar

Memory = TypeVar("Memory")
Result = TypeVar("Result")


class Numbered:
    """Some numbered units."""

    size: int
    worker_bytes = 0
    units_a_call = 1  # About as many as make a call's own cost small.

    def prepare(self) -> None:
        """Build now what the first unit would."""

    def release(self) -> None:
        """Free the memory of idle workers."""


class Family(Numbered, ABC):
    """Units in their natural order, in which neighbours are alike."""

    @abstractmethod
    def count(self, units: list[int], stop: bytearray) -> int:
        """What the units add to the total. Meaningless once `stop` is set."""


class Units(Numbered, ABC):
    """Units in an order in which any run of them is a fair sample."""

    @abstractmethod
    def count(self, units: range, stop: bytearray) -> int:
        """What the units add to the total. Meaningless once `stop` is set."""

    @property
    def pieces(self) -> int:
        """How many an estimate draws from."""
        return self.size

    def count_piece(self, piece: int, stop: bytearray) -> int:
        return self.count(range(piece, piece + 1), stop)

    def sample(self, piece: int, stop: bytearray) -> tuple[int, float]:
        """A piece's sum, and the CPU seconds that it stands for in a whole count."""
        started = time.thread_time()
        return self.count_piece(piece, stop), time.thread_time() - started


class SquareUnits(Numbered, ABC):
    """Units whose tally has a sum for each square."""

    pools_images = False  # A solution is counted for its eight images, which share what it gave.

    @abstractmethod
    def square_counts(self, units: range, stop: bytearray) -> list[int]:
        """What the units add to each square, row by row. Meaningless once `stop` is set."""


class Shuffled(Units):
    """Some families, end to end, in steps of the golden stride."""

    def __init__(self, families: list[Family], units_a_call: int) -> None:
        self._families, self.units_a_call = families, units_a_call
        self.size = sum(family.size for family in families)
        self.worker_bytes = sum(family.worker_bytes for family in families)
        self._stride = golden_stride(self.size)

    def count(self, units: range, stop: bytearray) -> int:
        places = [unit * self._stride % self.size for unit in units]
        found = start = 0
        for family in self._families:
            end = start + family.size
            if own := [place - start for place in places if start <= place < end]:
                found += family.count(own, stop)
            start = end
        return found

    def prepare(self) -> None:
        for family in self._families:
            family.prepare()

    def release(self) -> None:
        for family in self._families:
            family.release()


def golden_stride(size: int) -> int:
    """A step that visits all of a cycle, and spreads any run of its visits evenly."""
    stride = (math.isqrt(5 * size * size) - size) // 2
    while size and math.gcd(stride, size) != 1:
        stride += 1
    return stride


class Pool(Generic[Memory]):
    """A kernel's memory, for one thread at a time."""

    def __init__(self, make: Callable[[], Memory]) -> None:
        self._make = make
        self._idle: list[Memory] = []

    def use(self, work: Callable[[Memory], Result]) -> Result:
        try:
            memory = self._idle.pop()
        except IndexError:
            memory = self._make()
        result = work(memory)
        self._idle.append(memory)
        return result

    def release(self) -> None:
        self._idle.clear()
