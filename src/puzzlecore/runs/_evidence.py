"""What some files show together: of one job, and of one count by several methods."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from puzzlecore._run.checkpoint.record import making_sense
from puzzlecore._run.job import SummingJob
from puzzlecore._run.options import Shard
from puzzlecore._run.progress import units_done
from puzzlecore.runs._comparison import Comparison, Dispute
from puzzlecore.runs._coverage import Cover, ShardTree, misfit
from puzzlecore.runs._saved import SavedFile, by_job, named


class Evidence:
    """The files of one job."""

    def __init__(self, files: Sequence[SavedFile], *, to_merge: bool) -> None:
        self.files, self.first = files, files[0]
        self._originals, self._copies = _without_copies(files)
        self.misfit = misfit(files)
        self.cover = Cover() if self.misfit else ShardTree(self._originals).cover(to_merge=to_merge)
        self.is_whole = not self.misfit and self.cover.is_whole
        with self.blamed():
            self._comparison = Comparison(self._originals, self.cover.files)
        self.disputes = self._comparison.disputes()
        self.audited = self._comparison.audited  # In units.

    def blamed(self) -> Any:
        return making_sense(f"{self.first.name}{' or another shard' * (len(self.files) > 1)}")

    @property
    def seconds(self) -> float:
        return sum(file.record.seconds for file in self._originals)

    @cached_property
    def result(self) -> Any:
        """Of a job that `is_whole`. None, with a dispute, if its total cannot be right."""
        job_type = self.first.job_type
        with self.blamed():
            tally = self.cover.tally(job_type)
            try:
                return job_type.result_of(self.first.record.parameters, tally)
            except ArithmeticError as error:
                files = self.cover.files
                message = f"there is no sound result in {named(files)}: {error}"
                self.disputes.append(Dispute(message, frozenset(files)))
                return None

    def notes(self) -> Iterator[str]:
        """On each file that adds less than it seems to."""
        for copy, original in self._copies:
            share = units_done(copy.state.done, copy.record.units)
            yield f"{copy.name} is a copy of {original.name}, not {share} counted twice"
        if not self.misfit:
            yield from self._comparison.notes()


def weigh(files: Sequence[SavedFile], *, to_merge: bool) -> list[Evidence]:
    """Compare the files of each job, and then the whole counts of one question."""
    jobs = [Evidence(own, to_merge=to_merge) for own in by_job(files)]
    answers: dict[str, list[Evidence]] = defaultdict(list)
    for job in jobs:
        is_count = issubclass(job.first.job_type, SummingJob)
        if is_count and job.is_whole and job.result is not None:
            answers[job.first.question().job_key()].append(job)
    for first, *others in answers.values():
        for other in others:
            _compare_methods(first, other)
    return jobs


def _compare_methods(first: Evidence, second: Evidence) -> None:
    """They have different units, so no run can have had a hand in both."""
    if plain(first.result) == plain(second.result):
        first.audited, second.audited = first.cover.done, second.cover.done
        return
    sides = [f"{named(job.cover.files)} by {job.first.record.scheme}" for job in (first, second)]
    files = frozenset(first.cover.files + second.cover.files)
    for job in (first, second):
        job.disputes.append(Dispute(f"two methods disagree: {' against '.join(sides)}", files))


def plain(result: Any) -> Any:
    """A count, or the counts for each square, as JSON holds them."""
    return result.tolist() if hasattr(result, "tolist") else result


def _without_copies(
    files: Sequence[SavedFile],
) -> tuple[list[SavedFile], list[tuple[SavedFile, SavedFile]]]:
    """The files that differ, and each of the others with its original."""
    originals, copies = [], []
    alike: dict[tuple[Shard, float], list[SavedFile]] = defaultdict(list)
    for file in files:
        peers = alike[file.record.shard, file.record.seconds]
        if original := next((peer for peer in peers if peer.record == file.record), None):
            copies.append((file, original))
        else:
            peers.append(file)
            originals.append(file)
    return originals, copies
