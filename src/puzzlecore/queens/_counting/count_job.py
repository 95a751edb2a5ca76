"""A count as a long job."""

import time
from abc import abstractmethod
from typing import Any, ClassVar, Self

from puzzlecore._run.job import Job, Json, Outcome, RunState, Summary, Turn
from puzzlecore.queens._counting.backtrack.backtrack_method import SYMMETRIC
from puzzlecore.queens._counting.choice import METHODS, CountPlan, schemes_of

QUICK_N = 13  # Up to here a count takes milliseconds.
QUICK_COST = 3e6  # And so does one that is predicted to take fewer nanoseconds.


class PlannedJob(Job):
    """A job that adds up the units of a plan."""

    schemes: ClassVar[tuple[str, ...]]  # All that its checkpoints may have.
    units: int

    def __init__(self, plan: CountPlan) -> None:
        self._plan, self.scheme = plan, plan.scheme

    @classmethod
    def from_parameters(cls, parameters: dict[str, Json]) -> Self:
        """The job that wrote a checkpoint."""
        return cls(CountPlan.from_parameters(parameters))

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_parameters, (self.parameters(),)

    def parameters(self) -> dict[str, Json]:
        return self._plan.parameters()

    def work(self, units: range, turn: Turn) -> Outcome:
        deadline = time.monotonic() + turn.seconds
        done, tally = 0, self.empty()
        while done < len(units):
            finished, found = self._next_call(units[done:], turn.stop)
            if turn.stop[0]:
                break
            done, tally = done + finished, self.combine(tally, found)
            if time.monotonic() >= deadline:
                break
        return Outcome(done, tally)

    @abstractmethod
    def _next_call(self, units: range, stop: bytearray) -> tuple[int, Json]:
        """Do a few of the first units. Return how many, and their tally."""


class CountJob(PlannedJob):
    kind = "count"
    parts = 3600
    schemes = schemes_of([*METHODS, SYMMETRIC])

    def __init__(self, plan: CountPlan) -> None:
        super().__init__(plan)
        self._lists = plan.units()
        self.units = sum(listed.size for listed in self._lists)
        self.quick = plan.question.n <= QUICK_N or plan.cost < QUICK_COST
        self.worker_bytes = max(listed.worker_bytes for listed in self._lists)

    def _next_call(self, units: range, stop: bytearray) -> tuple[int, int]:
        for listed in self._lists:
            if units.start < listed.size:
                break
            units = range(units.start - listed.size, units.stop - listed.size, units.step)
        part = range(units.start, min(units.stop, listed.size), units.step)[: listed.units_a_call]
        return len(part), listed.count(part, stop)

    def release(self) -> None:
        for listed in self._lists:
            listed.release()

    @staticmethod
    def empty() -> int:
        return 0

    @staticmethod
    def combine(first: int, second: int) -> int:
        return first + second

    @classmethod
    def result_of(cls, parameters: dict[str, Json], tally: int) -> int:
        return CountPlan.from_parameters(parameters).count_of(tally)

    @classmethod
    def summary(cls, parameters: dict[str, Json], state: RunState) -> Summary:
        return Summary(tally=state.tally, divisor=CountPlan.from_parameters(parameters).divisor())
