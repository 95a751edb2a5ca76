"""The one loop behind every long job: workers, progress, Ctrl-C, checkpoints and shards."""

import math
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ParamSpec, Protocol, TypeVar, cast, overload

from puzzlecore._errors import Interrupted
from puzzlecore._run.job import Job, RunState, RunStopped, Turn
from puzzlecore._run.options import RunOptions, SetUp

if TYPE_CHECKING:
    from puzzlecore._run.record import Record
    from puzzlecore._run.status import Status

__all__ = [
    "RunOptions",
    "RunStopped",
    "long_job",
    "run",
    "run_interruptibly",
    "run_shard",
    "run_to_result",
    "stored_parameters",
    "stored_scheme",
]


Arguments = ParamSpec("Arguments")
Result = TypeVar("Result", covariant=True)


class LongJob(Protocol[Arguments, Result]):
    """A public call that returns its result or, given `shard`, that shard's status."""

    @overload
    def __call__(self, *args: Any, shard: tuple[int, int], **kwargs: Any) -> "Status": ...
    @overload
    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result: ...


def long_job(call: Callable[Arguments, Result]) -> LongJob[Arguments, Result]:
    """Tell type checkers about `shard`, so that each call's signature is written only once."""
    return cast("LongJob[Arguments, Result]", call)


def run_to_result(job: Job, options: RunOptions, set_up: SetUp | None = None) -> Any:
    """The end of every public call: the job's result, or a shard's status, or `Interrupted`.

    `set_up` is slow work that must come first. It is called once the checkpoint has proved usable,
    unless the job is complete already, and it counts toward the time limit.
    """
    try:
        state = run_interruptibly(job, options, set_up)
    except RunStopped as stop:
        state, saved = stop.standing, stop.saved
    else:
        if not options.is_shard:
            return job.result(state)
        from puzzlecore._run.status import status_of

        return status_of(type(job), job.scheme, job.parameters(), job.units, options.shard, state)
    # Raised outside the handler, so that the private class is not even its context.
    raise Interrupted(saved, None if options.is_shard else job.result_so_far(state))


def run(job: Job, options: RunOptions, set_up: SetUp | None = None) -> RunState:
    """Work on the job until it is complete or time is up.

    `set_up` is slow work that must come first. It is called once the checkpoint has proved usable,
    unless the job is complete already, and it counts toward the time limit.
    """
    try:
        return run_interruptibly(job, options, set_up)
    except RunStopped:
        pass  # Raised anew below, so that the private class is not even its context.
    raise KeyboardInterrupt


def run_interruptibly(job: Job, options: RunOptions, set_up: SetUp | None = None) -> RunState:
    """As `run`, for a caller who catches `RunStopped` to use what was done before Ctrl-C."""
    if job.quick and _runs_plainly(options):
        return _run_here(job, set_up)
    # Imported here, since threads and checkpoints take longer to import than small jobs to run.
    from puzzlecore._run.loop import run_job

    return run_job(job, options, set_up)


def _runs_plainly(options: RunOptions) -> bool:
    return not callable(options.progress) and options == RunOptions(
        workers=options.workers, progress=options.progress
    )


def _run_here(job: Job, set_up: SetUp | None) -> RunState:
    assert job.units is not None
    started = time.monotonic()
    if set_up:
        set_up()
    done, tally, _ = job.work(range(job.units), Turn(bytearray(1), math.inf, job.empty()))
    return RunState(tally, True, done, {}, time.monotonic() - started, done)


def run_shard(job: Job, options: RunOptions, set_up: SetUp | None = None) -> "Status":
    """As `run`, for a public call that was given `shard`."""
    from puzzlecore._run.status import status_of

    standing = run(job, options, set_up)
    return status_of(type(job), job.scheme, job.parameters(), job.units, options.shard, standing)


def stored_parameters(options: RunOptions) -> dict[str, Any]:
    """The parameters in the run's checkpoint, if it has one already."""
    record = _stored(options)
    return record.parameters if record else {}


def stored_scheme(options: RunOptions) -> str | None:
    """The scheme of the run's checkpoint, if it has one already."""
    record = _stored(options)
    return record.scheme if record else None


def _stored(options: RunOptions) -> "Record | None":
    if options.checkpoint is None:
        return None
    from puzzlecore._run.checkpoint import read_if_present

    return read_if_present(options.checkpoint)
