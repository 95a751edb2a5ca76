"""`queens count` and `queens estimate`."""

import argparse
from typing import Any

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
from puzzlecore._cli.long_jobs import add_run_options, add_workers, run_job, run_options
from puzzlecore._cli.queens.queens_constraints import add_constraints, constraints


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
    _add_method(parser)
    add_run_options(parser)

    parser = add_command(
        commands,
        "estimate",
        estimate,
        "estimate a count and its CPU time from a sample",
        "queens estimate 22",
    )
    add_board(parser)
    _add_method(parser)
    parser.add_argument(
        "--time-limit", type=number, default=5, metavar="SECONDS", help="(default: 5)"
    )
    add_seed(parser)
    add_workers(parser)


def add_board(parser: Parser) -> None:
    parser.add_argument("n", metavar="N", type=integer, help="the board's size, from 0 to 32")
    add_constraints(parser)


def _add_method(parser: Parser) -> None:
    parser.add_argument(
        "--method",
        choices=["auto", "colours", "colors", "join", "backtrack"],
        default="auto",
        metavar="{auto,colours,join,backtrack}",
        help="three independent ways to count (default: the quickest)",
    )


def count(args: argparse.Namespace) -> int:
    from puzzlecore.queens._counting.job import CountJob
    from puzzlecore.queens._counting.question import Question

    options = run_options(args)
    question = Question.checked(args.n, *constraints(args), args.unique, args.symmetry)
    method = question.method(args.method, options)
    if args.checkpoint and args.method == "auto" and not args.symmetry:
        quickest = question.quickest()
        if method != quickest:
            note(
                args,
                f"{args.checkpoint} was begun by --method {method}, and goes on by it; "
                f"a new count would take {quickest}",
            )
    job = CountJob(question, method)
    standing = run_job(args, job, options)
    if standing is None:
        return DONE
    args.seconds = standing.seconds
    return print_merged(args, job.parameters(), standing.tally)


def print_merged(args: argparse.Namespace, parameters: dict[str, Any], tally: int) -> int:
    from puzzlecore.queens._counting.job import count_of

    found = count_of(parameters, tally)
    if args.json:
        n, method, seconds = parameters["n"], parameters["method"], round(args.seconds, 6)
        print_json({"n": n, "count": found, "method": method, "seconds": seconds})
    else:
        print(found)
    return DONE


def estimate(args: argparse.Namespace) -> int:
    from dataclasses import asdict

    from puzzlecore._arguments import counted
    from puzzlecore._run.progress import duration
    from puzzlecore.queens._counting.estimate import estimate

    fixed, blocked = constraints(args)
    found = estimate(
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
        if found.count_error and found.cpu_seconds_error is not None:
            print(f"count     {found.count:.4g} +/- {found.count_error:.2g} (one standard error)")
            error = f" +/- {found.cpu_seconds_error / found.cpu_seconds:.1%}"
        else:
            print(f"count     {found.count} (exact)")
            error = ""
        print(f"CPU time  {duration(found.cpu_seconds)}{error}")
        print(f"sample    {sample}")
    return DONE
