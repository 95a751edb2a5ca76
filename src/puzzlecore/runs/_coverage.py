"""Fit the shards of one job together: which to take, and which are missing.

Shard I of K is shards I, I + K, I + 2K, ... of any multiple of K. So when the Ks divide one
another, the shards form a tree, with a level for each K.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import islice, pairwise

from puzzlecore._run.job import Job, Json
from puzzlecore._run.options import Shard
from puzzlecore.runs._saved import MOST_NAMED, SavedFile, listed


@dataclass
class Cover:
    """Files that hold no unit twice, and the gaps that they leave in a shard or a job."""

    files: list[SavedFile] = field(default_factory=list)
    missing: list[Shard] = field(default_factory=list)  # The first few,
    missing_count: int = 0  # of so many.

    @property
    def is_whole(self) -> bool:
        return not self.missing_count and all(file.finished for file in self.files)

    @property
    def done(self) -> int:
        return sum(file.state.done for file in self.files)

    def tally(self, job_type: type[Job]) -> Json:
        tallies = [job_type.all_found(file.record.parameters, file.state) for file in self.files]
        return reduce(job_type.combine, tallies, job_type.empty())

    def add(self, other: "Cover") -> None:
        self.files += other.files
        self.missing = sorted(self.missing + other.missing)[:MOST_NAMED]
        self.missing_count += other.missing_count

    def shortfall(self) -> str:
        """All that keeps it from being whole."""
        problems = []
        if self.missing_count:
            problems.append(f"missing shard {listed(self.missing, self.missing_count)}")
        if late := [f"{f.record.shard} in {f.name}" for f in self.files if not f.finished]:
            verb, whose = ("is", "its") if len(late) == 1 else ("are", "each")
            problems.append(
                f"shard {listed(late, len(late))} {verb} unfinished; run {whose} command again"
            )
        return "; ".join(problems)


def misfit(files: Sequence[SavedFile]) -> str | None:
    """Why the shards form no tree, if they do not."""
    by_step = {file.record.shard.step: file for file in files}
    for coarse, fine in pairwise(sorted(by_step)):
        if fine % coarse:
            first, second = (f"{by_step[k].name} is one of {k:,} shards" for k in (coarse, fine))
            return f"{first} and {second}; one number must divide the other"
    return None


class ShardTree:
    """The files of one job, with no `misfit`."""

    def __init__(self, files: Sequence[SavedFile]) -> None:
        self._units = files[0].record.units
        levels = sorted({1, *(file.record.shard.step for file in files)})
        self._files: dict[Shard, list[SavedFile]] = defaultdict(list)
        self._branches: dict[Shard, set[Shard]] = defaultdict(set)  # Those that lead to a file.
        for file in files:
            first, step = shard = file.record.shard
            self._files[shard].append(file)
            line = [Shard(first % level, level) for level in levels if level <= step]
            for parent, child in pairwise(line):
                self._branches[parent].add(child)

    def cover(self, *, to_merge: bool) -> Cover:
        """The files with the most work. To merge, only finished work is of use."""

        def worth(cover: Cover) -> tuple[bool, int, int, bool]:
            finished = sum(file.state.done for file in cover.files if file.finished)
            is_recorded = all(file.record.runs for file in cover.files)
            return cover.is_whole, finished * to_merge, cover.done, is_recorded

        def best(shard: Shard) -> Cover:
            rivals = [Cover([file]) for file in self._files[shard]]
            if branches := sorted(self._branches[shard]):
                rivals.append(split := self._gaps(shard, branches[0].step))
                for branch in branches:
                    split.add(best(branch))
            return max(rivals, key=worth)

        return best(Shard())

    def _gaps(self, shard: Shard, level: int) -> Cover:
        """The shard's branches that have units and no file. There may be billions."""
        stop = level if self._units is None else min(level, self._units)
        firsts = range(shard.first, stop, shard.step)
        present = {branch.first for branch in self._branches[shard] if branch.first in firsts}
        absent = (Shard(first, level) for first in firsts if first not in present)
        return Cover([], list(islice(absent, MOST_NAMED)), len(firsts) - len(present))
