"""`ranking anneal`."""

import argparse
from typing import TYPE_CHECKING, Any

from puzzlecore._arguments import whole_number
from puzzlecore._cli.common import Commands, add_command, add_seed, integer, number, print_json
from puzzlecore._cli.figures import add_plot_option, check_plot
from puzzlecore._cli.long_jobs import add_run_options, call_long_job, check_run_options
from puzzlecore._cli.ranking.matrix_input import add_matrix_options, listed, read_matrix_file
from puzzlecore._cli.ranking.ranking_output import print_ranking, save_ranking_plot

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from puzzlecore.ranking import Ranked
    from puzzlecore.runs import Merged

_KEYS = ("order", "score", "against", "seed", "restarts", "hits")


def add_commands(commands: Commands) -> None:
    parser = add_command(
        commands,
        "anneal",
        anneal,
        "search for the order that agrees most with the games, ballots or edges",
        "ranking anneal games.csv --time-limit 5 --seed 1",
    )
    add_matrix_options(parser)
    parser.add_argument(
        "--restarts", type=integer, metavar="K", help="independent runs, each longer than the last"
    )
    parser.add_argument(
        "--time-limit", type=number, metavar="SECONDS", help="go on for this long, at most"
    )
    parser.add_argument("--target", type=number, metavar="SCORE", help="stop at this score")
    parser.add_argument(
        "--start", type=listed, metavar="A,B,...", help="begin each restart from this order"
    )
    add_seed(parser)
    add_plot_option(parser)
    add_run_options(parser)


def anneal(args: argparse.Namespace) -> int:
    from puzzlecore import ranking

    check_run_options(args)
    if not args.shard.is_whole and args.plot is not None:
        raise ValueError("a shard has no order to draw; give --plot to 'puzzlecore merge'")
    if args.restarts is not None:
        whole_number("--restarts", args.restarts, 1)
    check_plot(args)
    matrix = read_matrix_file(args)
    options = {name: getattr(args, name) for name in ("restarts", "time_limit", "target", "start")}
    best, status = call_long_job(args, ranking.anneal, matrix, rng=args.seed, **options)
    if best is not None:
        if args.json:
            print_json(_json(best))
        else:
            _print(best)
        save_ranking_plot(args, matrix, best)
    return status


def merged_json(merged: "Merged") -> dict[str, Any]:
    return _json(merged.result)


def print_merged(merged: "Merged") -> None:
    _print(merged.result)


def draw_merged(merged: "Merged", ax: "Axes") -> None:
    """A checkpoint does not hold the matrix, so this draws the history."""
    from puzzlecore import plot

    plot.history(merged.result, ax)


def _json(best: "Ranked") -> dict[str, Any]:
    return {key: getattr(best, key) for key in _KEYS}


def _print(best: "Ranked") -> None:
    print_ranking(best)
    print(f"hits     {best.hits:,} of {best.restarts:,} restarts")
    print(f"seed     {best.seed}")
