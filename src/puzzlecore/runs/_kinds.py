"""The kinds of job that a checkpoint may hold. This is the one place where a job is registered."""

import pkgutil
from functools import cache
from typing import NamedTuple

from puzzlecore._errors import CheckpointError
from puzzlecore._run.job import Job


class JobKind(NamedTuple):
    command: str  # The command that runs it. Its module prints the result of a merge too.
    job: str  # The class, which is imported only for a file of this kind.


KINDS = {
    "count": JobKind("queens count", "puzzlecore.queens._counting.count_job:CountJob"),
    "squares": JobKind("queens squares", "puzzlecore.queens._counting.square_counts:SquaresJob"),
    "anneal": JobKind("alphabet anneal", "puzzlecore.alphabet._anneal:AlphabetAnnealJob"),
    "prove": JobKind("alphabet prove", "puzzlecore.alphabet._prove:AlphabetProveJob"),
    "rank": JobKind("ranking anneal", "puzzlecore.ranking._ranked:RankingAnnealJob"),
}


@cache
def job_class(kind: str) -> type[Job]:
    found: type[Job] = pkgutil.resolve_name(KINDS[kind].job)
    return found


def known_job_class(kind: str, scheme: str, name: str) -> type[Job]:
    if kind not in KINDS or scheme not in job_class(kind).schemes:
        raise CheckpointError(
            f"{name} holds a kind of job from a newer release; upgrade puzzlecore"
        )
    return job_class(kind)
