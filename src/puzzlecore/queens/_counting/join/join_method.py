"""The join as a counting method."""

import math

from puzzlecore.queens._counting.backtrack.symmetric_units import burnside_terms
from puzzlecore.queens._counting.method_base import CountMethod
from puzzlecore.queens._counting.numbering import Shuffled, Units
from puzzlecore.queens._counting.question import Question


class JoinMethod(CountMethod):
    name = "join"
    scheme = "join-1"
    smallest_n = 4  # Each half has two strips or more.
    least_cost = 3e7

    def units(self, question: Question) -> list[Units]:
        from puzzlecore.queens._counting.join.join_units import ColumnSets, open_board_sets

        n = question.n
        sets = open_board_sets(n) if question.is_open else [ColumnSets(question.allowed())]
        units_a_call = min(256, 4 ** max(0, 23 - n))
        return [Shuffled([*sets, *burnside_terms(question, rows=2)], units_a_call)]

    def cost(self, question: Question) -> float:
        if question.is_open:
            return math.inf
        from puzzlecore.queens._counting.join.join_cost import join_cost

        return join_cost(question.allowed())


JOIN = JoinMethod()
