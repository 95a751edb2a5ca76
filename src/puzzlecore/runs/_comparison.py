"""Compare the files of one job wherever their tallies are of the same units.

Each piece, and each finished file, *claims* a tally for some units. Claims on shards that make up
a larger shard add up to a claim on that one. Two claims on the same units must agree. They check
each other only if no run had a hand in both, since a copy of a file agrees with its mistakes.
"""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import product
from operator import attrgetter
from typing import NamedTuple, TypeAlias

from puzzlecore._run.checkpoint.provenance import joined, unrecorded
from puzzlecore._run.job import Json, SummingJob
from puzzlecore._run.options import Shard
from puzzlecore._run.progress import units_done
from puzzlecore.runs._saved import SavedFile, named

MOST_REFEREES = 3  # Each claim is compared with this many, however many there are.

# A piece by its file, its start and its stop.
Source: TypeAlias = tuple[SavedFile, int, int]


class Dispute(NamedTuple):
    """Why some files cannot all be right."""

    message: str
    files: frozenset[SavedFile]


class Claim(NamedTuple):
    tally: Json
    sources: tuple[Source, ...]
    files: frozenset[SavedFile]
    runs: frozenset[str | None]  # By id. None stands for any run that is not recorded.
    spare: int  # How many of its sources are in files that the result is not taken from.


class Comparison:
    def __init__(self, files: Sequence[SavedFile], chosen: Sequence[SavedFile]) -> None:
        """`chosen` are those of the files that the result is taken from."""
        self._files, self._chosen = files, set(chosen)
        self._job_type, self._units = files[0].job_type, files[0].record.units or 0
        self._claims: dict[range | Shard, list[Claim]] = defaultdict(list)
        # The shards with a claim on all their units: for each K, each I.
        self._claimed: dict[int, set[int]] = defaultdict(set, {1: set()})
        self._checked: dict[SavedFile, set[Source]] = defaultdict(set)
        self._doubts: dict[SavedFile, str] = {}  # Why a spare file's agreement is worth nothing.
        self._disputes: dict[frozenset[SavedFile], str] = {}
        spare = [file for file in files if file not in self._chosen]
        for file in [*_overlapping(chosen, spare), *spare]:
            self._add_claims_of(file)
        self._add_up_shards()
        # The fewest units first, since a dispute over those is the most exact.
        for claims in sorted(self._claims.values(), key=lambda own: _size(own[0].sources)):
            self._compare(sorted(claims, key=attrgetter("spare")))

    @property
    def audited(self) -> int:
        """The units of the chosen files that another run has borne out."""
        return sum(map(self._units_checked, self._chosen))

    def disputes(self) -> list[Dispute]:
        """Those that name as few files as can be."""
        found: list[Dispute] = []
        for files in sorted(self._disputes, key=len):
            if not any(dispute.files <= files for dispute in found):
                found.append(Dispute(self._disputes[files], files))
        return found

    def notes(self) -> Iterator[str]:
        """On each spare file that has checked less than it holds."""
        unlike = "no other file has a tally of the same units"
        for file in self._files:
            checked, done = self._units_checked(file), file.state.done
            if file not in self._chosen and (checked < done or not done):
                extent = f"only {units_done(checked, done)}" if checked else "nothing"
                reason = self._doubts.get(file, unlike if done else "it has finished no unit")
                yield f"{file.name} checked {extent}: {'for the rest, ' * bool(checked)}{reason}"

    def _units_checked(self, file: SavedFile) -> int:
        return _size(self._checked[file])

    def _add_claims_of(self, file: SavedFile) -> None:
        record, layout, spare = file.record, file.record.layout(), int(file not in self._chosen)
        own = frozenset([file])
        claims = [
            Claim(tally, ((file, start, stop),), own, runs, spare)
            for (start, stop, tally), runs in zip(record.pieces, _runs_by_piece(file), strict=True)
        ]
        if issubclass(self._job_type, SummingJob):
            for claim, piece in zip(claims, record.pieces, strict=True):
                self._add(layout.units(piece.start, piece.stop), claim)
        if record.complete and claims:
            whole = self._sum(claims if record.parts > 1 else claims[:1])
            # A search that reaches its target ends early, but two runs of one shard end alike.
            self._claims[record.shard].append(whole)
            if file.state.done == layout.size:
                self._add(self._units_of(*record.shard), whole)

    def _units_of(self, first: int, step: int) -> range:
        return range(first, self._units, step)

    def _add(self, units: range, claim: Claim) -> None:
        self._claims[units].append(claim)
        if units.start < units.step and units == self._units_of(units.start, units.step):
            self._claimed[units.step].add(units.start)

    def _sum(self, claims: Sequence[Claim]) -> Claim:
        return Claim(
            reduce(self._job_type.combine, [claim.tally for claim in claims]),
            tuple(source for claim in claims for source in claim.sources),
            frozenset().union(*(claim.files for claim in claims)),
            frozenset().union(*(claim.runs for claim in claims)),
            sum(claim.spare for claim in claims),
        )

    def _add_up_shards(self) -> None:
        steps = sorted(self._claimed, reverse=True)
        for index, coarse in enumerate(steps):
            for fine in (step for step in steps[:index] if step % coarse == 0):
                groups = defaultdict(list)
                for first in sorted(self._claimed[fine]):
                    groups[first % coarse].append(self._units_of(first, fine))
                for first, members in groups.items():
                    self._add_up(self._units_of(first, coarse), members)

    def _add_up(self, units: range, members: list[range]) -> None:
        """Once from the chosen files, as far as they go, and once from the spare ones."""
        if sum(map(len, members)) == len(units):
            for pick in (min, max):
                picked = [pick(self._claims[member], key=attrgetter("spare")) for member in members]
                self._add(units, self._sum(picked))

    def _compare(self, claims: list[Claim]) -> None:
        for index, first in enumerate(claims[:MOST_REFEREES]):
            for second in claims[index + 1 :]:
                if first.files != second.files:
                    self._judge(first, second)

    def _judge(self, first: Claim, second: Claim) -> None:
        verdict = self._job_type.agree(first.tally, second.tally)
        if verdict is False:
            self._dispute(first.files, second.files)
        elif first.spare:
            return  # Two spare files say nothing of the result.
        elif doubt := _doubt(first, second, verdict):
            self._doubts |= dict.fromkeys(second.files, doubt)
        else:
            for source in (*first.sources, *second.sources):
                self._checked[source[0]].add(source)

    def _dispute(self, first: frozenset[SavedFile], second: frozenset[SavedFile]) -> None:
        if first | second not in self._disputes:
            sides = [[file for file in self._files if file in side] for side in (first, second)]
            sides.sort(key=lambda side: self._files.index(side[0]))
            # The units in dispute lie in the smallest shard that holds all of one side.
            shard = max(map(_common_shard, sides), key=attrgetter("step"))
            message = f"two runs of shard {shard} disagree: {' against '.join(map(named, sides))}"
            self._disputes[first | second] = message


