"""`queens squares`."""

import argparse
from typing import Any

from puzzlecore._cli.common import DONE, Commands, add_command, print_json
from puzzlecore._cli.figures import add_plot_option, check_plot, save_plot
from puzzlecore._cli.long_jobs import add_run_options, run_job, run_options
from puzzlecore._cli.queens.queens_constraints import constraints
from puzzlecore._cli.queens.queens_count import add_board


def add_commands(commands: Commands) -> None:
    parser = add_command(
        commands, "squares", squares, "count how often each square is used", "queens squares 8"
    )
    add_board(parser)
    add_plot_option(parser)
    add_run_options(parser)


def squares(args: argparse.Namespace) -> int:
    from puzzlecore.queens._counting.question import Question
    from puzzlecore.queens._counting.squares import array_of, plan_squares

    options = run_options(args)
    if args.plot is not None and options.shard.parts > 1:
        raise ValueError("a shard has no result to draw; give --plot to 'puzzlecore merge'")
    check_plot(args)
    job = plan_squares(Question.checked(args.n, *constraints(args)), options)
    standing = run_job(args, job, options)
    if standing is None:
        return DONE
    print_merged(args, job.parameters(), standing.tally)
    if args.plot is not None:
        from puzzlecore import plot

        counts = array_of(job.parameters(), standing.tally)
        save_plot(args, lambda ax: plot.square_counts(counts, ax))
    return DONE


def print_merged(args: argparse.Namespace, parameters: dict[str, Any], tally: list[int]) -> int:
    from puzzlecore.queens._counting.squares import rows_of

    rows = rows_of(parameters, tally)
    if args.json:
        print_json({"n": parameters["n"], "counts": rows})
    else:
        width = max((len(str(found)) for row in rows for found in row), default=0)
        for row in rows:
            print(*(f"{found:{width}}" for found in row))
    return DONE
