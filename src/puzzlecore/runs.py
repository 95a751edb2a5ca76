"""Watch long jobs, and merge their shards."""

from typing import NamedTuple

from puzzlecore._run.status import Status

__all__ = ["Status"]


class _Kind(NamedTuple):
    """The code for some schemes of one kind of job. It is imported only for a file that has one."""

    name: str
    schemes: tuple[str, ...]
    job: str  # The class.
    result: str  # A function of the parameters and the whole tally.


_KINDS = [
    _Kind(
        "count",
        ("join-1", "backtrack-1"),
        job="puzzlecore.queens._counting.count:CountJob",
        result="puzzlecore.queens._counting.count:count_of",
    ),
    _Kind(
        "anneal",
        ("reinsert-1", "classic-1"),
        job="puzzlecore.alphabet._annealing.restarts:AnnealJob",
        result="puzzlecore.alphabet._anneal:annealed",
    ),
    _Kind(
        "prove",
        ("insertion-1",),
        job="puzzlecore.alphabet._proof.job:ProveJob",
        result="puzzlecore.alphabet._prove:proof_of",
    ),
]
