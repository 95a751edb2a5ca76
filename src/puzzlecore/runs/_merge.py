"""Combine the shards of a job into its result."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from puzzlecore._arguments import printable
from puzzlecore._errors import CheckpointError
from puzzlecore._public import public
from puzzlecore._run.checkpoint.record import Record
from puzzlecore._run.job import SummingJob
from puzzlecore._run.options import Path, checked_paths
from puzzlecore._run.progress import units_done
from puzzlecore.runs._evidence import Evidence, weigh
from puzzlecore.runs._kinds import KINDS
from puzzlecore.runs._manifest import manifest_of
from puzzlecore.runs._saved import SavedFile, distinct, listed, named


@public
@dataclass(frozen=True, repr=False, eq=False)
class Merged:
    """A job's result, and what it rests on.

    Attributes
    ----------
    result
        What the whole job would have returned.
    command : str
        The command that runs such a job, as in "queens count".
    parameters : dict
        All that decides the result.
    seconds : float
        The wall time of the shards that the result is taken from, added up.
    audited : float
        The share of the units, from 0 to 1, that two separate runs have counted alike.
    notes : tuple of str
        What was checked, and which files checked less than they seem to.
    manifest : dict
        To publish as JSON: the result, the job, the runs, and each file's sums and hash.
    """

    result: Any
    command: str
    parameters: dict[str, Any]
    seconds: float
    audited: float
    notes: tuple[str, ...]
    manifest: dict[str, Any]

    def __repr__(self) -> str:
        return f"Merged(result={self.result!r}, audited={self.audited})"


def merge(paths: Iterable[Path]) -> Any:
    """Combine the shards of a job into what the whole job would have returned.

    Parameters
    ----------
    paths : iterable of paths
        Finished checkpoints that cover the job. Their numbers of shards must divide one another.
        Units that several hold count once, and their tallies are checked against each other. So
        is a whole count by another method.

    Raises
    ------
    CheckpointError
        If a shard is missing, unfinished or from another job, or two runs disagree.
    """
    return merge_report(paths).result


def merge_report(paths: Iterable[Path]) -> Merged:
    """As `merge`, but with the result comes how much of it was checked, and its manifest."""
    return merged_files([SavedFile.read(path) for path in distinct(checked_paths(paths))])


def merged_files(files: Sequence[SavedFile]) -> Merged:
    _refuse_other_jobs(files)
    jobs = weigh(files, to_merge=True)
    _refuse_disputes(jobs)
    job = _whole(jobs)
    record, job_type, cover = job.first.record, job.first.job_type, job.cover
    with job.blamed():
        if record.units is None and cover.tally(job_type) == job_type.empty():
            raise CheckpointError("no restart has finished yet; run the command again")
    result = job.result
    _refuse_disputes([job])
    audited = job.audited / cover.done if job.audited else 0.0
    return Merged(
        result=result,
        command=KINDS[record.kind].command,
        parameters=record.parameters,
        seconds=sum(file.record.seconds for file in cover.files),
        audited=audited,
        notes=tuple(_notes(job, jobs)),
        manifest=manifest_of(job, files, audited),
    )


def _refuse_other_jobs(files: Sequence[SavedFile]) -> None:
    """Files must answer one question, and those of one method must have the same units."""
    by_method: dict[tuple[str, str], SavedFile] = {}
    for file in files:
        _refuse_other_job(file, file.question(), files[0], files[0].question())
        method = file.record.scheme, repr(sorted(file.record.parameters.items()))
        peer = by_method.setdefault(method, file)
        _refuse_other_job(file, file.record, peer, peer.record)


def _refuse_other_job(file: SavedFile, found: Record, other: SavedFile, wanted: Record) -> None:
    if difference := found.difference(wanted, file.job_type):
        raise CheckpointError(
            f"{file.name} (shard {file.record.shard}) is from another job than {other.name}: "
            f"{difference}"
        )


def _refuse_disputes(jobs: Sequence[Evidence]) -> None:
    for job in jobs:
        if job.misfit:
            raise CheckpointError(job.misfit)
        if job.disputes:
            is_count = issubclass(job.first.job_type, SummingJob)
            remedy = "'puzzlecore audit' finds a wrong sum" if is_count else "run it once more"
            raise CheckpointError(f"{job.disputes[0].message}; {remedy}")


def _whole(jobs: Sequence[Evidence]) -> Evidence:
    for job in jobs:
        if job.is_whole:
            return job
    if len(jobs) == 1:
        raise CheckpointError(jobs[0].cover.shortfall())
    raise CheckpointError(
        "shards of different methods have different units, so they do not add up; "
        f"either {'; or '.join(map(_way_to_finish, jobs))}"
    )


def _way_to_finish(job: Evidence) -> str:
    record, job_type, cover = job.first.record, job.first.job_type, job.cover
    if not cover.missing_count or not issubclass(job_type, SummingJob):
        return f"finish {named([file for file in cover.files if not file.finished])}"
    missing = listed(cover.missing, cover.missing_count)
    method = printable(job_type.method_option(record.scheme, record.parameters))
    return f"keep {named(job.files)} and run shard {missing} with --method {method}, into new files"


def _notes(chosen: Evidence, jobs: Sequence[Evidence]) -> Iterator[str]:
    if chosen.audited:
        yield f"counted twice, and the runs agree: {units_done(chosen.audited, chosen.cover.done)}"
    for job in jobs:
        if job is chosen:
            yield from job.notes()
        elif job.is_whole:
            yield f"{named(job.files)} gave the same result by {job.first.record.scheme}"
        else:
            yield f"{named(job.files)} checked nothing: a count by another method must be whole"
