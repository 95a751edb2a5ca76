"""Fit the shards of one job together: which to take, which are missing, and which were run twice.

Shard I of K is shards I, I + K, I + 2K, ... of any multiple of K. So when the Ks divide one
another, the shards form a tree, with a level for each K.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import islice, pairwise
from typing import NamedTuple

from puzzlecore._errors import CheckpointError
from puzzlecore._run.job import Job, Json, RunState
from puzzlecore._run.options import Shard
from puzzlecore._run.record import Record, making_sense
from puzzlecore._run.status import Status, status_of

MOST_NAMED = 10
MOST_REFEREES = 3  # Each copy of a shard is compared with this many, however many there are.


class Saved(NamedTuple):
    """A checkpoint that has been read."""

    name: str  # Safe to print.
    record: Record
    job_type: type[Job]
    standing: RunState

    @property
    def finished(self) -> bool:
        # A job without an end is as finished as it will ever be.
        return self.record.complete or self.record.units is None

    def status(self) -> Status:
        record = self.record
        job = self.job_type, record.scheme, record.parameters, record.units
        with making_sense(self.name):
            return status_of(*job, record.shard, self.standing)


@dataclass
class Cover:
    """Files that hold no unit twice, and the gaps that they leave in a shard or a job."""

    files: list[Saved] = field(default_factory=list)
    missing: list[Shard] = field(default_factory=list)  # The first few,
    missing_count: int = 0  # of so many.
    audited: int = 0  # Units on which two runs agree.

    @property
    def is_whole(self) -> bool:
        return not self.missing_count and all(file.finished for file in self.files)

    @property
    def done(self) -> int:
        return sum(file.standing.done for file in self.files)

    def tally(self, job_type: type[Job]) -> Json:
        tallies = [job_type.all_found(file.record.parameters, file.standing) for file in self.files]
        return reduce(job_type.combine, tallies, job_type.empty())

    def add(self, other: "Cover") -> None:
        self.files += other.files
        self.missing = sorted(self.missing + other.missing)[:MOST_NAMED]
        self.missing_count += other.missing_count
        self.audited += other.audited


def listed(names: Sequence[object], count: int) -> str:
    """The first few of `count` things."""
    shown = names[:MOST_NAMED]
    more = count - len(shown)
    return ", ".join(map(str, shown)) + (f" and {more:,} more" if more else "")


def without_copies(files: Sequence[Saved]) -> tuple[list[Saved], list[tuple[Saved, Saved]]]:
    """Separate runs, and each copy of one's file with its original. Two runs differ in time."""
    runs, copies = [], []
    alike: dict[tuple[Shard, float], list[Saved]] = defaultdict(list)
    for file in files:
        peers = alike[file.record.shard, file.record.seconds]
        if original := next((peer for peer in peers if peer.record == file.record), None):
            copies.append((file, original))
        else:
            peers.append(file)
            runs.append(file)
    return runs, copies


def fitted(files: Sequence[Saved]) -> "Tree":
    by_parts = {file.record.shard.parts: file for file in files}
    for coarse, fine in pairwise(sorted(by_parts)):
        if fine % coarse:
            first, second = (f"{by_parts[k].name} is one of {k:,} shards" for k in (coarse, fine))
            raise CheckpointError(f"{first} and {second}; one number must divide the other")
    return Tree(files)


