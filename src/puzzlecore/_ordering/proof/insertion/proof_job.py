"""The exact search as a long job.

The units are a ladder of *rungs*, then the search itself. A rung shows that no order reaches some
score well above the best, so that a run which is cut short has a bound to give.
"""

import time
from abc import abstractmethod
from collections.abc import Sequence
from functools import reduce
from math import factorial
from typing import Any

from puzzlecore._ordering.chains import ChainProblem
from puzzlecore._ordering.proof.insertion import proof_tally as tallies
from puzzlecore._ordering.proof.insertion.paths import first_path, order_at, path_to
from puzzlecore._ordering.proof.insertion.proof_tally import (
    BELOW_ALL,
    ROOT,
    UNDECIDED,
    Orders,
    Tally,
    best_of,
    leader,
    orders_in,
    undecided,
)
from puzzlecore._ordering.proof.insertion.proof_units import (
    RungUnit,
    Searcher,
    SettledRungUnit,
    Unit,
    is_ruled_out,
    new_search,
)
from puzzlecore._ordering.proof.insertion.rescoring import RescoringPlan, RescoringSearch
from puzzlecore._ordering.proof.insertion.search.proof_plan import ProofPlan
from puzzlecore._run.job import Job, Json, Outcome, RunState, Summary, Turn

# These number the units. Changing one makes a new scheme.
QUICK_ITEMS = 8  # Up to here the search is one unit. Each item more makes units a level deeper,
UNIT_DEPTH = 7  # down to this depth,
RUNG_DEPTH = 4  # or this one in a rung. A search with units no deeper than that has no rungs.
RUNGS = 28

# The root's bound, then each rung: how far it is above the best score, on a scale of ratios.
# The work grows steeply toward the bottom, where close rungs would slow every proof that ends.
PERCENTS = (100, *range(96, 60, -4), *range(60, 32, -2), 31, 28, 24, 20, 14)
FLOAT_BITS = 53  # Greater scores are cut to so many bits, to place the rungs.
LEAP_EFFORT = 200  # For each chain: the most to spend on going straight to the lowest rung.


