"""The exact search as a long job.

The units are a ladder of *rungs*, then the search itself. A rung shows that no order reaches some
score well above the best, so that a run which is cut short has a bound to give.
"""

import time
from collections.abc import Sequence
from functools import reduce
from math import factorial
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from puzzlecore._ordering.proof import tally as tallies
from puzzlecore._ordering.proof.paths import first_path, order_at, path_to
from puzzlecore._ordering.proof.plan import Plan
from puzzlecore._ordering.proof.tally import ROOT, Orders, Tally, best_of, leader, orders_in
from puzzlecore._ordering.proof.units import (
    RungUnit,
    SettledRungUnit,
    Unit,
    is_ruled_out,
    new_search,
)
from puzzlecore._run.job import Job, Json, Outcome, RunState, Summary, Turn
from puzzlecore.alphabet._keep import Rules
from puzzlecore.alphabet._lists.scale import Scale

if TYPE_CHECKING:
    from puzzlecore._ordering.proof.search32 import Search

# These number the units. Changing one makes a new scheme.
QUICK_LETTERS = 8  # Up to here the search is one unit. Each letter more makes units a level deeper,
UNIT_DEPTH = 7  # down to this depth,
RUNG_DEPTH = 4  # or this one in a rung. A search with units no deeper than that has no rungs.
RUNGS = 28

# The root's bound, then each rung: how far it is above the best score, on a scale of ratios.
# The work grows steeply toward the bottom, where close rungs would slow every proof that ends.
PERCENTS = (100, *range(96, 60, -4), *range(60, 32, -2), 31, 28, 24, 20, 14)
LEAP_EFFORT = 200  # For each word: the most to spend on going straight to the lowest rung.


class ProveJob(Job):
    """`start` is any order of the codes. A good one saves time, and none changes the result."""

    kind = "prove"
    scheme = "insertion-1"
    hashed = MappingProxyType({"words_sha256": "word list"})
    evenly_paced = False

    empty = staticmethod(tallies.empty)
    combine = staticmethod(tallies.combine)

    def __init__(self, rules: Rules, all_orders: bool, start: Sequence[int] = ()) -> None:
        self._rules = rules
        self._all_orders = all_orders
        self._plan = Plan(rules)
        self._letters = rules.chains.spell(self._plan.inserted)
        self._idle = [new_search(self._plan)]
        self._root_bound = self._idle[0].first_bound
        self._start = Orders(score=-1, paths=[])
        self.start_from(start)
        self._leaps: dict[int, int | None] = {}  # By node: the height ruled out, if it was.

        self._depth = min(max(self._plan.size - QUICK_LETTERS, 0), UNIT_DEPTH)
        self._rungs = RUNGS if self._depth > RUNG_DEPTH else 0
        self.units: int = self._rungs * factorial(RUNG_DEPTH) + factorial(self._depth)
        self.quick = self.units == 1
        self.worker_bytes = self._plan.search_bytes

    def __reduce__(self) -> tuple[Any, ...]:
        start = self._codes_at(bytes.fromhex(self._start["paths"][0]))
        return ProveJob, (self._rules, self._all_orders, start)

    def _codes_at(self, path: bytes) -> list[int]:
        return list(map(self._rules.chains.letters.index, order_at(path, self._letters)))

    def _obeys(self, path: bytes) -> bool:
        if self._plan.enforces_rules:
            return True
        return self._rules.obeying(order := self._codes_at(path)) == order

    def start_from(self, order: Sequence[int]) -> None:
        """Offer an order to beat. The letters that it lacks go last.

        It is scored here, so the proof trusts nobody's figure.
        """
        chains = self._rules.chains
        order = self._rules.obeying(list(dict.fromkeys([*order, *self._plan.inserted])))
        score = int(chains.weights[chains.kept(order)].sum())
        offer = Orders(score=score, paths=[path_to(chains.spell(order), self._letters).hex()])
        self._start = leader([self._start, offer])

    def parameters(self) -> dict[str, Json]:
        chains = self._rules.chains
        own = {"letters": self._letters, "all_orders": self._all_orders}
        return {**chains.parameters(), **own, **self._rules.parameters()}

    def result_parameters(self) -> dict[str, Json]:
        """Those that turn a tally into a result. The list's hash, which takes time, is left out."""
        decimals = self._rules.chains.scale.decimals
        return {"letters": self._letters, "all_orders": self._all_orders, "decimals": decimals}

    def _opening(self) -> Tally:
        """What is known before any unit. Each tally carries it, for those who have no word list."""
        return Tally(score=-1, paths=[], ceilings={ROOT: self._root_bound}, known=self._start)

    def work(self, units: range, turn: Turn) -> Outcome:
        deadline = time.monotonic() + turn.seconds
        try:
            search = self._idle.pop()
        except IndexError:
            search = new_search(self._plan)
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
        return Outcome(done, tally, paused)

    def release(self) -> None:
        self._idle.clear()

    def _unit(
        self, number: int, known: list[Orders], paused: Json, search: "Search", stop: bytearray
    ) -> Unit:
        rung = min(number // factorial(RUNG_DEPTH), self._rungs)
        node, size = number - rung * factorial(RUNG_DEPTH), self._plan.size
        if rung == self._rungs:
            room = tallies.MAX_ORDERS + 1 if self._all_orders else 1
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
        ratio = self._root_bound / max(best, 1)
        above, height = (
            int(max(best, 1) * ratio ** (percent / 100)) for percent in PERCENTS[rung : rung + 2]
        )
        return height if best + 1 < height < above else self._root_bound + 1

    def best_so_far(self, standing: RunState) -> tuple[Orders, int]:
        """All that an unfinished run has found, and a bound on every order."""
        parts = [self._opening(), *_parts_of(standing)]
        best = reduce(best_of, orders_in(*parts))
        return best, max(best["score"], min(_ceilings(parts, standing)))

    @classmethod
    def summary(cls, parameters: dict[str, Json], standing: RunState) -> Summary:
        return _summary(parameters, _parts_of(standing), standing)

    def live_summary(self, standing: RunState) -> Summary:
        parts = [self._opening(), *_parts_of(standing)]
        return _summary(self.result_parameters(), parts, standing)

    @classmethod
    def agree(cls, first: Tally, second: Tally) -> bool | None:
        return tallies.agree(first, second)


def _parts_of(standing: RunState) -> list[Tally]:
    return [standing.tally, *(paused["tally"] for paused in standing.paused.values())]


def _ceilings(parts: list[Tally], standing: RunState) -> list[int]:
    """Scores that no order passes, unless it is among those found."""
    ceilings = [part["ceilings"][ROOT] for part in parts if ROOT in part["ceilings"]]
    if standing.whole:  # A shard has only part of each rung.
        climbed = map(str, range(min(standing.first_open // factorial(RUNG_DEPTH), RUNGS)))
        by_rung = standing.tally["ceilings"]
        ceilings += [by_rung[rung] for rung in climbed if rung in by_rung]
    return ceilings


def _summary(parameters: dict[str, Json], parts: list[Tally], standing: RunState) -> Summary:
    best, scale = leader(orders_in(*parts)), Scale.of(parameters)
    ceilings = [best["score"]] if standing.complete else _ceilings(parts, standing)
    bound = max(best["score"], min(ceilings)) if ceilings else -1
    summary = Summary(bound=scale.score(bound) if bound >= 0 else None)
    if not best["paths"]:
        return summary
    order = order_at(bytes.fromhex(best["paths"][0]), parameters["letters"])
    return summary._replace(order=order, score=scale.score(best["score"]))
