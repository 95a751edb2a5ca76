"""How far a job has come, as users see it."""

from dataclasses import dataclass
from typing import Any

from puzzlecore._run.job import Job, Json, RunState
from puzzlecore._run.options import Shard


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
        Part I of K. A whole job is (0, 1).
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

    def __repr__(self) -> str:
        known = [name for name in ("tally", "score", "bound") if getattr(self, name) is not None]
        names = ["kind", "shard", "done", "units", "complete", *known]
        return f"Status({', '.join(f'{name}={getattr(self, name)!r}' for name in names)})"

    def __hash__(self) -> int:
        return hash((self.kind, self.scheme, self.shard, self.done))


def status_of(
    job_type: type[Job],
    scheme: str,
    parameters: dict[str, Json],
    units: int | None,
    shard: Shard,
    standing: RunState,
) -> Status:
    summary = job_type.summary(parameters, standing)
    figures = summary.tally, summary.divisor, summary.score, summary.bound
    if not all(figure is None or isinstance(figure, int | float) for figure in figures):
        raise TypeError("a summary holds numbers")
    return Status(
        kind=job_type.kind,
        scheme=scheme,
        parameters=parameters,
        shard=(shard.part, shard.parts),
        units=shard.size(units),
        done=standing.done,
        complete=standing.complete,
        seconds=standing.seconds,
        tally=summary.tally,
        divisor=summary.divisor,
        score=summary.score,
        bound=summary.bound,
    )