class ProveJob(Job):
    """A puzzle's subclass has its `kind`, `parameters`, `result_of` and spelling.

    `start` is any order. A good one saves time, and none changes the result.
    """

    scheme = "insertion-1"
    evenly_paced = False

    empty = staticmethod(tallies.empty)
    combine = staticmethod(tallies.combine)

    def __init__(self, problem: ChainProblem, all_orders: bool, start: Sequence[int] = ()) -> None:
        self.problem, self.all_orders = problem, all_orders
        self._rescoring = problem.exact and RescoringPlan(problem, problem.exact.amounts)
        self._plan = self._rescoring.first[1] if self._rescoring else ProofPlan(problem)
        self.inserted = self._plan.inserted
        self._idle = [self._new_search()]
        self._root_bound = self._idle[0].first_bound
        self._start = Orders(score=BELOW_ALL, paths=[])
        self.start_from(start)
        self._leaps: dict[int, int | None] = {}  # By node: the height ruled out, if it was.

        self._depth = min(max(self._plan.size - QUICK_ITEMS, 0), UNIT_DEPTH)
        self._rungs = RUNGS if self._depth > RUNG_DEPTH else 0
        self.units: int = self._rungs * factorial(RUNG_DEPTH) + factorial(self._depth)
        self.quick = self.units == 1
        self.worker_bytes = self._plan.search_bytes

    def __reduce__(self) -> tuple[Any, ...]:
        start = order_at(bytes.fromhex(self._start["paths"][0]), self.inserted)
        return type(self), (self.problem, self.all_orders, start)

    @abstractmethod
    def result_parameters(self) -> dict[str, Json]:
        """All that `result_of` and `shown` read. Only a checkpoint needs the slow hash besides."""

    @classmethod
    @abstractmethod
    def shown(cls, parameters: dict[str, Json], best: Orders, bound: int | None) -> Summary:
        """The first of some orders, if there is one, and a bound, as users see them."""

    @staticmethod
    def check_state(state: RunState, size: int) -> None:
        """For `check_stored`, once the subclass has found the number of items."""
        for tally in _parts_of(state):
            tallies.check_tally(tally, size)
        for paused in state.paused.values():
            if len(bytes.fromhex(paused["path"])) != size:
                raise ValueError("a path has one gap for each item")

    def _new_search(self) -> Searcher:
        return RescoringSearch(self._rescoring) if self._rescoring else new_search(self._plan)

    def _obeys(self, path: bytes) -> bool:
        if self._plan.enforces_precedences:
            return True
        return self.problem.precedences.obeying(order := order_at(path, self.inserted)) == order

    def start_from(self, order: Sequence[int]) -> None:
        """Offer an order to beat. The items that it lacks go last.

        It is scored here, so the proof trusts nobody's figure.
        """
        order = self.problem.precedences.obeying(list(dict.fromkeys([*order, *self.inserted])))
        offer = Orders(score=self.problem.score(order), paths=[path_to(order, self.inserted).hex()])
        self._start = leader([self._start, offer])

    def _opening(self) -> Tally:
        """What is known before any unit. Each tally carries it, for those who have no chains."""
        ceilings = {ROOT: self._root_bound}
        if self._rescoring and self._rescoring.undecided:
            ceilings[UNDECIDED] = max(self._rescoring.undecided)
        return Tally(score=BELOW_ALL, paths=[], ceilings=ceilings, known=self._start)

    def work(self, units: range, turn: Turn) -> Outcome:
        deadline = time.monotonic() + turn.seconds
        try:
            search = self._idle.pop()
        except IndexError:
            search = self._new_search()
        earlier = orders_in(turn.so_far)
        done, tally, paused = 0, self._opening(), turn.paused
        tally["known"] = leader([self._start, *earlier])
        for number in units:
            unit = self._unit(number, [*earlier, *orders_in(tally)], paused, search, turn.stop)
            while not (finished := unit.advance(search, self._obeys, turn.stop)):
                if turn.stop[0] or time.monotonic() >= deadline:
                    break
            if not finished:
                begun = self.combine(self._opening(), unit.found)
                paused = {"path": unit.path.hex(), "tally": begun}
                break
            done, paused = done + 1, None
            if unit.found["paths"] or unit.found["ceilings"]:
                tally = self.combine(tally, unit.tally())
            if time.monotonic() >= deadline:
                break
        self._idle.append(search)
        return Outcome(done, self.combine(tally, self._opening()), paused)

    def release(self) -> None:
        self._idle.clear()

    def _unit(
        self, number: int, known: list[Orders], paused: Json, search: Searcher, stop: bytearray
    ) -> Unit:
        rung = min(number // factorial(RUNG_DEPTH), self._rungs)
        node, size = number - rung * factorial(RUNG_DEPTH), self._plan.size
        if rung == self._rungs:
            room = tallies.MAX_ORDERS + 1 if self.all_orders else 1
            return Unit(first_path(node, self._depth, size), self._depth, known, paused, room)
        best, path = leader(known)["score"], first_path(node, RUNG_DEPTH, size)
        # In a long list, even the high rungs cost much, and the lowest little more.
        if node not in self._leaps:
            lowest, effort = self._height(RUNGS - 1, best), LEAP_EFFORT * len(self._plan.weights)
            landed = is_ruled_out(search, path, RUNG_DEPTH, lowest, effort, stop)
            self._leaps[node] = lowest if landed else None
        if (height := self._leaps[node]) is not None:
            return SettledRungUnit(path, RUNG_DEPTH, known, paused, rung, height)
        return RungUnit(path, RUNG_DEPTH, known, paused, rung, self._height(rung, best))

    def _height(self, rung: int, best: int) -> int:
        """The score that a rung rules out. Any figure is sound; one above the root's is free."""
        shift = max(0, self._root_bound.bit_length() - FLOAT_BITS)
        root, best = self._root_bound >> shift, best >> shift
        ratio = root / max(best, 1)
        above, height = (
            int(max(best, 1) * ratio ** (percent / 100)) for percent in PERCENTS[rung : rung + 2]
        )
        return height << shift if best + 1 < height < above else self._root_bound + 1

    @staticmethod
    def outcome(tally: Tally) -> tuple[Orders, int | None]:
        """The best orders of a whole job, and a bound if it may have passed over any as good."""
        best = reduce(best_of, orders_in(tally))
        return best, undecided(tally) if undecided(tally) >= best["score"] else None

    def best_so_far(self, state: RunState) -> tuple[Orders, int]:
        """All that an unfinished run has found, and a bound on every order."""
        parts = [self._opening(), *_parts_of(state)]
        best = reduce(best_of, orders_in(*parts))
        return best, max(best["score"], undecided(*parts), min(_ceilings(parts, state)))

    @classmethod
    def with_slack(cls, state: RunState, slack: int) -> RunState:
        """The state of a search in which any order may score so much more than it seemed to."""
        _, bound = _best_and_bound(_parts_of(state), state)
        ceilings = {} if bound is None else {UNDECIDED: bound + slack}
        allowance = Tally(score=BELOW_ALL, paths=[], ceilings=ceilings)
        return state._replace(tally=cls.combine(state.tally, allowance))

    @staticmethod
    def root_bound(state: RunState) -> int:
        return max(part["ceilings"].get(ROOT, BELOW_ALL) for part in _parts_of(state))

    @classmethod
    def summary(cls, parameters: dict[str, Json], state: RunState) -> Summary:
        return cls.shown(parameters, *_best_and_bound(_parts_of(state), state))

    def live_summary(self, state: RunState) -> Summary:
        parts = [self._opening(), *_parts_of(state)]
        return self.shown(self.result_parameters(), *_best_and_bound(parts, state))

    @classmethod
    def agree(cls, first: Tally, second: Tally) -> bool | None:
        return tallies.agree(first, second)


def _parts_of(state: RunState) -> list[Tally]:
    return [state.tally, *(paused["tally"] for paused in state.paused.values())]


def _ceilings(parts: list[Tally], state: RunState) -> list[int]:
    """Scores that no order passes, unless it is among those found."""
    ceilings = [part["ceilings"][ROOT] for part in parts if ROOT in part["ceilings"]]
    if state.whole:  # A shard has only part of each rung.
        climbed = map(str, range(min(state.first_open // factorial(RUNG_DEPTH), RUNGS)))
        by_rung = state.tally["ceilings"]
        ceilings += [by_rung[rung] for rung in climbed if rung in by_rung]
    return ceilings


def _best_and_bound(parts: list[Tally], state: RunState) -> tuple[Orders, int | None]:
    best = leader(orders_in(*parts))
    ceilings = [best["score"]] if state.complete else _ceilings(parts, state)
    bound = max(best["score"], undecided(*parts), min(ceilings, default=BELOW_ALL))
    return best, bound if ceilings and bound > BELOW_ALL else None
