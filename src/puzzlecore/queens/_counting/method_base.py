"""What a counting method is. Each lies in its own folder, and is listed in `choice.py`."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence

from puzzlecore.queens._counting.numbering import SquareUnits, Units
from puzzlecore.queens._counting.question import Question


class CountMethod(ABC):
    """Every count loads every method, so each imports its units and kernel only when it is used."""

    name: str  # As users give it.
    other_names: tuple[str, ...] = ()
    scheme: str  # As checkpoints name its units and tallies. Fixed once released.
    smallest_n = 0  # Smaller boards are counted in the units of backtracking.
    takes_constraints = True
    cost_varies_by_machine = False  # Then `auto` never takes it for a shard.
    squares_ratio: float | None = None  # Its squares' time over its count's, if it counts them.
    minds_way_up = True  # With constraints, its time depends on the image that it is given.
    least_cost = 0.0  # With constraints, its `cost` is not asked if another method's is below this.

    @abstractmethod
    def units(self, question: Question) -> list[Units]:
        """Lists of units, end to end. Only `unique` may add a second one."""

    def square_units(self, question: Question) -> SquareUnits:
        """For a method that has a `squares_ratio`."""
        raise NotImplementedError

    def divisor(self, question: Question) -> int:
        """What each solution adds to the tally."""
        return 1

    @abstractmethod
    def cost(self, question: Question) -> float:
        """The predicted time in nanoseconds, for `auto`. Infinite if it is never the quickest.

        It must not depend on a clock, so that all shards of a job make the same choice. With
        constraints it chooses the board's image too, and must depend on the question alone.
        """


def priced(prices: Sequence[float], work: Sequence[float]) -> float:
    """The prices are nanoseconds for each kind of work, fitted to timed boards."""
    return math.fsum(price * amount for price, amount in zip(prices, work, strict=True))
