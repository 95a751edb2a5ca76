"""What the commands for long jobs share: their options, signals and shards."""

import argparse
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import NoReturn

from puzzlecore._arguments import quoted
from puzzlecore._cli.common import Parser, integer, note, print_json
from puzzlecore._run import Interrupted, Options, run_interruptibly
from puzzlecore._run.job import Job, Standing
from puzzlecore._run.options import SetUp, Shard

MAX_SHARDS = 1_000_000


def _shard(text: str) -> Shard:
    try:
        part, parts = map(int, text.split("/"))
    except ValueError:
        part = parts = 0
    if not 0 <= part < parts <= MAX_SHARDS:
        raise argparse.ArgumentTypeError(
            f"{quoted(text)} is not I/K with I from 0 to K-1 and K up to {MAX_SHARDS:,}"
        )
    return Shard(part, parts)


def add_workers(parser: Parser) -> None:
    parser.add_argument("--workers", type=integer, help="threads to use (default: every CPU)")


def add_run_options(parser: Parser) -> None:
    add_workers(parser)
    parser.add_argument("--checkpoint", metavar="FILE", help="save here, and resume from here")
    parser.add_argument(
        "--shard", type=_shard, default=Shard(), metavar="I/K", help="do part I of K, from 0"
    )
    parser.add_argument("--dask", metavar="ADDRESS", help="run on this Dask scheduler's workers")


def run_options(args: argparse.Namespace) -> Options:
    if args.shard.parts > 1 and args.checkpoint is None:
        raise ValueError("--shard needs --checkpoint FILE, which is where its result goes")
    options = Options.checked(
        workers=args.workers,
        checkpoint=args.checkpoint,
        progress=not args.quiet and sys.stderr.isatty(),
        time_limit=getattr(args, "time_limit", None),
    )
    return options._replace(shard=args.shard)


def run_job(
    args: argparse.Namespace, job: Job, options: Options, set_up: SetUp | None = None
) -> Standing | None:
    """Run the job. A shard gives None, since its tally is no result."""
    is_shard = options.shard.parts > 1
    with ExitStack() as stack:
        if args.dask is not None:
            from puzzlecore._run.cluster import dask_executor

            options = options._replace(executor=stack.enter_context(dask_executor(args.dask)))
        stack.enter_context(_sigterm_as_interrupt())
        try:
            standing = run_interruptibly(job, options, set_up)
        except Interrupted as interrupt:
            if interrupt.saved:
                note(args, f"interrupted; saved to {args.checkpoint}; the same command goes on")
            elif args.checkpoint is None:
                note(args, "interrupted; with --checkpoint FILE, a run can be resumed")
            if is_shard:
                raise KeyboardInterrupt from None
            raise
    if not is_shard:
        return standing
    finished = standing.complete or job.units is None
    if args.json:
        print_json({"shard": str(options.shard), "finished": finished})
    next_step = "'puzzlecore merge' combines the shards" if finished else "run it again to go on"
    state = "finished" if finished else "unfinished"
    note(args, f"shard {options.shard} is {state}, and saved to {args.checkpoint}; {next_step}")
    return None


@contextmanager
def _sigterm_as_interrupt() -> Iterator[None]:
    """Batch systems send SIGTERM shortly before they kill a job."""

    def interrupt(*_: object) -> NoReturn:
        # A repeat must not cut the last save short.
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        raise KeyboardInterrupt

    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGTERM, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)
