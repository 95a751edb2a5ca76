"""The bytes of a checkpoint: a line with the version, a line of JSON, and a checksum."""

import hashlib
import json
import math
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any, NamedTuple

from puzzlecore._errors import CheckpointError
from puzzlecore._run.checkpoint.old_formats import upgraded
from puzzlecore._run.checkpoint.provenance import (
    Run,
    checked_runs,
    joined,
    stretches_at,
    unrecorded,
)
from puzzlecore._run.fields import real, typed, whole
from puzzlecore._run.job import Job, Json, RunState, SummingJob
from puzzlecore._run.ledger import Piece, state_of
from puzzlecore._run.options import Shard
from puzzlecore._run.parts import PartLayout

MAGIC = b"puzzlecore checkpoint "
VERSION = 2
MOST_PARTS = 4096
MOST_SECONDS = 1e12
LARGEST_SUM = 1 << 192  # No count comes near it.


class Record(NamedTuple):
    """The fields of a checkpoint. docs/checkpoint-format.md explains them."""

    kind: str
    scheme: str
    parameters: dict[str, Json]
    units: int | None
    shard: Shard
    complete: bool
    seconds: float
    pieces: list[Piece]
    paused: list[tuple[int, Json]]
    parts: int
    interleaved: bool
    runs: list[Run]

    def layout(self) -> PartLayout:
        return PartLayout(self.shard, self.units, self.parts, self.interleaved)

    def state(self, job_type: type[Job]) -> RunState:
        """Check the fields against the kind of job. Call it while `making_sense`."""
        tally_type, layout = type(job_type.empty()), self.layout()
        tallies = [typed(piece.tally, tally_type) for piece in self.pieces]
        if issubclass(job_type, SummingJob):
            for number in tallies if tally_type is int else chain.from_iterable(tallies):
                whole(number, -LARGEST_SUM, LARGEST_SUM)
            if self.paused or self.units is None:
                raise ValueError("a sum has an end, and its units do not pause")
        elif self.parts > 1:
            raise ValueError("only a sum has parts")
        if job_type.extended_by and self.parameters[job_type.extended_by] != self.units:
            raise ValueError("the job's length is not its number of units")
        state = state_of(job_type, layout, self.pieces, self.paused, self.complete, self.seconds)
        can_settle = job_type.settled is not Job.settled
        if self.complete and not can_settle and state.done != layout.size:
            raise ValueError("a complete job lacks units")
        job_type.check_stored(self.parameters, state)
        return state

    def may_be_from_format_1(self) -> bool:
        """Whether it holds work that none of its runs owns to."""
        paused = stretches_at(position for position, _ in self.paused)
        return bool(unrecorded(joined([*self.pieces, *paused]), self.runs))

    def fields(self) -> dict[str, Json]:
        return {**self._asdict(), "runs": list(map(vars, self.runs))}

    def job_key(self) -> str:
        """Equal for the shards of one job."""
        return json.dumps([self.kind, self.scheme, self.parameters, self.units], sort_keys=True)

    def difference(self, other: "Record", job_type: type[Job]) -> str | None:
        """In what way the other record is of another job, if it is."""
        mine, theirs = (
            {"kind": record.kind, **record.parameters, "scheme": record.scheme}
            | {"number of units": record.units}
            for record in (self, other)
        )
        for name in (*mine, *theirs):
            if mine.get(name) != theirs.get(name):
                if name in job_type.hashed:
                    return f"its {job_type.hashed[name]} differs"
                found, wanted = (ascii(side.get(name))[:60] for side in (mine, theirs))
                return f"its {ascii(name)[1:-1]} is {found}, not {wanted}"
        return None


def _checksum(content: bytes) -> bytes:
    return b"sha256 " + hashlib.sha256(content).hexdigest().encode()


def sealed(body: bytes, version: int = VERSION) -> bytes:
    content = b"%b%d\n%b\n" % (MAGIC, version, body)
    return content + _checksum(content) + b"\n"


def encode(record: Record) -> bytes:
    return sealed(json.dumps(record.fields(), separators=(",", ":")).encode())


def may_begin(start: bytes) -> bool:
    return start.removeprefix(BOM_UTF8).startswith(MAGIC)


def decode(data: bytes, name: str) -> Record:
    # Mail, git and editors change the ends of lines. The checksum still guards the rest.
    lines = [line.rstrip(b" \t") for line in data.removeprefix(BOM_UTF8).splitlines()]
    data = b"\n".join(lines).rstrip(b"\n")
    if not data.startswith(MAGIC):
        if MAGIC.startswith(data):
            raise CheckpointError(f"{name} is empty or damaged; remove it to start again")
        raise CheckpointError(f"{name} holds something other than a checkpoint")
    digits = re.match(rb"[1-9]\d{0,8}$", lines[0][len(MAGIC) :])
    if (version := int(digits[0]) if digits else VERSION) > VERSION:
        raise CheckpointError(
            f"{name} has format {version}, from a newer release; upgrade puzzlecore"
        )
    if len(lines) < 3:
        raise CheckpointError(f"{name} is damaged: it is cut short")
    if sealed(lines[1], version) != data + b"\n":
        raise CheckpointError(f"{name} is damaged: its checksum does not match")
    with making_sense(name):
        return checked_record(upgraded(version, parsed(lines[1])))


@contextmanager
def making_sense(name: str) -> Iterator[None]:
    """Blame the file for what goes wrong in using its fields."""
    try:
        yield
    except CheckpointError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError):
        raise CheckpointError(f"{name} is damaged: its fields make no sense") from None


def parsed(data: bytes) -> Any:
    """JSON in which every number is finite."""
    return json.loads(data, parse_float=_finite, parse_constant=_finite)


def _finite(digits: str) -> float:
    return real(float(digits), -math.inf)


def checked_record(fields: Any) -> Record:
    """Check what is the same for all kinds of job. Call it while `making_sense`."""
    first, step = fields["shard"]
    record = Record(
        kind=typed(fields["kind"], str),
        scheme=typed(fields["scheme"], str),
        parameters=typed(fields["parameters"], dict),
        units=None if fields["units"] is None else whole(fields["units"]),
        shard=Shard(whole(first, 0, whole(step, 1) - 1), step),
        complete=typed(fields["complete"], bool),
        seconds=float(real(fields["seconds"], 0, MOST_SECONDS)),
        pieces=[Piece(whole(a), whole(b), tally) for a, b, tally in typed(fields["pieces"], list)],
        paused=[(whole(at), typed(state, dict)) for at, state in typed(fields["paused"], list)],
        parts=whole(fields["parts"], 1, MOST_PARTS),
        interleaved=typed(fields["interleaved"], bool),
        runs=checked_runs(fields["runs"]),
    )
    _check_positions(record)
    return record


def _check_positions(record: Record) -> None:
    layout = record.layout()
    edges = [0, *(edge for piece in record.pieces for edge in piece[:2])]
    ends = [at + 1 for at, _ in record.paused]
    ends += [edges[-1], *(run.counted[-1][1] for run in record.runs if run.counted)]
    if edges != sorted(edges) or (layout.size is not None and max(ends) > layout.size):
        raise ValueError("positions are out of order or of range")
    if record.interleaved and record.parts == 1:
        raise ValueError("one part is not interleaved")
    for start, stop, _ in record.pieces:
        if start == stop or (record.interleaved and stop > layout.part_end(start)):
            raise ValueError("a piece is empty, or lies in two parts")
