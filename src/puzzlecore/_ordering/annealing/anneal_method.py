"""What an annealing method is. Scores are whole points, of either sign."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import ClassVar, Generic, NamedTuple, Protocol, TypeAlias, TypeVar

from puzzlecore._run.job import Json

NEVER = 1 << 62  # No score, step or number of restarts is greater.

Records: TypeAlias = list[tuple[int, int]]  # The step and the score of each new best order.
GiveUp: TypeAlias = Callable[[], bool]  # Whether the worker's turn is over.


class OrderProblem(Protocol):
    @property
    def size(self) -> int:
        """The number of items."""

    def score(self, order: Sequence[int]) -> int: ...


Problem = TypeVar("Problem", bound=OrderProblem)


class AnnealSettings(NamedTuple):
    """All that decides the result of a run, beside its problem and its method."""

    seed: int
    restarts: int | None  # None goes on until the run is stopped.
    steps: int  # Of the first restart.
    target: int | None = None  # The run ends at the first order that scores this much.
    start: Sequence[int] | None = None  # Where each restart begins, if not at a random order.
    temperature: float | None = None  # In points.


class NotBuiltYetError(Exception):
    """The turn ended while tables were being built. The next call goes on from there."""


class Restart(ABC):
    """One independent annealing run, under way on one thread."""

    records: Records  # Since its step 0. The first is the score of its start.

    @property
    @abstractmethod
    def best_order(self) -> Sequence[int]:
        """At first its start, mended if the problem asks for that."""

    @property
    @abstractmethod
    def best_score(self) -> int | None:
        """None until it has advanced."""

    @abstractmethod
    def advance(self, stop: bytearray, give_up: GiveUp) -> bool:
        """Work for about a twentieth of a second, and say whether all its steps are taken.

        It returns sooner once `stop` is set, and at the very step that reaches the target. Where it
        pauses must not change its steps. It may raise `NotBuiltYetError`.
        """

    @abstractmethod
    def saved(self) -> dict[str, Json]:
        """For `AnnealMethod.resume`. The job adds "best", "best_score" and "records"."""


class AnnealMethod(ABC, Generic[Problem]):
    """One way to anneal. It has no state, so all jobs and threads share it."""

    name: ClassVar[str]
    scheme: ClassVar[str]  # Names its steps and its defaults, which never change once released.
    takes_temperature: ClassVar[bool] = False

    def suits(self, problem: Problem) -> bool:
        """Of the methods that have one name, the first that suits a problem is taken."""
        return True

    def check(self, problem: Problem) -> None:
        """Raise ValueError if the problem is past a limit of this method."""
        return

    @abstractmethod
    def default_steps(self, problem: Problem) -> int: ...

    @abstractmethod
    def default_restarts(self, problem: Problem) -> int: ...

    def steps_before(self, steps: int, restart: int) -> int:
        """Where a restart begins, with all laid end to end. The first has `steps`."""
        return steps * restart

    @abstractmethod
    def begin(
        self, problem: Problem, settings: AnnealSettings, number: int, order: list[int], random: int
    ) -> Restart:
        """The restart of this number, from an order and a random state of 64 bits."""

    @abstractmethod
    def resume(
        self, problem: Problem, settings: AnnealSettings, number: int, saved: dict[str, Json]
    ) -> Restart:
        """Raises ValueError, TypeError or KeyError unless `saved`, from a file, is sound."""
