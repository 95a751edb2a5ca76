"""`queens squares`."""

import argparse
from typing import TYPE_CHECKING, Any

from puzzlecore import queens
from puzzlecore._cli.common import Commands, add_command, print_json
from puzzlecore._cli.figures import add_plot_option, check_plot, save_plot
from puzzlecore._cli.long_jobs import add_run_options, call_long_job
from puzzlecore._cli.queens.queens_constraints import constraints
from puzzlecore._cli.queens.queens_count import add_board, add_method

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from puzzlecore.runs import Merged


def add_commands(commands: Commands) -> None:
    parser = add_command(
        commands, "squares", squares, "count how often each square is used", "queens squares 8"
    )
    add_board(parser)
    add_method(parser)
    add_plot_option(parser)
    add_run_options(parser)


def squares(args: argparse.Namespace) -> int:
    if args.plot is not None and not args.shard.is_whole:
        raise ValueError("a shard has no result to draw; give --plot to 'puzzlecore merge'")
    check_plot(args)
    fixed, blocked = constraints(args)
    counts, status = call_long_job(
        args, queens.square_counts, args.n, fixed=fixed, blocked=blocked, method=args.method
    )
    if counts is None:
        return status
    if args.json:
        print_json(_as_json(counts))
    else:
        _print(counts)
    save_plot(args, lambda ax: _draw(counts, ax))
    return status


def merged_json(merged: "Merged") -> dict[str, Any]:
    return _as_json(merged.result)


def print_merged(merged: "Merged") -> None:
    _print(merged.result)


def draw_merged(merged: "Merged", ax: "Axes") -> None:
    _draw(merged.result, ax)


def _as_json(counts: Any) -> dict[str, Any]:
    return {"n": len(counts), "counts": counts.tolist()}


def _print(counts: Any) -> None:
    rows = counts.tolist()
    width = max((len(str(found)) for row in rows for found in row), default=0)
    for row in rows:
        print(*(f"{found:{width}}" for found in row))


def _draw(counts: Any, ax: "Axes") -> None:
    from puzzlecore import plot

    plot.square_counts(counts, ax)
