"""Breed orders whose children cool by reinsertion.

How hard a problem is cannot be known beforehand, so restarts grow: the kth has k² times the steps
of the first, and more members.
"""

import math
from typing import TYPE_CHECKING, ClassVar

import numpy as np
from numpy.typing import NDArray

from puzzlecore._ordering.annealing.anneal_method import NEVER, AnnealSettings, GiveUp
from puzzlecore._ordering.annealing.memetic import breeding
from puzzlecore._ordering.annealing.memetic.breeding_state import BreedingPlan, PopulationState
from puzzlecore._ordering.annealing.reinsert.reinsert_tables import move_losses, walker_at
from puzzlecore._ordering.annealing.walks.schedule import SHAKEN_HOT
from puzzlecore._ordering.annealing.walks.walk_method import WalkMethod, WalkRestart
from puzzlecore._ordering.annealing.walks.walk_state import WalkState
from puzzlecore._ordering.chains import ChainProblem, Chains
from puzzlecore._run.job import Json

if TYPE_CHECKING:
    from puzzlecore._ordering.annealing.walks.walk import Walker

LAST_GROWTH = 32  # Restarts after this many are all alike.
MOST_MEMBERS = 192
CHILD_HEATS = (1, 1 / 2, 2)  # Times SHAKEN_HOT. Which one suits a problem varies.
CHILD_COOLING = 1.1  # Over its one warm sweep, to a third.


class MemeticMethod(WalkMethod):
    name = "memetic"
    scheme = "memetic-1"
    first_sweeps: ClassVar[int] = 200
    first_members: ClassVar[int] = 1  # One is quickest on an easy problem.
    more_members: ClassVar[int] = 3  # With each restart.

    def default_steps(self, problem: ChainProblem) -> int:
        return self.first_sweeps * problem.size

    def default_restarts(self, problem: ChainProblem) -> int:
        return 4

    def steps_before(self, steps: int, restart: int) -> int:
        growing = min(restart, LAST_GROWTH)
        first = sum(_restart_steps(steps, earlier) for earlier in range(growing))
        return first + (restart - growing) * _restart_steps(steps, growing)

    def new_restart(
        self, problem: ChainProblem, settings: AnnealSettings, number: int
    ) -> WalkRestart:
        return BreedingRestart(self, problem, settings, number)

    def heats(self, chains: Chains, give_up: GiveUp) -> NDArray[np.float64]:
        typical, by_item = move_losses(chains, give_up)
        # At one temperature for all, heavy items are frozen while light ones are molten.
        scales = np.array([[typical] * chains.size, [math.sqrt(typical * x) for x in by_item]])
        return np.concatenate([scales * (SHAKEN_HOT * by) for by in CHILD_HEATS])

    def walker(self, chains: Chains, step: int, give_up: GiveUp) -> "tuple[Walker, int]":
        """The kernel for a walk at this step, and the step up to which it serves."""
        return walker_at(chains, step, give_up)


def _restart_steps(steps: int, restart: int) -> int:
    return min(steps * min(restart + 1, LAST_GROWTH) ** 2, NEVER)


class BreedingRestart(WalkRestart):
    def __init__(
        self, method: MemeticMethod, problem: ChainProblem, settings: AnnealSettings, number: int
    ) -> None:
        super().__init__(problem, settings)
        self.method, self.number, self.population = method, number, PopulationState()
        self._plan: BreedingPlan | None = None  # It needs tables, and so waits for `advance`.

    def saved(self) -> dict[str, Json]:
        return super().saved() | {"brood": self.population.saved()}

    def load(self, saved: dict[str, Json]) -> None:
        super().load(saved)
        if "brood" in saved:
            self.population = PopulationState.loaded(saved["brood"], self.chains.size)

    def _planned(self, give_up: GiveUp) -> BreedingPlan:
        method = self.method
        members = method.first_members + method.more_members * min(self.number, LAST_GROWTH - 1)
        return BreedingPlan(
            min(members, MOST_MEMBERS),
            _restart_steps(self.settings.steps, self.number),
            method.heats(self.chains, give_up),
            CHILD_COOLING / self.chains.size,
        )

    def advance(self, stop: bytearray, give_up: GiveUp) -> bool:
        self._plan = self._plan or self._planned(give_up)
        plan = self._plan._replace(target=self.target)
        walker, serves_until = self.method.walker(self.chains, self.state.step, give_up)
        until = min(plan.steps, self.next_pause(self.method.step_cost), serves_until)
        (fields, records), population = breeding.advance(
            walker, self.state, self.population, plan, until, stop, self.before
        )
        self.state, self.population = WalkState(*fields), PopulationState(*population)
        self.records += records
        return self.state.step >= plan.steps
