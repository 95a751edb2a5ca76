"""Check that checkpoints make up one whole job."""

from collections.abc import Sequence
from itertools import islice

from puzzlecore._errors import CheckpointError
from puzzlecore._run.checkpoint import read
from puzzlecore._run.job import Job
from puzzlecore._run.ledger import Piece
from puzzlecore._run.record import Record

MISSING_NAMED = 10


def whole_job(paths: Sequence[str]) -> list[Record]:
    """One finished record for each shard, in order."""
    records = [read(path) for path in paths]
    parts = records[0].shard.parts
    furthest: dict[int, tuple[str, Record]] = {}
    for path, record in zip(paths, records, strict=True):
        difference = record.difference(records[0], Job)  # type: ignore[type-abstract]
        if record.shard.parts != parts:
            difference = difference or f"it is one of {record.shard.parts} shards, not of {parts}"
        if difference:
            raise CheckpointError(
                f"{path} (shard {record.shard}) is from another job than {paths[0]}: {difference}"
            )
        rival = furthest.get(record.shard.part)
        if rival is None or _advance(record) > _advance(rival[1]):
            furthest[record.shard.part] = path, record
    if len(furthest) < parts:
        missing = (f"{part}/{parts}" for part in range(parts) if part not in furthest)
        named = ", ".join(islice(missing, MISSING_NAMED))
        more = parts - len(furthest) - MISSING_NAMED
        raise CheckpointError(f"missing shard {named}" + (f" and {more} more" if more > 0 else ""))
    for path, record in furthest.values():
        # A job without an end is as finished as it will ever be.
        if not record.complete and record.units is not None:
            raise CheckpointError(
                f"shard {record.shard} in {path} is unfinished; run its command again"
            )
    return [furthest[part][1] for part in range(parts)]


def _advance(record: Record) -> tuple[bool, int]:
    return record.complete, sum(piece.stop - piece.start for piece in record.pieces)


def counted_pieces(records: Sequence[Record]) -> list[Piece]:
    # In a complete record, pieces after the first lie past the unit that settled the job.
    return [
        piece for record in records for piece in record.pieces[: 1 if record.complete else None]
    ]
