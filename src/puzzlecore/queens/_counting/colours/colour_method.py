"""The colour split as a counting method."""

from typing import TYPE_CHECKING

from puzzlecore.queens._counting.backtrack.symmetric_units import burnside_units
from puzzlecore.queens._counting.method_base import CountMethod
from puzzlecore.queens._counting.numbering import Units
from puzzlecore.queens._counting.question import Question

if TYPE_CHECKING:
    from puzzlecore.queens._counting.colours.colour_units import ColourUnits


class ColourMethod(CountMethod):
    name = "colours"
    other_names = ("colors",)
    scheme = "colours-1"
    smallest_n = 2
    squares_ratio = 3
    least_cost = 6e7

    def units(self, question: Question) -> list[Units]:
        return [self.square_units(question), *burnside_units(question, self.divisor(question))]

    def square_units(self, question: Question) -> "ColourUnits":
        from puzzlecore.queens._counting.colours.colour_units import ColourUnits

        return ColourUnits(question.allowed(), question.is_open)

    def divisor(self, question: Question) -> int:
        """Three sets may tie for the greatest key of an even, open board, so it counts thirds."""
        return 3 if question.is_open and question.n % 2 == 0 else 1

    def cost(self, question: Question) -> float:
        if question.is_open:
            return 2e8 * 6.0 ** (question.n - 18)
        from puzzlecore.queens._counting.colours.colour_cost import colour_cost

        return colour_cost(question.allowed())


COLOURS = ColourMethod()
