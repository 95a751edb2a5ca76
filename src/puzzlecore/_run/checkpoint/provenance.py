"""Which run counted which units, and on what. Nothing here names a user, a host or a path."""

import json
import os
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, TypeAlias

import puzzlecore
from puzzlecore._run.cpus import machine
from puzzlecore._run.fields import text, typed, whole

Stretch: TypeAlias = tuple[int, int]  # The positions from a start up to a stop.

RUNS_BYTES = 250_000  # Of a checkpoint, which is about 1,000 runs. More would slow each save.
MOST_REMOTE = 16
_TEXTS = ("id", "began", "ended", "version", "simd", "cpu", "device")


@dataclass(frozen=True, repr=False)
class Run:
    """One call or command that worked on a checkpoint.

    Attributes
    ----------
    id : str
        Drawn at random when it began.
    began, ended : str
        Its start and its last save, in UTC, such as "2027-01-31T09:30:00Z".
    version, simd, cpu : str
        The version of puzzlecore, the instruction set, and the CPU's model.
    device : str
        What counted: always "cpu".
    remote : tuple of (simd, cpu)
        The kinds of worker that an executor ran it on.
    counted : tuple of (start, stop)
        The positions in the shard that it worked on.
    """

    __module__ = "puzzlecore.runs"

    id: str
    began: str
    ended: str
    version: str
    simd: str
    cpu: str
    device: str
    remote: tuple[tuple[str, str], ...]
    counted: tuple[Stretch, ...]

    def __repr__(self) -> str:
        return f"Run(id={self.id!r}, began={self.began!r}, ended={self.ended!r})"

    @classmethod
    def _checked(cls, fields: Any) -> Self:
        counted = tuple(
            (whole(start), whole(stop)) for start, stop in typed(fields["counted"], list)
        )
        if list(counted) != joined(counted):
            raise ValueError("stretches are out of order")
        remote = tuple((text(simd), text(cpu)) for simd, cpu in typed(fields["remote"], list))
        return cls(**{name: text(fields[name]) for name in _TEXTS}, remote=remote, counted=counted)


def checked_runs(stored: Any) -> list[Run]:
    return [Run._checked(fields) for fields in typed(stored, list)]


def joined(stretches: Iterable[Sequence[int]]) -> list[Stretch]:
    """The same positions in as few stretches as can be, in order."""
    found: list[Stretch] = []
    for start, stop in sorted((stretch[0], stretch[1]) for stretch in stretches):
        if found and start <= found[-1][1]:
            found[-1] = found[-1][0], max(stop, found[-1][1])
        elif start < stop:
            found.append((start, stop))
    return found


def stretches_at(positions: Iterable[int]) -> list[Stretch]:
    return [(position, position + 1) for position in positions]


def without(stretches: list[Stretch], others: list[Stretch]) -> list[Stretch]:
    """The positions that are not among the others. Both lists are `joined`."""
    found, index = [], 0
    for start, stop in stretches:
        while index < len(others) and others[index][0] < stop:
            found.append((start, others[index][0]))
            start = max(start, others[index][1])
            if start > stop:
                break
            index += 1
        found.append((start, stop))
    return [(start, stop) for start, stop in found if start < stop]


def unrecorded(worked: list[Stretch], runs: Iterable[Run]) -> list[Stretch]:
    """The positions that none of the runs owns to."""
    return without(worked, joined(stretch for run in runs for stretch in run.counted))


class Logbook:
    """The runs in a checkpoint, of which the last is this one."""

    def __init__(self, earlier: list[Run], done: list[Stretch], paused: list[Stretch]) -> None:
        self._earlier = _within_size(earlier)
        # A paused unit belongs to each run that had it, and to none if its first is not known.
        self._not_ours = joined(done + unrecorded(paused, self._earlier))
        version, now = puzzlecore.__version__, _now()
        self._run = Run(os.urandom(8).hex(), now, now, version, *machine(), "cpu", (), ())

    def runs(self, worked: list[Stretch], remote: Iterable[tuple[str, str]]) -> list[Run]:
        """As of now, when these positions are done or paused."""
        counted, kinds = without(worked, self._not_ours), sorted(remote)[:MOST_REMOTE]
        run = replace(self._run, ended=_now(), remote=tuple(kinds), counted=tuple(counted))
        return [*self._earlier, run]


def _within_size(runs: list[Run]) -> list[Run]:
    """Forget the runs that did least. Their units then vouch for nothing, which is safe."""
    kept, room = set(), RUNS_BYTES
    for run in sorted(runs, key=lambda run: sum(start - stop for start, stop in run.counted)):
        if (size := len(json.dumps(vars(run)))) <= room:
            kept.add(run)
            room -= size
    return [run for run in runs if run in kept]


def _now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
