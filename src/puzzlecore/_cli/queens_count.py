"""`queens count` and `queens estimate`."""

import argparse
from typing import Any

from puzzlecore._cli.common import (
    DONE,
    Commands,
    add_command,
    add_constraints,
    add_seed,
    integer,
    note,
    number,
    print_json,
)
from puzzlecore._cli.long_jobs import add_run_options, add_workers, run_job, run_options


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "count", count, "count the solutions", "queens count 16")
    parser.add_argument("n", metavar="N", type=integer, help="the board's size, from 0 to 32")
    parser.add_argument(
        "--unique", action="store_true", help="count turned and mirrored boards as one"
    )
    add_constraints(parser)
    parser.add_argument(
        "--method",
        choices=["auto", "join", "backtrack"],
        default="auto",
        help="two independent ways to count (default: the quicker)",
    )
    add_run_options(parser)

    parser = add_command(
        commands,
        "estimate",
        estimate,
        "estimate a count and its CPU time from a sample",
        "queens estimate 22",
    )
    parser.add_argument("n", metavar="N", type=integer, help="the board's size, from 0 to 32")
    parser.add_argument(
        "--time-limit", type=number, default=5, metavar="SECONDS", help="(default: 5)"
    )
    add_seed(parser)
    add_workers(parser)


def count(args: argparse.Namespace) -> int:
    from puzzlecore.queens._counting.count import plan_count

    options = run_options(args)
    job = plan_count(args.n, args.fixed, args.blocked, args.unique, args.method, options)
    standing = run_job(args, job, options)
    if standing is None:
        return DONE
    args.seconds = standing.seconds
    return print_merged(args, job.parameters(), standing.tally)


def print_merged(args: argparse.Namespace, parameters: dict[str, Any], tally: int) -> int:
    from puzzlecore.queens._counting.count import count_of

    found = count_of(parameters, tally)
    if args.json:
        print_json({"n": parameters["n"], "count": found, "seconds": round(args.seconds, 6)})
    else:
        print(found)
    return DONE


def estimate(args: argparse.Namespace) -> int:
    from dataclasses import asdict

    from puzzlecore._run.progress import duration
    from puzzlecore.queens._counting import estimate as _estimate

    found = _estimate.estimate(
        args.n, time_limit=args.time_limit, workers=args.workers, rng=args.seed
    )
    shortfall = (
        f"too little to go on: {found.units:,} units finished in {duration(args.time_limit)}, "
        f"and {_estimate.FEWEST_UNITS} with solutions are needed; raise --time-limit"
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
        print(f"CPU time  {duration(found.cpu_seconds)}")
        print(f"sample    {found.units:,} units")
    return DONE
