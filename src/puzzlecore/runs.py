"""Watch long jobs, and merge their shards."""

import os
import pkgutil
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

from puzzlecore._arguments import printable, quoted
from puzzlecore._errors import CheckpointError
from puzzlecore._run import checkpoint, shards
from puzzlecore._run.job import Json
from puzzlecore._run.options import Path, checked_path
from puzzlecore._run.record import Record, making_sense
from puzzlecore._run.shards import Saved
from puzzlecore._run.status import Status

__all__ = ["Status", "merge", "status"]


class _Kind(NamedTuple):
    """The code for some schemes of one kind of job. It is imported only for a file that has one."""

    name: str
    schemes: tuple[str, ...]
    job: str  # The class.
    result: str  # A function of the parameters and the whole tally.


_KINDS = [
    _Kind(
        "count",
        ("colours-1", "join-1", "backtrack-1", "turned-1"),
        job="puzzlecore.queens._counting.count_job:CountJob",
        result="puzzlecore.queens._counting.count_job:CountJob.result_of",
    ),
    _Kind(
        "squares",
        ("colours-1", "backtrack-1"),
        job="puzzlecore.queens._counting.square_counts:SquaresJob",
        result="puzzlecore.queens._counting.square_counts:SquaresJob.result_of",
    ),
    _Kind(
        "anneal",
        ("memetic-1", "reinsert-1", "classic-1"),
        job="puzzlecore.alphabet._anneal:AlphabetAnnealJob",
        result="puzzlecore.alphabet._anneal:AlphabetAnnealJob.result_of",
    ),
    _Kind(
        "prove",
        ("insertion-1",),
        job="puzzlecore.alphabet._prove:AlphabetProveJob",
        result="puzzlecore.alphabet._prove:AlphabetProveJob.result_of",
    ),
]
_COUNTS = ("count", "squares")  # Their method changes the units, and not the result.

_resolve = cache(pkgutil.resolve_name)


def status(path: Path) -> Status:
    """Tell how far the job in a checkpoint has come. The file may be in use, and is not changed.

    Raises
    ------
    CheckpointError
        If the file is missing, damaged, or no checkpoint.
    """
    return _read(checked_path("path", path)).status()


def merge(paths: Iterable[Path]) -> Any:
    """Combine the shards of a job into what the whole job would have returned.

    Parameters
    ----------
    paths : iterable of paths
        Finished checkpoints that cover the job. Their numbers of shards must divide one another.
        Units that several hold count once, and the copies are checked against each other.

    Raises
    ------
    CheckpointError
        If a shard is missing, unfinished or from another job, or two runs of one disagree.
    """
    if isinstance(paths, str | bytes | os.PathLike) or not isinstance(paths, Iterable):
        raise TypeError(f"paths must be a list of paths, not {quoted(paths)}")
    return _merged([checked_path("each of paths", path) for path in paths]).result


class _Merged(NamedTuple):
    result: Any
    record: Record  # Of any one shard.
    tally: Json
    seconds: float
    audited: int  # Units on which two runs agree.
    copies: list[tuple[Saved, Saved]]  # Files that are alike to the byte, and so are one run.


def _kind_of(record: Record, name: str) -> _Kind:
    for kind in _KINDS:
        if record.kind == kind.name and record.scheme in kind.schemes:
            return kind
    raise CheckpointError(f"{name} holds a kind of job from a newer release; upgrade puzzlecore")


def _read(path: str) -> Saved:
    record, name = checkpoint.read(path), printable(path)
    job_type = _resolve(_kind_of(record, name).job)
    with making_sense(name):
        return Saved(name, record, job_type, record.standing(job_type))


def _merged(paths: Sequence[str]) -> _Merged:
    if not paths:
        raise ValueError("there is no checkpoint to merge")
    distinct = {os.path.realpath(path): path for path in paths}.values()
    files, copies = shards.without_copies([_read(path) for path in distinct])
    _refuse_other_jobs(files)
    first = files[0]
    with making_sense(f"{first.name} or another shard"):
        cover = shards.whole_job(files)
        tally = cover.tally(first.job_type)
        if first.record.units is None and tally == first.job_type.empty():
            raise CheckpointError("no restart has finished yet; run the command again")
        result_of = _resolve(_kind_of(first.record, first.name).result)
        try:
            result = result_of(first.record.parameters, tally)
        except (ArithmeticError, RuntimeError) as error:
            raise CheckpointError(f"the shards give no sound result: {error}") from None
    seconds = sum(file.record.seconds for file in cover.files)
    return _Merged(result, first.record, tally, seconds, cover.audited, copies)


def _refuse_other_jobs(files: Sequence[Saved]) -> None:
    first = files[0]
    by_method: dict[str, list[Saved]] = {}
    for file in files:
        record, method = file.record, file.record.parameters.get("method")
        peers = by_method.setdefault(str(method), [])
        peers.append(file)
        if record.kind in _COUNTS and peers[0] is not first:
            parameters = {**record.parameters, "method": first.record.parameters.get("method")}
            _refuse_other_job(file, first, first.record._replace(parameters=parameters))
            _refuse_other_job(file, peers[0], record)
        else:
            _refuse_other_job(file, first, record)
    if len(by_method) > 1:
        ways = [_way_to_finish(printable(method), peers) for method, peers in by_method.items()]
        raise CheckpointError(
            f"shards of different methods have different units, so they do not add up; "
            f"either {'; or '.join(ways)}"
        )


def _refuse_other_job(file: Saved, other: Saved, record: Record) -> None:
    if difference := record.difference(other.record, file.job_type):
        raise CheckpointError(
            f"{file.name} (shard {file.record.shard}) is from another job than {other.name}: "
            f"{difference}"
        )


def _way_to_finish(method: str, files: Sequence[Saved]) -> str:
    names = shards.listed([file.name for file in files], len(files))
    cover = shards.fitted(files).cover(to_merge=True)
    if not cover.missing_count:
        return f"merge only those of --method {method} ({names})"
    missing = shards.listed(cover.missing, cover.missing_count)
    return f"keep {names} and run shard {missing} with --method {method}, into new files"
