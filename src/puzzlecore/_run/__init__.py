"""The one loop behind every long job: workers, progress, Ctrl-C, checkpoints and shards."""

import math
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ParamSpec, Protocol, TypeVar, cast, overload

from puzzlecore._run.job import Job, RunState, Turn
from puzzlecore._run.options import RunOptions, SetUp

if TYPE_CHECKING:
    from puzzlecore._run.status import Status

__all__ = ["RunOptions", "long_job", "run", "run_to_result", "stored_parameters"]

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
    """The end of every public call: as `run`, but it gives the job's result or a shard's status."""
    state = run(job, options, set_up)
    return _shard_status(job, options) if options.is_shard else job.result(state)


def run(job: Job, options: RunOptions, set_up: SetUp | None = None) -> RunState:
    """Work on the job until it is complete or time is up. Ctrl-C raises `Interrupted`.

    `set_up` is slow work that must come first. It is called once the checkpoint has proved usable,
    unless the job is complete already, and it counts toward the time limit.
    """
    if job.quick and _runs_plainly(options):
        return _run_here(job, set_up)
    # Imported here, since threads and checkpoints take longer to import than small jobs to run.
    from puzzlecore._run.loop import run_in_batches

    return run_in_batches(job, options, set_up)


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


def _shard_status(job: Job, options: RunOptions) -> "Status":
    from puzzlecore._run.checkpoint import read
    from puzzlecore._run.status import status_of

    assert options.checkpoint is not None
    record = read(options.checkpoint)
    return status_of(record, type(job), record.state(type(job)))


def stored_parameters(options: RunOptions) -> dict[str, Any]:
    """The parameters in the run's checkpoint, if it has one already."""
    if options.checkpoint is None:
        return {}
    from puzzlecore._run.checkpoint import read_if_present

    record = read_if_present(options.checkpoint)
    return record.parameters if record else {}
