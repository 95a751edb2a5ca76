"""How far jobs have come: one checkpoint, or all those of a campaign."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from puzzlecore._arguments import printable
from puzzlecore._errors import CheckpointError
from puzzlecore._public import public
from puzzlecore._run.checkpoint.record import making_sense
from puzzlecore._run.job import RunState
from puzzlecore._run.options import Path, checked_path, checked_paths
from puzzlecore._run.status import Status, seconds_left
from puzzlecore.runs._evidence import Evidence, weigh
from puzzlecore.runs._saved import SavedFile, distinct, listed

LONGEST_VALUE = 40
HASH_DIGITS = 8


@public
@dataclass(frozen=True, repr=False)
class Campaign:
    """The checkpoints of one job, taken together.

    Attributes
    ----------
    job : str
        Its kind and parameters, for people.
    files : dict
        The `Status` of each path.
    total : Status or None
        That of the whole job, in which each unit counts once and the times add up. None if there
        is a problem, or if the numbers of shards do not divide one another.
    missing : str or None
        The first few shards that have no file, as in "2/3, 1/6".
    audited : int
        The units that two separate runs have counted alike.
    problems : tuple of str
        Each way in which the files cannot all be right.
    notes : tuple of str
        On files that check less than they seem to, or do not fit.
    """

    job: str
    files: dict[str, Status]
    total: Status | None
    missing: str | None
    audited: int
    problems: tuple[str, ...]
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        return f"Campaign(job={self.job!r}, total={self.total!r}, problems={len(self.problems)})"

    def __hash__(self) -> int:
        return hash((self.job, self.total))


def status(path: Path) -> Status:
    """Tell how far the job in a checkpoint has come. The file may be in use, and is not changed.

    Raises
    ------
    CheckpointError
        If the file is missing, damaged, or no checkpoint.
    """
    return SavedFile.read(checked_path("path", path)).status()


def survey(
    paths: Iterable[Path], *, on_error: Callable[[CheckpointError], object] | None = None
) -> list[Campaign]:
    """Tell how far the jobs in some checkpoints have come, and whether the files agree.

    Parameters
    ----------
    paths : iterable of paths
        Of any jobs, finished or not. They may be in use, and are not changed.
    on_error : callable, optional
        Called with the error of each file that cannot be read, which is then left out. By
        default, that error is raised.
    """
    statuses = {}
    for path in distinct(checked_paths(paths)):
        try:
            file = SavedFile.read(path)
            statuses[file] = file.status()
        except CheckpointError as error:
            if on_error is None:
                raise
            on_error(error)
    return [_campaign(job, statuses) for job in weigh(list(statuses), to_merge=False)]


def _campaign(job: Evidence, statuses: dict[SavedFile, Status]) -> Campaign:
    cover, has_total = job.cover, not job.misfit and not job.disputes
    problems = {file: dispute.message for dispute in job.disputes[::-1] for file in dispute.files}
    misfit = [f"there is no total: {job.misfit}"] if job.misfit else []
    return Campaign(
        job=_described(job.first),
        files={f.path: replace(statuses[f], problem=problems.get(f)) for f in job.files},
        total=_total(job, [statuses[file] for file in cover.files]) if has_total else None,
        missing=listed(cover.missing, cover.missing_count) or None,
        audited=job.audited if has_total else 0,
        problems=tuple(dispute.message for dispute in job.disputes),
        notes=() if job.disputes else (*misfit, *job.notes()),
    )


def _described(file: SavedFile) -> str:
    hashed = file.job_type.hashed
    with making_sense(file.name):
        parameters = file.job_type.shown_parameters(file.record.parameters)

    def shown(name: str, value: object) -> str:
        text = str(value)[:HASH_DIGITS] if name in hashed else str(value)
        text = text if len(text) <= LONGEST_VALUE else f"{text[:LONGEST_VALUE]}..."
        return name if value is True else f"{hashed.get(name, name)} {text}"

    given = [
        shown(name, value)
        for name, value in parameters.items()
        if value not in (None, []) and value is not False
    ]
    return printable(f"{file.record.kind}: {', '.join(given)}")


def _total(job: Evidence, statuses: Sequence[Status]) -> Status:
    cover, job_type, units = job.cover, job.first.job_type, job.first.record.units
    first_open = min(file.state.first_open for file in cover.files)
    seconds = sum(status.seconds for status in statuses)
    with job.blamed():
        together = RunState(cover.tally(job_type), False, first_open, {}, seconds, cover.done)
        joint_bound = job_type.summary(job.first.record.parameters, together).bound
    tallies = [status.tally for status in statuses if status.tally is not None]
    scores = [status.score for status in statuses if status.score is not None]
    complete = cover.is_whole and units is not None
    return replace(
        statuses[0],
        shard=(0, 1),
        units=units,
        done=cover.done,
        complete=complete,
        seconds=job.seconds,
        seconds_left=0.0 if complete else seconds_left(job_type, together, units),
        tally=sum(tallies) if tallies else None,
        score=max(scores, default=None),
        bound=None if cover.missing_count else _bound(statuses, joint_bound, scores),
        runs=tuple(run for status in statuses for run in status.runs),
    )


def _bound(statuses: Sequence[Status], joint: float | None, scores: list[float]) -> float | None:
    """That of the worst shard, or a lower one that only the shards together show."""
    bounds = [status.bound for status in statuses if status.bound is not None]
    if len(bounds) < len(statuses):
        return None
    return max([max(bounds) if joint is None else min(max(bounds), joint), *scores])
