"""A checkpoint that has been read and checked, without its job."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from puzzlecore._arguments import printable
from puzzlecore._run.checkpoint import contents
from puzzlecore._run.checkpoint.record import Record, decode, making_sense
from puzzlecore._run.job import Job, RunState, SummingJob
from puzzlecore._run.status import Status, status_of
from puzzlecore.runs._kinds import known_job_class

MOST_NAMED = 10


@dataclass(frozen=True, eq=False)
class SavedFile:
    path: str
    record: Record
    job_type: type[Job]
    state: RunState
    sha256: str  # Of its bytes.

    @classmethod
    def read(cls, path: str) -> Self:
        return cls.decoded(path, contents(path))

    @classmethod
    def decoded(cls, path: str, data: bytes) -> Self:
        return cls.checked(path, decode(data, printable(path)), hashlib.sha256(data).hexdigest())

    @classmethod
    def checked(cls, path: str, record: Record, sha256: str) -> Self:
        job_type = known_job_class(record.kind, record.scheme, printable(path))
        with making_sense(printable(path)):
            state = record.state(job_type)
            if record.may_be_from_format_1():
                state = job_type.vouched_for(record.parameters, state)
        return cls(path, record, job_type, state, sha256)

    @property
    def name(self) -> str:
        return printable(self.path)

    @property
    def finished(self) -> bool:
        # A job without an end is as finished as it will ever be.
        return self.record.complete or self.record.units is None

    def status(self) -> Status:
        with making_sense(self.name):
            return status_of(self.record, self.job_type, self.state)

    def question(self) -> Record:
        """The record without what only tells one method of counting from another."""
        if not issubclass(self.job_type, SummingJob):
            return self.record
        parameters, of_method = self.record.parameters, self.job_type.method_parameters
        asked = {name: value for name, value in parameters.items() if name not in of_method}
        return self.record._replace(parameters=asked, scheme="", units=None)


def distinct(paths: Iterable[str]) -> list[str]:
    """One name for each file."""
    return list({os.path.realpath(path): path for path in paths}.values())


def by_job(files: Iterable[SavedFile]) -> list[list[SavedFile]]:
    groups = defaultdict(list)
    for file in files:
        groups[file.record.job_key()].append(file)
    return list(groups.values())


def listed(names: Sequence[object], count: int) -> str:
    """The first few of `count` things."""
    shown = names[:MOST_NAMED]
    more = count - len(shown)
    return ", ".join(map(str, shown)) + (f" and {more:,} more" if more else "")


def named(files: Sequence[SavedFile]) -> str:
    return listed([file.name for file in files[:MOST_NAMED]], len(files))
