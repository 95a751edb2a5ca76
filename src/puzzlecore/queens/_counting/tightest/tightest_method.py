"""The search for the tightest line as a counting method."""

import math
from typing import TYPE_CHECKING

from puzzlecore.queens._counting.backtrack.symmetric_units import burnside_units
from puzzlecore.queens._counting.method_base import CountMethod
from puzzlecore.queens._counting.numbering import Units
from puzzlecore.queens._counting.question import Question

if TYPE_CHECKING:
    from puzzlecore.queens._counting.tightest.tightest_units import Paths

STEP_PRICE = 70.0  # Nanoseconds.


class TightestMethod(CountMethod):
    name = "tightest"
    scheme = "tightest-1"
    smallest_n = 1
    squares_ratio = 1
    minds_way_up = False

    def units(self, question: Question) -> list[Units]:
        return [self.square_units(question), *burnside_units(question, 1)]

    def square_units(self, question: Question) -> "Paths":
        from puzzlecore.queens._counting.tightest.tightest_units import Paths

        return Paths(question.allowed())

    def cost(self, question: Question) -> float:
        return math.inf if question.is_open else STEP_PRICE * self.square_units(question).steps


TIGHTEST = TightestMethod()
