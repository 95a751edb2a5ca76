"""The one loop behind every long job: workers, progress, Ctrl-C, checkpoints and shards."""

from typing import TYPE_CHECKING, Any

from puzzlecore._run.job import Interrupted, Job, Standing
from puzzlecore._run.options import Options, SetUp

if TYPE_CHECKING:
    from puzzlecore._run.record import Record
    from puzzlecore._run.status import Status

__all__ = [
    "Interrupted",
    "Options",
    "run",
    "run_interruptibly",
    "run_shard",
    "stored_parameters",
    "stored_scheme",
]


def run(job: Job, options: Options, set_up: SetUp | None = None) -> Standing:
    """Work on the job until it is complete or time is up.

    `set_up` is slow work that must come first. It is called once the checkpoint has proved usable,
    unless the job is complete already, and it counts toward the time limit.
    """
    try:
        return run_interruptibly(job, options, set_up)
    except Interrupted:
        pass  # Raised anew below, so that the private class is not even its context.
    raise KeyboardInterrupt


def run_interruptibly(job: Job, options: Options, set_up: SetUp | None = None) -> Standing:
    """As `run`, for a caller who catches `Interrupted` to use what was done before Ctrl-C."""
    # Imported here, since threads and checkpoints take longer to import than small jobs to run.
    from puzzlecore._run.loop import run_job

    return run_job(job, options, set_up)


def run_shard(job: Job, options: Options, set_up: SetUp | None = None) -> "Status":
    """As `run`, for a public call that was given `shard`."""
    from puzzlecore._run.status import status_of

    standing = run(job, options, set_up)
    return status_of(type(job), job.scheme, job.parameters(), job.units, options.shard, standing)


def stored_parameters(options: Options) -> dict[str, Any]:
    """The parameters in the run's checkpoint, if it has one already."""
    record = _stored(options)
    return record.parameters if record else {}


def stored_scheme(options: Options) -> str | None:
    """The scheme of the run's checkpoint, if it has one already."""
    record = _stored(options)
    return record.scheme if record else None


def _stored(options: Options) -> "Record | None":
    if options.checkpoint is None:
        return None
    from puzzlecore._run.checkpoint import read_if_present

    return read_if_present(options.checkpoint)
