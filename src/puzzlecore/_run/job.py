"""What a long job is: numbered, independent units, and a way to combine their results."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple, Self, TypeAlias

# Tallies and paused states go into checkpoints, so they hold only what JSON gives back unchanged:
# None, bool, int, float, str, lists, and dicts with string keys. Nobody changes one in place.
Json: TypeAlias = Any


class Turn(NamedTuple):
    """What a worker is told along with a batch of units."""

    stop: bytearray  # Its one byte is set when the run must end. Kernels poll it.
    seconds: float  # After about this long, return what there is, so that it can be saved.
    so_far: Json  # The tally of some units that all come before this batch.
    paused: Json = None  # Where the batch's first unit left off, if it was begun.


class Outcome(NamedTuple):
    """What came of a batch. The loop hands out the units that are left again."""

    done: int  # How many units, from the start of the batch, are finished.
    tally: Json  # Their combined result.
    paused: Json = None  # A dict: where the next unit left off, if it was begun and can resume.


class RunState(NamedTuple):
    """Where a run stands when it ends, for whatever reason."""

    tally: Json  # Of all finished units.
    complete: bool  # Nothing is left to do, in this shard if it is one.
    first_open: int  # Every unit before this one is finished, in a job that has one part.
    paused: dict[int, Json]  # By unit.
    seconds: float  # Wall time, with that of the runs that it resumed.
    done: int = 0  # How many units the tally holds.
    whole: bool = True  # It is of the whole job, and not of one shard of several.


class Summary(NamedTuple):
    """What a user may be told of a job that is under way. Each is None if it is not known."""

    tally: int | None = None  # The sum so far of a job that adds up,
    divisor: int | None = None  # and what the whole sum is divided by.
    order: Any = None  # The best so far of a job that searches, as its caller spells it,
    score: float | None = None  # its score,
    bound: float | None = None  # and the most that the units of this shard can hold.


class Job(ABC):
    """A long job. It is pickled for other processes, and shared by the threads of each."""

    kind: ClassVar[str]
    scheme: str  # Names the numbering of units and the meaning of tallies. Fixed once released.
    schemes: ClassVar[tuple[str, ...]] = ()  # All that a checkpoint of this kind may have.
    units: int | None  # None when the job goes on until it is stopped.
    quick = False  # Over so soon that starting a thread would cost more than it saves.
    punctual = False  # `work` returns within about `turn.seconds`, since a unit can pause.
    evenly_paced: ClassVar[bool] = True  # The pace of the units so far predicts that of the rest.
    parts = 1  # A checkpoint keeps a tally for each. Only a `SummingJob` has more.
    worker_bytes = 0  # The most memory that one thread in `work` needs.
    # The parameter that equals `units`, if a checkpoint may go on with a greater one. No unit and
    # no tally may depend on it.
    extended_by: ClassVar[str | None] = None
    hashed: ClassVar[Mapping[str, str]] = {}  # What messages call the parameters that are hashes.

    @abstractmethod
    def parameters(self) -> dict[str, Json]:
        """All that decides the result. A checkpoint resumes only a job with equal parameters."""

    @abstractmethod
    def work(self, units: range, turn: Turn) -> Outcome:
        """Do the units in order. The range has a step in a shard, or in a job with parts."""

    @staticmethod
    @abstractmethod
    def empty() -> Json:
        """The tally of no units."""

    @staticmethod
    @abstractmethod
    def combine(first: Json, second: Json) -> Json:
        """The tally of two disjoint sets of units. It is associative and commutative."""

    @classmethod
    def check_stored(cls, parameters: dict[str, Json], state: RunState) -> None:
        """Raise if a value from a file has the wrong type or range. `fields` has the checks."""
        return

    @classmethod
    def vouched_for(cls, parameters: dict[str, Json], state: RunState) -> RunState:
        """What `status` and `merge` may rely on in a file that began in format 1."""
        return state

    @classmethod
    def shown_parameters(cls, parameters: dict[str, Json]) -> dict[str, Json]:
        """What `status` tells people of the job."""
        return parameters

    @classmethod
    def result_of(cls, parameters: dict[str, Json], tally: Json) -> Any:
        """What the public call returns, from what the checkpoints of a whole job hold."""
        return tally

    def result(self, state: RunState) -> Any:
        """What the public call returns for a run that is complete, or whose time is up."""
        return self.result_of(self.parameters(), state.tally)

    def result_so_far(self, state: RunState) -> Any:
        """The result of an interrupted run. None if a part of the job says nothing."""
        return None

    def settled(self, tally: Json) -> bool:
        """Whether the units after those in the tally are not needed.

        `work` must end its batch at the unit that settles it, so that the result does not depend
        on how units were batched.
        """
        return False

    def release(self) -> None:
        """Free the memory kept for later batches. Other threads may be in `work` meanwhile."""
        return

    @classmethod
    def summary(cls, parameters: dict[str, Json], state: RunState) -> Summary:
        """From what a checkpoint holds, and quickly."""
        return Summary()

    def live_summary(self, state: RunState) -> Summary:
        """For a job that knows more than its checkpoint. Other threads are in `work` meanwhile."""
        return self.summary(self.parameters(), state)

    @classmethod
    def all_found(cls, parameters: dict[str, Json], state: RunState) -> Json:
        """The tally to merge. A job without end may add what its paused units have found."""
        return state.tally

    @classmethod
    def agree(cls, first: Json, second: Json) -> bool | None:
        """Whether two runs' tallies of the same units can both be right. None if nothing shows."""
        return bool(first == second)


class SummingJob(Job):
    """A job whose tallies are sums: an int, or a list of them. Any units can be counted again."""

    units: int
    result_key: ClassVar[str]  # What a manifest calls the result.
    method_parameters: ClassVar[tuple[str, ...]]  # They change the units, and not the result.

    @classmethod
    @abstractmethod
    def from_parameters(cls, parameters: dict[str, Json]) -> Self:
        """The job that wrote a checkpoint."""

    @classmethod
    def method_option(cls, scheme: str, parameters: dict[str, Json]) -> str:
        """The `method` that gives a new shard the units of a file that has these."""
        return str(parameters["method"])
