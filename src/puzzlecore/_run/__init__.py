"""The one loop behind every long job: workers, progress, Ctrl-C, checkpoints and shards."""

from typing import Any

from puzzlecore._run.job import Interrupted, Job, Standing
from puzzlecore._run.options import Options

__all__ = ["Interrupted", "Options", "run", "stored_parameters"]


def run(job: Job, options: Options) -> Standing:
    """Work on the job until it is complete or time is up. Ctrl-C raises `Interrupted`."""
    # Imported here, since threads and checkpoints take longer to import than small jobs to run.
    from puzzlecore._run.loop import run_job

    return run_job(job, options)


def stored_parameters(options: Options) -> dict[str, Any]:
    """The parameters in the run's checkpoint, if it has one already."""
    if options.checkpoint is None:
        return {}
    from puzzlecore._run.checkpoint import read_if_present

    record = read_if_present(options.checkpoint)
    return record.parameters if record else {}
