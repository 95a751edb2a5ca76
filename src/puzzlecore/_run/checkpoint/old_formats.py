"""What only the checkpoints of earlier releases need."""

from typing import Any

from puzzlecore._run.job import Job
from puzzlecore._run.parts import PartLayout


def upgraded(version: int, fields: dict[str, Any]) -> dict[str, Any]:
    """The fields of an earlier format as today's. Format 1 has one sum, and records no runs."""
    if version == 1:
        return {**fields, "parts": 1, "interleaved": False, "runs": []}
    return fields


def layout_to_go_on(begun: PartLayout, job: Job) -> PartLayout:
    """A count of format 1 keeps its order of units, and what is left of it is cut into parts."""
    if begun.parts == 1 and job.parts > 1:
        return PartLayout(begun.shard, job.units, job.parts, interleaved=False)
    return PartLayout(begun.shard, job.units, begun.parts, begun.interleaved)
