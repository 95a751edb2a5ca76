"""Backtracking as a counting method, and its variant for symmetric solutions."""

import math

from puzzlecore.queens._counting.backtrack.prefixes import Prefixes, PrefixSquares, fewest_prefixes
from puzzlecore.queens._counting.backtrack.symmetric_units import (
    SymmetricPrefixes,
    burnside_terms,
    prefix_rows,
)
from puzzlecore.queens._counting.method_base import CountMethod, priced
from puzzlecore.queens._counting.numbering import Family, Shuffled, SquareUnits, Units
from puzzlecore.queens._counting.question import QUEENS_IN_ORBIT, Question

PRICES = (4e3, 1.5)  # For a prefix that Python lists, and for a partial board.
SAMPLE = 256


class BacktrackMethod(CountMethod):
    name = "backtrack"
    scheme = "backtrack-1"
    squares_ratio = 100
    least_cost = 2e6

    def units(self, question: Question) -> list[Units]:
        n, prefixes = question.n, Prefixes(question.allowed(), mirror=question.is_open)
        units_a_call = 256 if n <= 13 else 16 if n <= 16 else 4 ** max(0, 18 - n)
        return [Shuffled([prefixes, *burnside_terms(question, rows=2)], units_a_call)]

    def square_units(self, question: Question) -> SquareUnits:
        return PrefixSquares(question.allowed())

    def cost(self, question: Question) -> float:
        if question.is_open:
            return 1e8 * 6.5 ** (question.n - 15)
        from puzzlecore.queens._counting.search_sizes import partial_boards

        allowed = question.allowed()
        sizes, enough = partial_boards(list(enumerate(allowed)), SAMPLE), fewest_prefixes(allowed)
        listed = next((row + 1 for row, size in enumerate(sizes) if size >= enough), len(sizes))
        return priced(PRICES, [math.fsum(sizes[:listed]), math.fsum(sizes)])


class SymmetricMethod(BacktrackMethod):
    """For a question with a `symmetry`. Each queen brings its images along."""

    scheme = "turned-1"
    smallest_n = 2

    def units(self, question: Question) -> list[Units]:
        assert question.symmetry
        allowed, rows = question.allowed(), prefix_rows(question.n)
        orbit = QUEENS_IN_ORBIT[question.symmetry]
        families: list[Family] = [SymmetricPrefixes(allowed, orbit, rows, question.is_open)]
        if question.unique and orbit == 2:
            families.append(SymmetricPrefixes(allowed, 4, rows, question.is_open))
        return [Shuffled(families, 1)]

    def cost(self, question: Question) -> float:
        """Only for comparing images: the rows that are searched, without their queens' images."""
        from puzzlecore.queens._counting.search_sizes import partial_boards

        rows = list(enumerate(question.allowed()))[: (question.n + 1) // 2]
        return math.fsum(partial_boards(rows, SAMPLE))


BACKTRACK, SYMMETRIC = BacktrackMethod(), SymmetricMethod()
