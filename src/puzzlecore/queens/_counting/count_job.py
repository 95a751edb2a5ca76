"""A count as a long job."""

import time
from abc import abstractmethod
from typing import Any, Self

from puzzlecore._run.fields import typed
from puzzlecore._run.job import Json, Outcome, RunState, Summary, SummingJob, Turn
from puzzlecore.queens._counting.backtrack.backtrack_method import SYMMETRIC
from puzzlecore.queens._counting.choice import METHODS, CountPlan, schemes_of

QUICK_N = 13  # Up to here a count takes milliseconds.
QUICK_COST = 3e6  # And so does one that is predicted to take fewer nanoseconds.
# A checkpoint's parts. The number has many divisors, so that most shards hold whole parts. Each
# costs a few calls, which would show in a count of seconds, so smaller boards have a tenth as many.
MANY_PARTS = 3600
MANY_PARTS_N = 22


class PlannedJob(SummingJob):
    """A job that adds up the units of a plan."""

    method_parameters = ("method", "image")

    def __init__(self, plan: CountPlan) -> None:
        self._plan, self.scheme = plan, plan.scheme

    @classmethod
    def from_parameters(cls, parameters: dict[str, Json]) -> Self:
        """The job that wrote a checkpoint."""
        return cls(CountPlan.from_parameters(parameters))

    @classmethod
    def check_stored(cls, parameters: dict[str, Json], state: RunState) -> None:
        typed(parameters["unique"], bool)
        if CountPlan.from_parameters(parameters).parameters() != parameters:
            raise ValueError("no job writes these parameters")

    @classmethod
    def method_option(cls, scheme: str, parameters: dict[str, Json]) -> str:
        """With constraints, a method's name would leave the choice of an image open."""
        return scheme if parameters["fixed"] or parameters["blocked"] else parameters["method"]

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
    kind = result_key = "count"
    schemes = schemes_of([*METHODS, SYMMETRIC])

    def __init__(self, plan: CountPlan) -> None:
        super().__init__(plan)
        self._lists = plan.units()
        self.units = sum(listed.size for listed in self._lists)
        self.quick = plan.question.n <= QUICK_N or plan.cost < QUICK_COST
        self.parts = MANY_PARTS if plan.question.n >= MANY_PARTS_N else MANY_PARTS // 10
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
