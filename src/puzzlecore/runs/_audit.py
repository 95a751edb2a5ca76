"""Check the sums in checkpoints, by counting some of their parts again."""

import hashlib
import threading
import time
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from puzzlecore._arguments import printable
from puzzlecore._errors import CheckpointError, Interrupted, WrongSumError
from puzzlecore._public import public
from puzzlecore._run import RunOptions, run
from puzzlecore._run.checkpoint import contents
from puzzlecore._run.checkpoint.record import making_sense, may_begin
from puzzlecore._run.job import Job, Json, Outcome, SummingJob, Turn
from puzzlecore._run.options import Path, Progress, checked_paths
from puzzlecore._run.progress import duration
from puzzlecore._seeds import Rng, seed_of
from puzzlecore.runs._evidence import weigh
from puzzlecore.runs._manifest import false_statement, may_be_manifest, read_manifest
from puzzlecore.runs._merge import merged_files
from puzzlecore.runs._saved import SavedFile, by_job, distinct, named


@public
@dataclass(frozen=True)
class Audit:
    """What `audit` checked.

    Attributes
    ----------
    parts : int
        How many sums the files hold. One that several files hold counts once.
    recounted : int
        How many of them were counted again, and found right.
    share : float
        The units in those, as a share from 0 to 1 of the units in all.
    seed : int
        Given as `rng`, it draws the same parts in the same order.
    """

    parts: int
    recounted: int
    share: float
    seed: int


def audit(
    paths: Iterable[Path],
    *,
    time_limit: float | None = 60,
    rng: Rng = None,
    workers: int | None = None,
    progress: Progress = False,
) -> Audit:
    """Count parts of a count again, drawn at random, and compare them with the stored sums.

    Parameters
    ----------
    paths : iterable of paths
        Checkpoints of `count` or `square_counts`, finished or not, or a manifest. None is changed.
    time_limit : float or None
        Stop after so many seconds. With None, every part is counted.
    rng : int or numpy.random.Generator, optional
    workers, progress
        As for `puzzlecore.queens.count`.

    Raises
    ------
    WrongSumError
        If a sum is wrong, files disagree, or a manifest's result is not that of its sums.
    TimeoutError
        If no part could be counted in the time.
    puzzlecore.Interrupted
        On Ctrl-C. This and the other two have the `Audit` so far as their `result`.
    """
    options = RunOptions.checked(workers=workers, progress=progress, time_limit=time_limit)
    paths, seed = distinct(checked_paths(paths)), seed_of(rng)
    problems: list[str] = []
    files = [file for path in paths for file in _files_in(path, problems)]
    recount = Recount([sample for own in by_job(files) for sample in _samples(own)], seed)
    if not recount.samples and not all(file.record.complete for file in files):
        raise CheckpointError(f"nothing has been counted yet in {named(files)}")
    problems += [each.message for job in weigh(files, to_merge=False) for each in job.disputes]
    is_interrupted = False
    try:
        run(recount, options)
    except Interrupted:
        is_interrupted = True
    found = recount.so_far()
    if problems := recount.wrong + problems:
        raise WrongSumError(problems[0], found)
    if is_interrupted:
        raise Interrupted(False, found)
    if found.parts and not found.recounted:
        limit = duration(options.time_limit or 0)
        error = TimeoutError(f"nothing was checked: no part fits in {limit}; raise the time limit")
        error.result = found  # type: ignore[attr-defined]
        raise error
    return found


def _files_in(path: str, problems: list[str]) -> list[SavedFile]:
    data = contents(path, lambda start: may_begin(start) or may_be_manifest(start))
    if not may_be_manifest(data):
        return _only_counts([SavedFile.decoded(path, data)])
    stated, files = read_manifest(path, data)
    _only_counts(files)
    try:
        if key := false_statement(stated, merged_files(files).manifest):
            problems.append(f"the '{key}' of {printable(path)} does not follow from its sums")
    except CheckpointError as error:
        problems.append(f"the sums of {printable(path)} give no result: {error}")
    return files


def _only_counts(files: list[SavedFile]) -> list[SavedFile]:
    for file in files:
        if not issubclass(file.job_type, SummingJob):
            raise CheckpointError(
                f"{file.name} is of {file.record.kind}, and only a count can be audited; "
                "to check a search, run it again and merge the two"
            )
    return files


