"""The one loop behind every long job: workers, progress, Ctrl-C, checkpoints and shards."""

import math
import time
from typing import TYPE_CHECKING, Any

from puzzlecore._run.job import Interrupted, Job, Standing, Turn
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
    if job.quick and _runs_plainly(options):
        return _run_here(job, set_up)
    # Imported here, since threads and checkpoints take longer to import than small jobs to run.
    from puzzlecore._run.loop import run_job

    return run_job(job, options, set_up)


def _runs_plainly(options: Options) -> bool:
    return not callable(options.progress) and options == Options(
        workers=options.workers, progress=options.progress
    )


def _run_here(job: Job, set_up: SetUp | None) -> Standing:
    assert job.units is not None
    started = time.monotonic()
    if set_up:
        set_up()
    done, tally, _ = job.work(range(job.units), Turn(bytearray(1), math.inf, job.empty()))
    return Standing(tally, True, done, {}, time.monotonic() - started, done)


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
