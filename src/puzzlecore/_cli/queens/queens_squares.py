"""`queens squares`."""

import argparse
from typing import Any

from puzzlecore import queens
from puzzlecore._cli.common import DONE, Commands, add_command, print_json
from puzzlecore._cli.figures import add_plot_option, check_plot, save_plot
from puzzlecore._cli.long_jobs import add_run_options, call_long_job
from puzzlecore._cli.queens.queens_constraints import constraints
from puzzlecore._cli.queens.queens_count import add_board, add_method


def add_commands(commands: Commands) -> None:
    parser = add_command(
        commands, "squares", squares, "count how often each square is used", "queens squares 8"
    )
    add_board(parser)
    add_method(parser)
    add_plot_option(parser)
    add_run_options(parser)


def squares(args: argparse.Namespace) -> int:
    if args.plot is not None and args.shard.parts > 1:
        raise ValueError("a shard has no result to draw; give --plot to 'puzzlecore merge'")
    check_plot(args)
    fixed, blocked = constraints(args)
    counts, status = call_long_job(
        args, queens.square_counts, args.n, fixed=fixed, blocked=blocked, method=args.method
    )
    if counts is None:
        return status
    print_squares(args, counts.tolist())
    if args.plot is not None:
        from puzzlecore import plot

        save_plot(args, lambda ax: plot.square_counts(counts, ax))
    return status


def print_squares(args: argparse.Namespace, rows: list[list[int]]) -> None:
    if args.json:
        print_json({"n": len(rows), "counts": rows})
    else:
        width = max((len(str(found)) for row in rows for found in row), default=0)
        for row in rows:
            print(*(f"{found:{width}}" for found in row))


def print_merged(args: argparse.Namespace, parameters: dict[str, Any], tally: list[int]) -> int:
    from puzzlecore.queens._counting.square_counts import SquaresJob

    print_squares(args, SquaresJob.result_of(parameters, tally).tolist())
    return DONE
