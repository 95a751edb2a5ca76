"""Watch long jobs, merge their shards, and audit their sums."""

from puzzlecore._errors import WrongSumError
from puzzlecore._run.checkpoint.provenance import Run
from puzzlecore._run.status import Status
from puzzlecore.runs._audit import Audit, audit
from puzzlecore.runs._dask import dask_executor
from puzzlecore.runs._merge import Merged, merge, merge_report
from puzzlecore.runs._survey import Campaign, status, survey

__all__ = [
    "Audit",
    "Campaign",
    "Merged",
    "Run",
    "Status",
    "WrongSumError",
    "audit",
    "dask_executor",
    "merge",
    "merge_report",
    "status",
    "survey",
]