@dataclass
class Sample:
    """Some units that can be counted again, and each file's sum of them."""

    job: SummingJob
    units: range
    stored: list[tuple[SavedFile, Json]] = field(default_factory=list)
    done: int = 0
    tally: Json = None

    def rank(self, seed: int) -> tuple[bool, int, bytes]:
        """Sums in dispute come first. A piece of many parts comes last, since it may not fit."""
        units, job = self.units, self.job
        is_agreed = all(tally == self.stored[0][1] for _, tally in self.stored)
        size = ((len(units) - 1) * job.parts // job.units).bit_length()
        draw = hashlib.sha256(f"{seed:x} {units.start} {units.step}".encode()).digest()
        return is_agreed, size, draw

    def faults(self) -> list[str]:
        """Once it is counted."""
        return [self._fault(file, tally) for file, tally in self.stored if tally != self.tally]

    def _fault(self, file: SavedFile, tally: Json) -> str:
        units, record = self.units, file.record
        where = f"units {units.start} to {units[-1]} in steps of {units.step}"
        where = (
            f"part {units.start % record.parts}" if record.interleaved else f"the piece of {where}"
        )
        figures = f": it has {tally}, and counting again gives {self.tally}"
        return f"{file.name} has a wrong sum in {where}{figures * isinstance(tally, int)}"


def _samples(files: Sequence[SavedFile]) -> list[Sample]:
    """Those of one job."""
    first = files[0]
    assert issubclass(first.job_type, SummingJob)
    with making_sense(first.name):
        job = first.job_type.from_parameters(first.record.parameters)
        if (job.scheme, job.units) != (first.record.scheme, first.record.units):
            raise ValueError("the parameters give other units")
    stored = defaultdict(list)
    for file in files:
        layout = file.record.layout()
        for start, stop, tally in file.record.pieces:
            stored[layout.units(start, stop)].append((file, tally))
    return [Sample(job, units, sums, 0, job.empty()) for units, sums in stored.items()]


class Recount(Job):
    """The samples' units, end to end, so that all workers share each. The tally counts faults.

    It runs only on the threads of this process, so it can keep its sums in the samples.
    """

    kind = scheme = "audit"

    def __init__(self, samples: list[Sample], seed: int) -> None:
        self.samples, self._seed = sorted(samples, key=lambda sample: sample.rank(seed)), seed
        self._starts = [0, *accumulate(len(sample.units) for sample in self.samples)]
        self._lock = threading.Lock()
        self.units: int = self._starts[-1]
        self.worker_bytes = sum({s.job: s.job.worker_bytes for s in samples}.values())
        self.wrong: list[str] = []

    def parameters(self) -> dict[str, Json]:
        return {}

    def work(self, units: range, turn: Turn) -> Outcome:
        deadline, at = time.monotonic() + turn.seconds, units.start
        while at < units.stop and not turn.stop[0]:
            index = bisect_right(self._starts, at) - 1
            sample, start = self.samples[index], self._starts[index]
            own = sample.units[at - start : units.stop - start]
            left = deadline - time.monotonic()
            done, tally, _ = sample.job.work(own, Turn(turn.stop, left, sample.job.empty()))
            at += done
            if self._finds_fault(sample, done, tally):
                return Outcome(at - units.start, 1)
            if time.monotonic() >= deadline:
                break
        return Outcome(at - units.start, 0)

    def _finds_fault(self, sample: Sample, done: int, tally: Json) -> bool:
        with self._lock:
            sample.done, sample.tally = sample.done + done, sample.job.combine(sample.tally, tally)
            faults = sample.faults() if done and sample.done == len(sample.units) else []
            self.wrong += faults
        return bool(faults)

    def settled(self, tally: int) -> bool:
        return tally > 0

    @staticmethod
    def empty() -> int:
        return 0

    @staticmethod
    def combine(first: int, second: int) -> int:
        return first + second

    def so_far(self) -> Audit:
        right = [s.done for s in self.samples if s.done == len(s.units) and not s.faults()]
        share = sum(right) / self.units if self.units else 1.0
        return Audit(len(self.samples), len(right), share, self._seed)
