"""The colour split by stars as a counting method."""

import math

from puzzlecore import _simd
from puzzlecore.queens._counting.backtrack.symmetric_units import burnside_units
from puzzlecore.queens._counting.colours.colour_method import COLOURS
from puzzlecore.queens._counting.method_base import CountMethod
from puzzlecore.queens._counting.numbering import Units
from puzzlecore.queens._counting.question import Question

# For each instruction set on which it was measured: the n from which it beats `colours`.
QUICKER_FROM = {"avx2": 23, "portable": 24}
SPEED_UP = 2  # Roughly. Only the order of the costs matters.


class StarMethod(CountMethod):
    name = "stars"
    scheme = "stars-1"
    smallest_n = 2
    takes_constraints = False
    cost_varies_by_machine = True

    def units(self, question: Question) -> list[Units]:
        from puzzlecore.queens._counting.stars.star_units import StarUnits

        return [StarUnits(question.n), *burnside_units(question, self.divisor(question))]

    def divisor(self, question: Question) -> int:
        """The keys and their ties are those of the colour split."""
        return COLOURS.divisor(question)

    def cost(self, question: Question) -> float:
        is_quicker = question.n >= QUICKER_FROM.get(_simd.IN_USE, math.inf)
        return COLOURS.cost(question) / SPEED_UP if is_quicker else math.inf


STARS = StarMethod()
