"""The memetic method on a matrix: how its restarts grow, and how one pauses."""

import base64
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlecore._ordering.annealing.anneal_method import (
    NEVER,
    AnnealMethod,
    AnnealSettings,
    GiveUp,
    Records,
    Restart,
)
from puzzlecore._ordering.annealing.pairwise.margin_table import MarginTable
from puzzlecore._run.fields import whole
from puzzlecore._run.job import Json
from puzzlecore._simd import kernel

if TYPE_CHECKING:
    from puzzlecore._ordering.annealing.pairwise import breeder as _breeder
else:
    _breeder = kernel("_ordering.annealing.pairwise.breeder")

FIRST_STEPS = 256
# Restarts double in length. Later they double less often, so that many workers all finish some.
QUICK_DOUBLINGS = 12
RESTARTS_A_SLOW_DOUBLING = 8
MOST_DOUBLINGS = 18

LONE_STEPS_AN_ITEM = 16  # In a shorter restart, one long cooling does better than a population.
MEMBERS_A_ROOT = 1 / 4  # A population has this many for the square root of its steps.
MOST_MEMBERS = 256
MOST_MEMBER_ITEMS = 1 << 19  # Of all members together, since each pause writes them out.
FOUNDING_SHARE = 8  # The founders take one step in so many, at most.
ITEMS_A_FOUNDER_SWEEP = 8  # Founders that cool for longer come out too much alike.
CHILD_SWEEPS = 12
FOUNDER_HEAT = 1 / 8  # The first temperatures, in each item's own scale. They fall evenly to 0.
CHILD_HEAT = 1 / 18
NICHE = 0.6  # At first, near is within this share of the distance between founders.

CELLS_A_CALL = 1 << 27  # Surveyed between looks at the clock: about a fortieth of a second.
MOVE_CELLS = 500  # What moving an item costs, in cells surveyed.
DEFAULT_CELLS = 1 << 34  # Surveyed in a run without options: a few seconds.
DEFAULT_STEPS_A_CELL = 16  # A small matrix needs less.


