"""The list of counting methods, and the choice of one, and of the way up to count a board."""

import math
from collections.abc import Sequence
from operator import attrgetter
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
from puzzlecore.queens._counting.stars.star_method import STARS
from puzzlecore.queens._counting.tightest.tightest_method import TIGHTEST

METHODS: tuple[CountMethod, ...] = (COLOURS, STARS, JOIN, BACKTRACK, TIGHTEST)

COUNT_METHODS = tuple(method.name for method in METHODS)
SQUARE_METHODS = tuple(method for method in METHODS if method.squares_ratio)

ON_AN_IMAGE = "-image"  # Ends the scheme of a board that is counted another way up.
# Up to here, backtracking is over before a prediction has been made, or another method has started.
SMALL_N, SMALL_OPEN_N = 10, 12
WORTH_TURNING = 1.2  # A smaller gain may be the prediction's own error.


class CountPlan(NamedTuple):
    """A question and the way to answer it: all that decides a job's units and their tallies."""

    question: Question
    method: CountMethod
    cost: float = math.inf  # In nanoseconds, if it was predicted.

    @classmethod
    def from_parameters(cls, parameters: dict[str, Json]) -> "CountPlan":
        question = Question.from_parameters(parameters)
        return cls(question, _named(parameters["method"], question))

    def parameters(self) -> dict[str, Json]:
        return {**self.question.parameters(), "method": self.method.name}

    @property
    def scheme(self) -> str:
        return self.method.scheme + ON_AN_IMAGE * bool(self.question.image)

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


def schemes_of(methods: Sequence[CountMethod]) -> tuple[str, ...]:
    """All that the checkpoints of these methods may have."""
    turned = [method for method in methods if method.takes_constraints and method.minds_way_up]
    return (*(one.scheme for one in methods), *(one.scheme + ON_AN_IMAGE for one in turned))


def method_choices() -> list[str]:
    """All that `plan_count` takes as `wanted`."""
    others = [name for method in METHODS for name in method.other_names]
    return ["auto", *COUNT_METHODS, *others, *schemes_of([*METHODS, SYMMETRIC])]


def plan_count(
    question: Question,
    wanted: str = "auto",
    begun: dict[str, Json] | None = None,
    squares: bool = False,
    is_shard: bool = False,
) -> CountPlan:
    """`wanted` is "auto", a method's name, or a scheme. `begun` has a checkpoint's parameters."""
    methods: Sequence[CountMethod] = SQUARE_METHODS if squares else METHODS
    if wanted != "auto" or question.symmetry:
        methods = [_named(BACKTRACK.name if wanted == "auto" else wanted, question, methods)]
    methods = [method for method in methods if method.takes_constraints or question.is_open]
    # A run goes on as it began, even if another release or machine would choose otherwise.
    for method in methods:
        if begun and begun.get("method") == method.name:
            image = begun.get("image")
            is_turned = type(image) is int and 0 < image < 8 and not question.is_open
            return CountPlan(question.images()[begun["image"]] if is_turned else question, method)
    if is_shard and wanted == "auto":  # Shards merge only if all their machines choose alike.
        methods = [method for method in methods if not method.cost_varies_by_machine]
    if wanted == methods[0].scheme:
        return CountPlan(question, methods[0])
    if question.n <= (SMALL_OPEN_N if question.is_open else SMALL_N) and not squares:
        return CountPlan(question, BACKTRACK if len(methods) > 1 else methods[0])
    if question.is_open:
        return CountPlan(question, min(methods, key=lambda method: method.cost(question)))
    return _quickest_way_up(question, methods, squares)


def _named(name: str, question: Question, methods: Sequence[CountMethod] = METHODS) -> CountMethod:
    for method in [SYMMETRIC] if question.symmetry else methods:
        if name in (method.name, *method.other_names, *schemes_of([method])):
            if not question.is_open and not method.takes_constraints:
                raise ValueError(f"method {name} takes no fixed or blocked squares")
            return method
    if question.symmetry:
        raise ValueError(f"only backtracking counts with symmetry, not method {quoted(name)}")
    names = ", ".join(method.name for method in methods)
    raise ValueError(f"method must be one of auto, {names}, not {quoted(name)}")


def _quickest_way_up(
    question: Question, methods: Sequence[CountMethod], squares: bool
) -> CountPlan:
    """All eight images of a puzzle find the same best plan. One nearly as good stays as it is."""
    by_masks = {tuple(image.allowed()): image for image in reversed(question.images())}
    images = [by_masks[masks] for masks in sorted(by_masks)]
    plans: list[CountPlan] = []
    for method in sorted(methods, key=attrgetter("least_cost")):
        ratio = method.squares_ratio or 1 if squares else 1
        if any(plan.cost < method.least_cost for plan in plans):
            break
        if method.minds_way_up:
            plans += [CountPlan(image, method, ratio * method.cost(image)) for image in images]
        else:
            plans.append(CountPlan(question, method, ratio * method.cost(images[0])))
    best = min(plans, key=attrgetter("cost"))
    as_given = next(
        plan for plan in plans if plan.method is best.method and plan.question.image == 0
    )
    return as_given if as_given.cost <= WORTH_TURNING * best.cost else best
