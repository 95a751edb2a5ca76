"""`audit`."""

import argparse
from typing import Any

from puzzlecore._arguments import counted
from puzzlecore._cli.common import (
    DONE,
    INTERRUPTED,
    NO,
    TIMED_OUT,
    Commands,
    add_command,
    add_seed,
    complain,
    number,
    print_json,
)
from puzzlecore._cli.interrupts import take_ending_signals
from puzzlecore._cli.long_jobs import add_workers
from puzzlecore._cli.runs.checkpoint_input import add_checkpoints, checkpoint_paths
from puzzlecore._errors import Interrupted


def add_commands(commands: Commands) -> None:
    parser = add_command(
        commands,
        "audit",
        audit,
        "count random parts of a count again, and compare their sums",
        "audit q26.json --time-limit 600",
    )
    add_checkpoints(parser, "of a count, finished or not, or its manifest; none is changed")
    parser.add_argument(
        "--time-limit", type=number, default=60, metavar="SECONDS", help="(default: 60)"
    )
    add_seed(parser)
    add_workers(parser)


def audit(args: argparse.Namespace) -> int:
    from puzzlecore import runs

    take_ending_signals()
    named = {"time_limit": args.time_limit, "rng": args.seed, "workers": args.workers}
    try:
        found = runs.audit(checkpoint_paths(args), progress=not args.quiet, **named)
    except Interrupted as interrupt:
        return _report(args, interrupt.result, None, INTERRUPTED)
    except runs.WrongSumError as error:
        return _report(args, error.result, str(error), NO)
    except TimeoutError as error:
        return _report(args, getattr(error, "result", None), str(error), TIMED_OUT)
    return _report(args, found, None, DONE)


def _report(args: argparse.Namespace, found: Any, problem: str | None, status: int) -> int:
    from puzzlecore._run.progress import percent

    if problem:
        complain(problem)
    if found and args.json:
        print_json({**vars(found), "problem": problem})
    elif found and not problem and (found.recounted or not found.parts):
        share = percent(*found.share.as_integer_ratio())
        print(f"recounted  {found.recounted:,} of {counted(found.parts, 'part')}, and all agree")
        print(f"share      {share} of the units in these files")
        print(f"seed       {found.seed}")
    return status