class PairwisePlan(NamedTuple):
    steps: int
    capacity: int  # Of the population.
    founder_sweeps: int  # The hot ones of each founder,
    child_sweeps: int  # and the most of a child.
    founder_heat: float
    child_heat: float
    niche: float
    target: int

    @classmethod
    def of(cls, size: int, steps: int, target: int | None) -> "PairwisePlan":
        capacity, sweeps = 1, steps - steps // 8
        if steps > LONE_STEPS_AN_ITEM * size:
            most = min(MOST_MEMBERS, MOST_MEMBER_ITEMS // max(size, 1))
            capacity = max(1, min(most, int(math.isqrt(steps) * MEMBERS_A_ROOT)))
            sweeps = min(steps // (FOUNDING_SHARE * capacity), size // ITEMS_A_FOUNDER_SWEEP)
        heats = FOUNDER_HEAT, CHILD_HEAT
        target = NEVER if target is None else target
        return cls(steps, capacity, max(1, sweeps), CHILD_SWEEPS, *heats, NICHE, target)


class BreederState(NamedTuple):
    """All that a restart needs in order to go on."""

    step: int
    cooling: int  # The hot sweeps that `order` has yet to take.
    random: int
    spread: int  # The sum of the distances from each founder to the one before.
    order: NDArray[np.uint16]
    best_order: NDArray[np.uint16]
    best_score: int
    members: NDArray[np.uint16]  # An order in each row.
    scores: list[int]

    def saved(self) -> dict[str, Json]:
        orders = np.vstack([self.order, self.best_order, self.members]).astype("<u2")
        numbers = {name: getattr(self, name) for name in ("step", "cooling", "random", "spread")}
        return numbers | {
            "orders": base64.b64encode(orders.tobytes()).decode(),
            "scores": self.scores,
        }

    @classmethod
    def loaded(cls, saved: dict[str, Json], size: int, plan: PairwisePlan) -> "BreederState":
        """Raises ValueError, TypeError or KeyError unless it is sound."""
        scores = [whole(score, -NEVER) for score in saved["scores"]]
        orders = np.frombuffer(base64.b64decode(saved["orders"], validate=True), "<u2")
        orders = orders.reshape(len(scores) + 2, size)
        if len(scores) > plan.capacity or (np.sort(orders) != np.arange(size)).any():
            raise ValueError("an order lacks a row, or the population is too large")
        sweeps = plan.founder_sweeps if len(scores) < plan.capacity else plan.child_sweeps
        return cls(
            step=whole(saved["step"], 0, plan.steps),
            cooling=whole(saved["cooling"], 0, sweeps),
            random=whole(saved["random"], 0, (1 << 64) - 1),
            spread=whole(saved["spread"], 0, len(scores) * size**2),
            order=orders[0],
            best_order=orders[1],
            best_score=whole(saved["best_score"], -NEVER),
            members=orders[2:],
            scores=scores,
        )


class PairwiseRestart(Restart):
    def __init__(
        self, table: MarginTable, plan: PairwisePlan, state: BreederState, records: Records
    ) -> None:
        self._table, self._plan, self._state, self.records = table, plan, state, records
        self._breeder: _breeder.Breeder | None = None

    @classmethod
    def at(
        cls,
        table: MarginTable,
        plan: PairwisePlan,
        start: Sequence[int],
        random: int,
        is_cold: bool,
    ) -> "PairwiseRestart":
        """If `is_cold`, the start climbs as it is, which gives a fair order soonest."""
        order = np.array(table.sorted_by_component(start), np.uint16)
        score, nobody = table.score(order.tolist()), np.zeros((0, table.size), np.uint16)
        cooling = 0 if is_cold else plan.founder_sweeps
        state = BreederState(0, cooling, random, 0, order, order, score, nobody, [])
        return cls(table, plan, state, [(0, score)])

    @property
    def step(self) -> int:
        return self._state.step

    @property
    def best_order(self) -> list[int]:
        order: list[int] = self._state.best_order.tolist()
        return order

    @property
    def best_score(self) -> int:
        return self._state.best_score

    def advance(self, stop: bytearray, give_up: GiveUp) -> bool:
        size, plan = self._table.size, self._plan
        if self.best_score >= min(plan.target, self._table.top):
            return True
        if self._breeder is None:
            self._breeder = _breeder.Breeder(self._table, plan, self._state)
        until = min(plan.steps, self._state.step + max(1, CELLS_A_CALL // sweep_cells(size)))
        step, records = self._breeder.advance(until, stop)
        self._state, self.records = BreederState(*self._breeder.state()), self.records + records
        return step >= plan.steps

    def saved(self) -> dict[str, Json]:
        return self._state.saved()


class PairwiseMethod(AnnealMethod[MarginTable]):
    name = "pairwise"
    scheme = "pairwise-1"

    def default_steps(self, problem: MarginTable) -> int:
        return FIRST_STEPS

    def default_restarts(self, problem: MarginTable) -> int:
        size = max(problem.size, 1)
        steps = min(DEFAULT_STEPS_A_CELL * size**2, DEFAULT_CELLS // sweep_cells(size))
        return max(2, (steps // FIRST_STEPS).bit_length())

    def steps_before(self, steps: int, restart: int) -> int:
        growing = min(restart, QUICK_DOUBLINGS + RESTARTS_A_SLOW_DOUBLING * MOST_DOUBLINGS)
        grown = (restart - growing) * restart_steps(steps, growing)
        return grown + sum(restart_steps(steps, number) for number in range(growing))

    def begin(
        self,
        problem: MarginTable,
        settings: AnnealSettings,
        number: int,
        order: list[int],
        random: int,
    ) -> PairwiseRestart:
        plan = self.plan(problem.size, settings, number)
        if number == 0 and settings.start is None:
            order = problem.sorted_by_lead(order)
        is_cold = number == 0 or (settings.start is not None and plan.capacity > 1)
        return PairwiseRestart.at(problem, plan, order, random, is_cold)

    def resume(
        self, problem: MarginTable, settings: AnnealSettings, number: int, saved: dict[str, Json]
    ) -> PairwiseRestart:
        plan = self.plan(problem.size, settings, number)
        records = [(step, score) for step, score in saved["records"]]
        return PairwiseRestart(
            problem, plan, BreederState.loaded(saved, problem.size, plan), records
        )

    @staticmethod
    def plan(size: int, settings: AnnealSettings, number: int) -> PairwisePlan:
        return PairwisePlan.of(size, restart_steps(settings.steps, number), settings.target)


def restart_steps(first_steps: int, number: int) -> int:
    slow = max(0, number - QUICK_DOUBLINGS) // RESTARTS_A_SLOW_DOUBLING
    return first_steps << min(min(number, QUICK_DOUBLINGS) + slow, MOST_DOUBLINGS)


def sweep_cells(size: int) -> int:
    """The cost of a sweep, in cells surveyed."""
    return size * (size + MOVE_CELLS)
