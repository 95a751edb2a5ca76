"""Methods whose restart is one walk, taken further by a kernel a call at a time."""

from abc import abstractmethod
from typing import TYPE_CHECKING, ClassVar

from puzzlecore._ordering.annealing.anneal_method import (
    NEVER,
    AnnealMethod,
    AnnealSettings,
    GiveUp,
    Restart,
)
from puzzlecore._ordering.annealing.walks.rescored_restart import RescoredRestart
from puzzlecore._ordering.annealing.walks.schedule import Schedule
from puzzlecore._ordering.annealing.walks.walk_state import WalkState, check_counts, check_scores
from puzzlecore._ordering.chains import ChainProblem, Chains
from puzzlecore._run.job import Json

if TYPE_CHECKING:
    from puzzlecore._ordering.annealing.walks.walk import ChainWalker

WORK_A_CALL = 1 << 28  # Steps times chains between looks at the clock: a twentieth of a second.
STEP_OVERHEAD = 5000  # What a step costs beside its chains, in chains.


class WalkRestart(Restart):
    state: WalkState  # Set by `WalkMethod.begin`, or by `load`.

    def __init__(self, problem: ChainProblem, settings: AnnealSettings) -> None:
        self.chains, self.before = problem.chains, problem.precedences.table
        self.settings, self.records = settings, []
        self.target = NEVER if settings.target is None else min(settings.target, NEVER)

    @property
    def best_order(self) -> bytes:
        return self.state.best_order

    @property
    def best_score(self) -> int | None:
        return self.state.best_score

    def saved(self) -> dict[str, Json]:
        return self.state.saved()

    def load(self, saved: dict[str, Json]) -> None:
        self.state = WalkState.loaded(saved, self.chains.size)
        self.records = [(step, score) for step, score in saved["records"]]
        check_counts(step for step, _ in self.records)
        check_scores(score for _, score in self.records)

    def next_pause(self, step_cost: int) -> int:
        """The step at which to look at the clock again."""
        steps = WORK_A_CALL // (step_cost * (len(self.chains) + STEP_OVERHEAD))
        return self.state.step + max(self.chains.size, steps)


class WalkMethod(AnnealMethod[ChainProblem]):
    step_cost: ClassVar[int] = 1  # In steps of reinsertion.

    @abstractmethod
    def new_restart(
        self, problem: ChainProblem, settings: AnnealSettings, number: int
    ) -> WalkRestart: ...

    def begin(
        self,
        problem: ChainProblem,
        settings: AnnealSettings,
        number: int,
        order: list[int],
        random: int,
    ) -> Restart:
        restart = self.new_restart(problem, settings, number)
        restart.state = WalkState.at(bytes(problem.precedences.obeying(order)), random)
        return _as_scored(restart, problem)

    def resume(
        self, problem: ChainProblem, settings: AnnealSettings, number: int, saved: dict[str, Json]
    ) -> Restart:
        restart = self.new_restart(problem, settings, number)
        restart.load(saved if problem.exact is None else saved["rounded"])
        return _as_scored(restart, problem)


def _as_scored(walk: WalkRestart, problem: ChainProblem) -> Restart:
    return walk if problem.exact is None else RescoredRestart(walk, problem, problem.exact)


class CoolingMethod(WalkMethod):
    """One whose walk follows a schedule of temperatures."""

    takes_temperature = True

    @abstractmethod
    def schedule(self, chains: Chains, settings: AnnealSettings, give_up: GiveUp) -> Schedule:
        """For a walk that is not greedy."""

    @abstractmethod
    def walker(self, chains: Chains, step: int, give_up: GiveUp) -> "tuple[ChainWalker, int]":
        """The kernel for a walk at this step, and the step up to which it serves."""

    def new_restart(
        self, problem: ChainProblem, settings: AnnealSettings, number: int
    ) -> WalkRestart:
        return CoolingRestart(self, problem, settings)


class CoolingRestart(WalkRestart):
    def __init__(
        self, method: CoolingMethod, problem: ChainProblem, settings: AnnealSettings
    ) -> None:
        super().__init__(problem, settings)
        self.method = method
        self._schedule: Schedule | None = None  # It needs tables, and so waits for `advance`.

    def advance(self, stop: bytearray, give_up: GiveUp) -> bool:
        method, settings = self.method, self.settings
        if self._schedule is None:
            is_greedy = settings.temperature == 0 or settings.steps == 0
            self._schedule = (
                Schedule() if is_greedy else method.schedule(self.chains, settings, give_up)
            )
        schedule = self._schedule._replace(target=self.target)
        walker, serves_until = method.walker(self.chains, self.state.step, give_up)
        until = min(settings.steps, self.next_pause(method.step_cost), serves_until)
        fields, records = walker.advance(self.state, schedule, until, stop, self.before)
        self.state = WalkState(*fields)
        self.records += records
        return self.state.step >= settings.steps
