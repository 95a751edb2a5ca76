"""`queens count` and `queens estimate`."""

import argparse
import time
from typing import TYPE_CHECKING, Any

from puzzlecore import queens
from puzzlecore._cli.common import (
    DONE,
    Commands,
    Parser,
    add_command,
    add_seed,
    integer,
    note,
    number,
    print_json,
)
from puzzlecore._cli.long_jobs import add_run_options, add_workers, call_long_job
from puzzlecore._cli.queens.queens_constraints import add_constraints, constraints
from puzzlecore._errors import CheckpointError
from puzzlecore.queens._counting.choice import method_choices

if TYPE_CHECKING:
    from puzzlecore.runs import Merged


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "count", count, "count the solutions", "queens count 16")
    add_board(parser)
    parser.add_argument(
        "--unique", action="store_true", help="count turned and mirrored boards as one"
    )
    parser.add_argument(
        "--symmetry",
        choices=["half-turn", "quarter-turn"],
        help="count only the boards that this turn leaves unchanged",
    )
    add_method(parser)
    add_run_options(parser)

    parser = add_command(
        commands,
        "estimate",
        estimate,
        "estimate a count and its CPU time from a sample",
        "queens estimate 22",
    )
    add_board(parser)
    add_method(parser)
    parser.add_argument(
        "--time-limit", type=number, default=5, metavar="SECONDS", help="(default: 5)"
    )
    add_seed(parser)
    add_workers(parser)


def add_board(parser: Parser) -> None:
    parser.add_argument("n", metavar="N", type=integer, help="the board's size, from 0 to 32")
    add_constraints(parser)


def add_method(parser: Parser) -> None:
    parser.add_argument(
        "--method",
        choices=method_choices(),
        default="auto",
        metavar="METHOD",
        help=f"{', '.join(queens.COUNT_METHODS)}, or a checkpoint's scheme (default: the quickest)",
    )


def count(args: argparse.Namespace) -> int:
    fixed, blocked = constraints(args)
    question = {"n": args.n, "fixed": fixed, "blocked": blocked, "symmetry": args.symmetry}
    method = args.method
    if args.json or args.checkpoint is not None:
        shard = None if args.shard.is_whole or args.checkpoint is None else tuple(args.shard)
        method = queens.count_method(
            **question, method=args.method, checkpoint=args.checkpoint, shard=shard
        )
    if args.checkpoint is not None and args.method == "auto":
        _note_if_slower(args, method, queens.count_method(**question))
    started = time.monotonic()
    found, status = call_long_job(
        args, queens.count, **question, unique=args.unique, method=args.method
    )
    if found is not None and args.json:
        seconds = max(time.monotonic() - started, _seconds_saved(args))
        print_json(_as_json(args.n, found, method, seconds))
    elif found is not None:
        print(found)
    return status


def _note_if_slower(args: argparse.Namespace, method: str, quickest: str) -> None:
    if method == quickest:
        return
    if args.shard.is_whole:
        cause = f"{args.checkpoint} was begun by --method {method}, and goes on by it"
        note(args, f"{cause}; a new count would take {quickest}")
    else:
        advice = f"--method {quickest} is quicker here, but all shards need the same method"
        note(args, f"this shard is counted by {method}; {advice}")


def _seconds_saved(args: argparse.Namespace) -> float:
    """The time of all runs on the checkpoint."""
    if args.checkpoint is None:
        return 0.0
    from puzzlecore import runs

    try:
        return runs.status(args.checkpoint).seconds
    except CheckpointError:  # The run has warned that it could not save, and its count stands.
        return 0.0


def _as_json(n: int, found: int, method: str, seconds: float) -> dict[str, Any]:
    return {"n": n, "count": found, "method": method, "seconds": round(seconds, 6)}


def merged_json(merged: "Merged") -> dict[str, Any]:
    n, method = merged.parameters["n"], merged.parameters["method"]
    return _as_json(n, merged.result, method, merged.seconds)


def print_merged(merged: "Merged") -> None:
    print(merged.result)


def estimate(args: argparse.Namespace) -> int:
    from dataclasses import asdict

    from puzzlecore._arguments import counted
    from puzzlecore._run.progress import duration

    fixed, blocked = constraints(args)
    found = queens.estimate(
        args.n,
        fixed=fixed,
        blocked=blocked,
        method=args.method,
        time_limit=args.time_limit,
        workers=args.workers,
        rng=args.seed,
    )
    sample = counted(found.units, "piece")
    shortfall = (
        f"too little to go on: {sample} finished in {duration(args.time_limit)}; raise --time-limit"
    )
    if args.json:
        print_json({"n": args.n, **asdict(found)})
        if found.count is None:
            note(args, shortfall)
    elif found.cpu_seconds is None:
        print(shortfall)
    else:
        if found.count_error:
            print(f"count     {found.count:.4g} +/- {found.count_error:.2g} (one standard error)")
        else:
            print(f"count     {found.count} (exact)")
        error = ""
        if found.cpu_seconds_error:
            error = f" +/- {found.cpu_seconds_error / found.cpu_seconds:.1%}"
        print(f"CPU time  {duration(found.cpu_seconds)}{error}")
        print(f"sample    {sample}")
    return DONE
