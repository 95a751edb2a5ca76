"""What a counting method is. Each lies in its own folder, and is listed in `choice.py`."""

from abc import ABC, abstractmethod

from puzzlecore.queens._counting.numbering import SquareUnits, Units
from puzzlecore.queens._counting.question import Question


class CountMethod(ABC):
    """Every count loads every method, so each imports its units and kernel only when it is used."""

    name: str  # As users give it.
    scheme: str  # As checkpoints name its units and tallies. Fixed once released.
    smallest_n = 0  # Smaller boards are counted in the units of backtracking.
    takes_constraints = True
    counts_squares = False

    @abstractmethod
    def units(self, question: Question) -> list[Units]:
        """Lists of units, end to end. Only `unique` may add a second one."""

    def square_units(self, question: Question) -> SquareUnits:
        """For a method that `counts_squares`."""
        raise NotImplementedError

    def divisor(self, question: Question) -> int:
        """What each solution adds to the tally."""
        return 1

    @abstractmethod
    def cost(self, question: Question) -> float:
        """The predicted time in nanoseconds, for `auto`. Infinite if it is never the quickest.

        It must not depend on a clock, so that all shards of a job make the same choice.
        """
