"""How far a job has come, as users see it."""

from dataclasses import dataclass
from typing import Any

from puzzlecore._run.checkpoint.provenance import Run
from puzzlecore._run.checkpoint.record import Record
from puzzlecore._run.job import Job, RunState


@dataclass(frozen=True, repr=False)
class Status:
    """How far a job, or one shard of it, has come.

    Attributes
    ----------
    kind, scheme : str
        The kind of job, such as "count", and the numbering of its units.
    parameters : dict
        All that decides its result.
    shard : (int, int)
        Shard I of K. A whole job is (0, 1).
    units : int or None
        In this shard. None for a run without end.
    done : int
        How many of them are finished.
    complete : bool
        Nothing is left to do in this shard.
    seconds : float
        Wall time so far, over all its runs.
    tally, divisor : int or None
        A count's sum so far. The count is the sum over all shards, divided by `divisor`.
    score, bound : number or None
        A search's best so far, and the most that a proof still allows in this shard.
    seconds_left : float or None
        At the pace so far. None if that pace tells nothing.
    runs : tuple of Run
        The calls and commands that worked on it. A file of format 1 records none.
    problem : str or None
        From `survey`: how it disagrees with another file.
    """

    __module__ = "puzzlecore.runs"

    kind: str
    scheme: str
    parameters: dict[str, Any]
    shard: tuple[int, int]
    units: int | None
    done: int
    complete: bool
    seconds: float
    tally: int | None
    divisor: int | None
    score: float | None
    bound: float | None
    seconds_left: float | None = None
    runs: tuple[Run, ...] = ()
    problem: str | None = None

    def __repr__(self) -> str:
        known = [name for name in ("tally", "score", "bound") if getattr(self, name) is not None]
        names = ["kind", "shard", "done", "units", "complete", *known]
        return f"Status({', '.join(f'{name}={getattr(self, name)!r}' for name in names)})"

    def __hash__(self) -> int:
        return hash((self.kind, self.scheme, self.shard, self.done))


def status_of(record: Record, job_type: type[Job], state: RunState) -> Status:
    summary, units = job_type.summary(record.parameters, state), record.shard.size(record.units)
    return Status(
        kind=record.kind,
        scheme=record.scheme,
        parameters=record.parameters,
        shard=(record.shard.first, record.shard.step),
        units=units,
        done=state.done,
        complete=state.complete,
        seconds=state.seconds,
        tally=summary.tally,
        divisor=summary.divisor,
        score=summary.score,
        bound=summary.bound,
        seconds_left=0.0 if state.complete else seconds_left(job_type, state, units),
        runs=tuple(record.runs),
    )


def seconds_left(job_type: type[Job], state: RunState, units: int | None) -> float | None:
    if units is None or not state.done or not job_type.evenly_paced:
        return None
    return state.seconds * (units - state.done) / state.done
