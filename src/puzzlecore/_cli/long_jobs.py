"""What the commands for long jobs share: their options, and their notes on stops and shards."""

import argparse
from collections.abc import Callable
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from puzzlecore._arguments import quoted
from puzzlecore._cli.common import DONE, INTERRUPTED, Parser, integer, note, print_json
from puzzlecore._cli.interrupts import take_ending_signals
from puzzlecore._errors import Interrupted
from puzzlecore._run import RunOptions, RunStopped, run_interruptibly
from puzzlecore._run.job import Job, RunState
from puzzlecore._run.options import MAX_SHARDS, SetUp, Shard

if TYPE_CHECKING:
    from puzzlecore.runs import Status


def _shard(text: str) -> Shard:
    try:
        part, parts = map(int, text.split("/"))
    except ValueError:
        part = parts = 0
    if not 0 <= part < parts:
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not I/K with I from 0 to K-1")
    if parts > MAX_SHARDS:
        raise argparse.ArgumentTypeError(f"{quoted(text)} has more shards than any job has units")
    return Shard(part, parts)


def add_workers(parser: Parser) -> None:
    parser.add_argument(
        "--workers", type=integer, help="the most threads to use (default: every CPU)"
    )


def add_run_options(parser: Parser) -> None:
    add_workers(parser)
    parser.add_argument("--checkpoint", metavar="FILE", help="save here, and resume from here")
    parser.add_argument(
        "--shard", type=_shard, default=Shard(), metavar="I/K", help="do part I of K, from 0"
    )
    parser.add_argument("--dask", metavar="ADDRESS", help="run on this Dask scheduler's workers")


def check_run_options(args: argparse.Namespace) -> None:
    """For a command to call before it reads a file that may be large."""
    run_options(args)


def call_long_job(
    args: argparse.Namespace, call: Callable[..., Any], *positional: Any, **named: Any
) -> tuple[Any, int]:
    """Make a public call with the options of a long job. Returns its result and the exit status.

    After Ctrl-C the result is the best so far, or None. A shard is printed here, and gives None.
    """
    check_run_options(args)
    shard = tuple(args.shard) if args.shard.parts > 1 else None
    named |= {"workers": args.workers, "checkpoint": args.checkpoint, "progress": not args.quiet}
    take_ending_signals()
    with ExitStack() as stack:
        if args.dask is not None:
            from puzzlecore._run.cluster import dask_executor

            named["executor"] = stack.enter_context(dask_executor(args.dask))
        try:
            result = call(*positional, shard=shard, **named)
        except Interrupted as interrupt:
            _note_interrupt(args, interrupt.saved)
            return interrupt.result, INTERRUPTED
    if shard is None:
        return result, DONE
    _print_shard_status(args, result)
    return None, DONE


def _note_interrupt(args: argparse.Namespace, saved: bool) -> None:
    if saved:
        note(args, f"interrupted; saved to {args.checkpoint}; the same command goes on")
    elif args.checkpoint is None:
        note(args, "interrupted; with --checkpoint FILE, a run can be resumed")
    else:
        note(args, f"interrupted; not saved to {args.checkpoint}")


def _print_shard_status(args: argparse.Namespace, status: "Status") -> None:
    finished = status.complete or status.units is None
    if args.json:
        figures = {name: getattr(status, name) for name in ("tally", "divisor", "score", "bound")}
        known = {name: figure for name, figure in figures.items() if figure is not None}
        print_json({"shard": str(args.shard), "finished": finished, **known})
    state = "finished" if finished else "unfinished"
    if finished and status.tally is not None:
        state += f" with the sum {status.tally}"
    if status.score is not None:
        state += f" with the best score {status.score:,}"
    next_step = "'puzzlecore merge' combines the shards" if finished else "run it again to go on"
    note(args, f"shard {args.shard} is {state}, and saved to {args.checkpoint}; {next_step}")


def run_options(args: argparse.Namespace) -> RunOptions:
    is_shard = args.shard.parts > 1
    if is_shard and args.checkpoint is None:
        raise ValueError("--shard needs --checkpoint FILE, which is where its result goes")
    return RunOptions.checked(
        workers=args.workers,
        checkpoint=args.checkpoint,
        progress=not args.quiet,
        time_limit=getattr(args, "time_limit", None),
        shard=args.shard if is_shard else None,
    )


def run_job(
    args: argparse.Namespace, job: Job, options: RunOptions, set_up: SetUp | None = None
) -> RunState | None:
    """Run the job. A shard gives None, since its tally is no result."""
    is_shard = options.shard.parts > 1
    take_ending_signals()
    with ExitStack() as stack:
        if args.dask is not None:
            from puzzlecore._run.cluster import dask_executor

            options = options._replace(executor=stack.enter_context(dask_executor(args.dask)))
        try:
            standing = run_interruptibly(job, options, set_up)
        except RunStopped as interrupt:
            if interrupt.saved:
                note(args, f"interrupted; saved to {args.checkpoint}; the same command goes on")
            elif args.checkpoint is None:
                note(args, "interrupted; with --checkpoint FILE, a run can be resumed")
            else:
                note(args, f"interrupted; not saved to {args.checkpoint}")
            if is_shard:
                raise KeyboardInterrupt from None
            raise
    if not is_shard:
        return standing
    _print_shard(args, job, standing)
    return None


def _print_shard(args: argparse.Namespace, job: Job, standing: RunState) -> None:
    finished = standing.complete or job.units is None
    summary = job.summary(job.parameters(), standing)
    if args.json:
        figures = {name: getattr(summary, name) for name in ("tally", "divisor", "score", "bound")}
        known = {name: figure for name, figure in figures.items() if figure is not None}
        print_json({"shard": str(args.shard), "finished": finished, **known})
    state = "finished" if finished else "unfinished"
    if finished and summary.tally is not None:
        state += f" with the sum {summary.tally}"
    if summary.score is not None:
        state += f" with the best score {summary.score:,}"
    next_step = "'puzzlecore merge' combines the shards" if finished else "run it again to go on"
    note(args, f"shard {args.shard} is {state}, and saved to {args.checkpoint}; {next_step}")
