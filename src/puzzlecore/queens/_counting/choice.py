"""The list of counting methods, and the choice among them."""

from collections.abc import Sequence
from typing import NamedTuple

from puzzlecore._arguments import quoted
from puzzlecore._run.job import Json
from puzzlecore.queens._constraints import rows_crowd_each_other
from puzzlecore.queens._counting.backtrack.backtrack_method import BACKTRACK, SYMMETRIC
from puzzlecore.queens._counting.colours.colour_method import COLOURS
from puzzlecore.queens._counting.join.join_method import JOIN
from puzzlecore.queens._counting.method_base import CountMethod
from puzzlecore.queens._counting.numbering import Shuffled, SquareUnits, Units
from puzzlecore.queens._counting.question import QUEENS_IN_ORBIT, Question

METHODS: tuple[CountMethod, ...] = (COLOURS, JOIN, BACKTRACK)

COUNT_METHODS = tuple(method.name for method in METHODS)
SQUARE_METHODS = tuple(method for method in METHODS if method.counts_squares)
_BY_NAME = {method.name: method for method in METHODS} | {"colors": COLOURS}

FEW_ROWS = 12  # With no more to fill, backtracking is over before another method has started.
SMALL_SEARCH = 10_000_000  # Nanoseconds. Predicting the other methods would take longer.


class CountPlan(NamedTuple):
    """A question and the way to answer it: all that decides a job's units and their tallies."""

    question: Question
    method: CountMethod

    @classmethod
    def from_parameters(cls, parameters: dict[str, Json]) -> "CountPlan":
        question = Question.from_parameters(parameters)
        return cls(question, _named(parameters["method"], question))

    def parameters(self) -> dict[str, Json]:
        return {**self.question.parameters(), "method": self.method.name}

    @property
    def scheme(self) -> str:
        return self.method.scheme

    def units(self) -> list[Units]:
        return [Shuffled([], 1)] if self._is_hopeless() else self._counter().units(self.question)

    def square_units(self) -> SquareUnits | None:
        return None if self._is_hopeless() else self._counter().square_units(self.question)

    def divisor(self) -> int:
        """The count is the whole tally over this."""
        question, divisor = self.question, self._counter().divisor(self.question)
        if not question.unique or question.n < 2:
            return divisor
        # Among symmetric solutions, unique = (half-turn + quarter-turn) / 4, or quarter-turn / 2.
        return 8 // QUEENS_IN_ORBIT.get(question.symmetry or "", 1) * divisor

    def count_of(self, tally: int) -> int:
        """The count that a whole tally stands for, if it is one that a count can give."""
        question = self.question
        factor = divisor = self.divisor()
        if question.n > 1 and question.is_open and not question.unique:
            # Solutions come in sets of 8, 4 or 2 images, and from n = 6 those of 2 come in pairs.
            factor *= 4 if question.n >= 6 else 2
        if tally < 0 or tally % factor:
            raise ArithmeticError(
                f"the sum {tally} is not a multiple of {factor}, so some unit was counted wrongly, "
                "perhaps by faulty hardware; count again, in shards that can be compared"
            )
        return tally // divisor

    def _counter(self) -> CountMethod:
        return self.method if self.question.n >= self.method.smallest_n else BACKTRACK

    def _is_hopeless(self) -> bool:
        return not self.question.is_open and rows_crowd_each_other(self.question.allowed())


def plan_count(
    question: Question,
    wanted: str = "auto",
    begun: dict[str, Json] | None = None,
    methods: Sequence[CountMethod] = METHODS,
) -> CountPlan:
    """`begun` has the parameters of the run's checkpoint, if there is one already."""
    if wanted != "auto":
        return CountPlan(question, _named(wanted, question))
    if question.symmetry:
        return CountPlan(question, SYMMETRIC)
    usable = [method for method in methods if method.takes_constraints or question.is_open]
    # A run goes on as it began, even if another release or machine would choose otherwise.
    for method in usable:
        if begun and begun.get("method") == method.name:
            return CountPlan(question, method)
    return CountPlan(question, _quickest(question, usable))


def _named(name: str, question: Question) -> CountMethod:
    if not isinstance(name, str) or name not in _BY_NAME:
        raise ValueError(
            f"method must be one of auto, {', '.join(COUNT_METHODS)}, not {quoted(name)}"
        )
    method = _BY_NAME[name]
    if question.symmetry and method is not BACKTRACK:
        raise ValueError(f"only backtracking counts with symmetry, not method {name}")
    if not question.is_open and not method.takes_constraints:
        raise ValueError(f"method {name} counts only boards without fixed or blocked squares")
    return SYMMETRIC if question.symmetry else method


def _quickest(question: Question, methods: Sequence[CountMethod]) -> CountMethod:
    if sum(mask.bit_count() > 1 for mask in question.allowed()) <= FEW_ROWS:
        return BACKTRACK
    if not question.is_open and BACKTRACK.cost(question) < SMALL_SEARCH:
        return BACKTRACK
    return min(methods, key=lambda method: method.cost(question))