def _overlapping(files: Sequence[SavedFile], others: Sequence[SavedFile]) -> Iterator[SavedFile]:
    """Those whose shards meet any of the others'. Two do if their Is agree modulo the Ks' gcd."""
    steps = {file.record.shard.step for file in files}
    met: dict[int, dict[int, set[int]]] = {step: defaultdict(set) for step in steps}
    for (first, step), own_step in product((other.record.shard for other in others), steps):
        modulus = math.gcd(step, own_step)
        met[own_step][modulus].add(first % modulus)
    for file in files:
        first, step = file.record.shard
        if any(first % modulus in firsts for modulus, firsts in met[step].items()):
            yield file


def _size(sources: Iterable[Source]) -> int:
    return sum(stop - start for _, start, stop in sources)


def _doubt(first: Claim, second: Claim, verdict: bool | None) -> str | None:
    if verdict is None:
        return "the runs began from different orders, so their tallies cannot be compared"
    if None in first.runs | second.runs:
        return "it agrees, but may be a copy, since a run is not recorded, as in format 1"
    if first.runs & second.runs:
        return "it agrees, but holds the work of the same run, as a copy does"
    return None


def _common_shard(files: Sequence[SavedFile]) -> Shard:
    first, step = files[0].record.shard
    for file in files:
        step = math.gcd(step, file.record.shard.step, file.record.shard.first - first)
    return Shard(first % step, step)


def _runs_by_piece(file: SavedFile) -> list[frozenset[str | None]]:
    pieces, runs = file.record.pieces, file.record.runs
    starts, stops = [piece.start for piece in pieces], [piece.stop for piece in pieces]
    found: list[set[str | None]] = [set() for _ in pieces]
    unknown = (None, unrecorded(joined(pieces), runs))
    for run_id, stretches in [unknown, *((run.id, run.counted) for run in runs)]:
        for start, stop in stretches:
            for index in range(bisect_right(stops, start), bisect_left(starts, stop)):
                found[index].add(run_id)
    shared = {frozenset(ids): frozenset(ids) for ids in found}  # Most pieces have the same runs.
    return [shared[frozenset(ids)] for ids in found]
