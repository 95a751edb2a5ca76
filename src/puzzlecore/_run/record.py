"""The bytes of a checkpoint: a line with the version, a line of JSON, and a checksum."""

import hashlib
import json
import math
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from puzzlecore._errors import CheckpointError
from puzzlecore._run.job import Job, Json, RunState
from puzzlecore._run.ledger import Piece, standing_of
from puzzlecore._run.options import MAX_SHARDS, Shard

MAGIC = b"puzzlecore checkpoint "
VERSION = 1


class Record(NamedTuple):
    kind: str
    scheme: str
    parameters: dict[str, Json]
    units: int | None
    shard: Shard
    complete: bool
    seconds: float
    pieces: list[Piece]
    paused: list[tuple[int, Json]]

    def standing(self, job_type: type[Job]) -> RunState:
        """Call it while `making_sense`."""
        for piece in self.pieces:
            _typed(piece.tally, type(job_type.empty()))
        standing = standing_of(
            job_type, self.shard, self.pieces, self.paused, self.complete, self.seconds
        )
        can_settle = job_type.settled is not Job.settled
        if self.complete and not can_settle and standing.done != self.shard.size(self.units):
            raise ValueError
        return standing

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


def sealed(body: bytes) -> bytes:
    content = b"%b%d\n%b\n" % (MAGIC, VERSION, body)
    return content + _checksum(content) + b"\n"


def encode(record: Record) -> bytes:
    return sealed(json.dumps(record._asdict(), separators=(",", ":")).encode())


def may_begin(start: bytes) -> bool:
    return start.removeprefix(BOM_UTF8).startswith(MAGIC)


def decode(data: bytes, name: str) -> Record:
    # Mail, git and Windows add these on a shard's way home. The checksum still guards the rest.
    data = data.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n")
    if data.endswith(b"\n"):
        data = data.rstrip(b" \n") + b"\n"
    if not data.startswith(MAGIC):
        if MAGIC.startswith(data):
            raise CheckpointError(f"{name} is empty or damaged; remove it to start again")
        raise CheckpointError(f"{name} holds something other than a checkpoint")
    version = re.match(rb"(\d{1,9})\n", data[len(MAGIC) :])
    if version and int(version[1]) > VERSION:
        raise CheckpointError(
            f"{name} has format {int(version[1])}, from a newer release; upgrade puzzlecore"
        )
    lines = data.split(b"\n")
    if not data.endswith(b"\n"):
        raise CheckpointError(f"{name} is damaged: its last line is cut short, or has no line end")
    if len(lines) != 4 or sealed(lines[1]) != data:
        raise CheckpointError(f"{name} is damaged: its checksum does not match")
    with making_sense(name):
        return _checked(json.loads(lines[1]))


@contextmanager
def making_sense(name: str) -> Iterator[None]:
    """Blame the file for what goes wrong in using its fields."""
    try:
        yield
    except CheckpointError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError):
        raise CheckpointError(f"{name} is damaged: its fields make no sense") from None


def _typed(value: Any, *types: type) -> Any:
    if type(value) not in types:
        raise TypeError
    return value


def _checked(fields: Any) -> Record:
    part, parts = fields["shard"]
    record = Record(
        kind=_typed(fields["kind"], str),
        scheme=_typed(fields["scheme"], str),
        parameters=_typed(fields["parameters"], dict),
        units=_typed(fields["units"], int, type(None)),
        shard=Shard(_typed(part, int), _typed(parts, int)),
        complete=_typed(fields["complete"], bool),
        seconds=_typed(fields["seconds"], float),
        pieces=[Piece(_typed(a, int), _typed(b, int), tally) for a, b, tally in fields["pieces"]],
        paused=[(_typed(at, int), _typed(state, dict)) for at, state in fields["paused"]],
    )
    if not 0 <= part < parts <= MAX_SHARDS or not 0 <= record.seconds < math.inf:
        raise ValueError
    if not 0 <= (record.units or 0) <= MAX_SHARDS:
        raise ValueError
    size = record.shard.size(record.units)
    edges = [0, *(edge for piece in record.pieces for edge in piece[:2])]
    edges += [] if size is None else [size]
    if edges != sorted(edges) or any(position < 0 for position, _ in record.paused):
        raise ValueError
    return record