class Tree:
    """The files of one job, whose shards fit."""

    def __init__(self, files: Sequence[Saved]) -> None:
        self._job_type, self._units = files[0].job_type, files[0].record.units
        self._levels = sorted({1, *(file.record.shard.parts for file in files)})
        self._copies: dict[Shard, list[Saved]] = defaultdict(list)
        self._branches: dict[Shard, set[Shard]] = defaultdict(set)  # Those that lead to a file.
        self.disputes: list[str] = []
        for file in files:
            part, parts = shard = file.record.shard
            self._copies[shard].append(file)
            line = [Shard(part % level, level) for level in self._levels if level <= parts]
            for parent, child in pairwise(line):
                self._branches[parent].add(child)

    def cover(self, *, to_merge: bool) -> Cover:
        """The files with the most work. To merge, only finished work is of use."""

        def worth(cover: Cover) -> tuple[bool, int, int]:
            finished = sum(file.standing.done for file in cover.files if file.finished)
            return cover.is_whole, finished * to_merge, cover.done

        def best(shard: Shard) -> Cover:
            rivals = [Cover([file]) for file in self._copies[shard]]
            audited = 0
            if branches := sorted(self._branches[shard]):
                rivals.append(split := self._gaps(shard, branches[0].parts))
                for branch in branches:
                    split.add(best(branch))
                audited = split.audited
            chosen = max(rivals, key=worth)
            whole = [rival for rival in rivals if rival.is_whole]
            verdicts = [
                self._agree(shard, first, second)
                for index, first in enumerate(whole[:MOST_REFEREES])
                for second in whole[index + 1 :]
            ]
            chosen.audited = chosen.done if any(verdicts) else audited
            return chosen

        return best(Shard())

    def _gaps(self, shard: Shard, level: int) -> Cover:
        """The shard's parts that have units and no file. There may be billions."""
        stop = level if self._units is None else min(level, self._units)
        parts = range(shard.part, stop, shard.parts)
        present = {branch.part for branch in self._branches[shard] if branch.part in parts}
        absent = (Shard(part, level) for part in parts if part not in present)
        return Cover([], list(islice(absent, MOST_NAMED)), len(parts) - len(present))

    def _agree(self, shard: Shard, first: Cover, second: Cover) -> bool:
        """Whether two whole runs did the same units, and bear each other out."""
        if self._units is None:
            return False
        # A job that settles early does so in each shard, so a split one does other units.
        is_split = [file.record.shard for file in second.files] != [shard]
        if is_split and not first.done == second.done == shard.size(self._units):
            return False
        verdict = self._job_type.agree(first.tally(self._job_type), second.tally(self._job_type))
        if verdict is False:
            others = listed([file.name for file in second.files], len(second.files))
            self.disputes.append(
                f"two runs of shard {shard} disagree: {first.files[0].name} against {others}"
            )
        return bool(verdict)


def whole_job(files: Sequence[Saved]) -> Cover:
    """Finished files that hold each unit once. All that keeps them from it is an error."""
    tree = fitted(files)
    cover = tree.cover(to_merge=True)
    if tree.disputes:
        raise CheckpointError(f"{tree.disputes[0]}; run it once more, and drop the wrong one")
    problems = []
    if cover.missing_count:
        problems.append(f"missing shard {listed(cover.missing, cover.missing_count)}")
    if late := [f"{file.record.shard} in {file.name}" for file in cover.files if not file.finished]:
        verb, whose = ("is", "its") if len(late) == 1 else ("are", "each")
        problems.append(
            f"shard {listed(late, len(late))} {verb} unfinished; run {whose} command again"
        )
    if problems:
        raise CheckpointError("; ".join(problems))
    return cover


class Total(NamedTuple):
    """How far the shards of one job have come together."""

    done: int
    units: int | None
    complete: bool
    seconds: float  # Of all the files, added up.
    seconds_left: float | None  # Likewise, with the missing shards.
    tally: int | None
    score: float | None
    bound: float | None
    cover: Cover
    disputes: list[str]


def seconds_left(files: Sequence[Saved], units: int | None) -> float | None:
    """For so many units in all, at the files' pace. None if that tells nothing."""
    done = sum(file.standing.done for file in files)
    if units is None or not done or not files[0].job_type.evenly_paced:
        return None
    return sum(file.record.seconds for file in files) * (units - done) / done


def total(files: Sequence[Saved]) -> Total:
    """A unit that several files hold counts once."""
    files, _ = without_copies(files)
    tree, units = fitted(files), files[0].record.units
    cover = tree.cover(to_merge=False)
    statuses = [file.status() for file in cover.files]
    tallies = [status.tally for status in statuses if status.tally is not None]
    scores = [status.score for status in statuses if status.score is not None]
    return Total(
        done=cover.done,
        units=units,
        complete=cover.is_whole and units is not None,
        seconds=sum(file.record.seconds for file in files),
        seconds_left=seconds_left(cover.files, units),
        tally=sum(tallies) if tallies else None,
        score=max(scores, default=None),
        bound=_bound(cover, statuses),
        cover=cover,
        disputes=tree.disputes,
    )


def _bound(cover: Cover, statuses: Sequence[Status]) -> float | None:
    """That of the worst shard, or a lower one that only the shards together show."""
    bounds = [status.bound for status in statuses if status.bound is not None]
    if cover.missing_count or not bounds or len(bounds) < len(statuses):
        return None
    bound, first = max(bounds), cover.files[0]
    first_open = min(file.standing.first_open for file in cover.files)
    with making_sense(f"{first.name} or another shard"):
        together = RunState(cover.tally(first.job_type), False, first_open, {}, 0.0, cover.done)
        joint = first.job_type.summary(first.record.parameters, together).bound
    scores = [status.score for status in statuses if status.score is not None]
    return max([bound if joint is None else min(bound, joint), *scores])
