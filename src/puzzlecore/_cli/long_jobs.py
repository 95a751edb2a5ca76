"""What the commands for long jobs share: their options, and their notes on stops and shards."""

import argparse
import warnings
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from typing import TYPE_CHECKING, Any

from puzzlecore._arguments import non_negative, quoted, whole_number
from puzzlecore._cli.common import DONE, INTERRUPTED, Parser, integer, note, print_json
from puzzlecore._cli.interrupts import take_ending_signals
from puzzlecore._errors import Interrupted
from puzzlecore._run.options import MAX_SHARDS, MAX_WORKERS, Shard

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from puzzlecore.runs import Status


def _shard(text: str) -> Shard:
    try:
        first, step = map(int, text.split("/"))
    except ValueError:
        first = step = 0
    if not 0 <= first < step:
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not I/K with I from 0 to K-1")
    if step > MAX_SHARDS:
        raise argparse.ArgumentTypeError(f"{quoted(text)} has more shards than any job has units")
    return Shard(first, step)


def add_workers(parser: Parser) -> None:
    parser.add_argument(
        "--workers", type=integer, help="the most threads to use (default: every CPU)"
    )


def add_run_options(parser: Parser) -> None:
    add_workers(parser)
    parser.add_argument("--checkpoint", metavar="FILE", help="save here, and resume from here")
    parser.add_argument(
        "--shard", type=_shard, default=Shard(), metavar="I/K", help="do shard I of K, from 0"
    )
    parser.add_argument("--dask", metavar="ADDRESS", help="run on this Dask scheduler's workers")


def check_run_options(args: argparse.Namespace) -> None:
    """For a command to call before it reads a file that may be large."""
    if not args.shard.is_whole and args.checkpoint is None:
        raise ValueError("--shard needs --checkpoint FILE, which is where its result goes")
    if args.workers is not None:
        whole_number("workers", args.workers, 1, MAX_WORKERS)
    if getattr(args, "time_limit", None) is not None:
        non_negative("the time limit", args.time_limit)
    if not args.shard.is_whole and "seed" in args and args.seed is None:
        raise ValueError("--shard needs --seed, so that all shards belong to one run")


def call_long_job(
    args: argparse.Namespace, call: Callable[..., Any], *positional: Any, **named: Any
) -> tuple[Any, int]:
    """Make a public call with the options of a long job. Returns its result and the exit status.

    After Ctrl-C the result is the best so far, or None. A shard is printed here, and gives None.
    """
    check_run_options(args)
    shard = None if args.shard.is_whole else tuple(args.shard)
    named |= {"workers": args.workers, "checkpoint": args.checkpoint, "progress": not args.quiet}
    take_ending_signals()
    with ExitStack() as stack:
        if args.dask is not None:
            named["executor"] = stack.enter_context(_dask_executor(args.dask))
        try:
            result = call(*positional, shard=shard, **named)
        except Interrupted as interrupt:
            _note_interrupt(args, interrupt.saved)
            return interrupt.result, INTERRUPTED
    if shard is None:
        return result, DONE
    _print_shard_status(args, result)
    return None, DONE


def _dask_executor(address: str) -> "AbstractContextManager[Executor]":
    import logging

    from puzzlecore import runs

    # Whatever goes wrong reaches the user as one message of ours, not as Dask's tracebacks.
    logging.disable()
    warnings.filterwarnings("ignore", "Mismatched versions")  # Only puzzlecore's must match.
    return runs.dask_executor(address)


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
