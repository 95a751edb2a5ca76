"""`alphabet anneal`."""

import argparse
import heapq
from typing import TYPE_CHECKING, Any

from puzzlecore._arguments import quoted
from puzzlecore._cli.alphabet.word_input import add_word_options, read_words
from puzzlecore._cli.common import (
    Commands,
    Parser,
    add_command,
    add_seed,
    integer,
    number,
    print_json,
)
from puzzlecore._cli.figures import add_plot_option, check_plot, save_plot
from puzzlecore._cli.long_jobs import add_run_options, call_long_job, check_run_options
from puzzlecore._cli.table_options import utf8

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from puzzlecore.alphabet import Annealed, Words
    from puzzlecore.runs import Merged

# Named again here, since every command would otherwise load the annealers to build its parser.
METHODS = ("memetic", "reinsert", "classic")
LONGEST_SHOWN = 5
_OPTIONS = ("method", "restarts", "steps", "time_limit", "target", "start", "temperature", "keep")


def add_commands(commands: Commands) -> None:
    parser = add_command(
        commands,
        "anneal",
        anneal,
        "search for the order that keeps the most words",
        "alphabet anneal --time-limit 2 --seed 1",
    )
    add_word_options(parser)
    parser.add_argument(
        "--method",
        choices=["auto", *METHODS],
        default="auto",
        help="by default memetic when given only time, else reinsert; classic is much slower",
    )
    parser.add_argument("--restarts", type=integer, metavar="K", help="independent runs")
    parser.add_argument("--steps", type=integer, metavar="K", help="the length of one restart")
    parser.add_argument(
        "--time-limit", type=number, metavar="SECONDS", help="go on for this long, at most"
    )
    parser.add_argument("--target", type=_score, metavar="SCORE", help="stop at this score")
    parser.add_argument(
        "--start", type=utf8, metavar="ORDER", help="begin each restart from this order"
    )
    parser.add_argument(
        "--temperature", type=number, metavar="T", help="cool once from T; 0 is a greedy climb"
    )
    add_keep_option(parser)
    add_seed(parser)
    add_plot_option(parser)
    add_run_options(parser)


def add_keep_option(parser: Parser) -> None:
    parser.add_argument(
        "--keep",
        action="append",
        default=[],
        type=utf8,
        metavar="WORD",
        help="a word that the order must keep; may repeat",
    )


def _score(text: str) -> float:
    """Whole numbers stay exact."""
    return integer(text) if text.isdecimal() else number(text)


def anneal(args: argparse.Namespace) -> int:
    from puzzlecore import alphabet

    check_run_options(args)
    _refuse_negatives(args)
    check_plot(args)
    words, named = read_words(args), {name: getattr(args, name) for name in _OPTIONS}
    best, status = call_long_job(args, alphabet.anneal, words, rng=args.seed, **named)
    if best is None:
        return status
    longest = _longest_kept(words, best.order)
    if args.json:
        print_json({**_as_json(best), "longest": longest})
    else:
        _print(best, longest)
    save_plot(args, lambda ax: _draw(best, ax))
    return status


def merged_json(merged: "Merged") -> dict[str, Any]:
    return _as_json(merged.result)


def print_merged(merged: "Merged") -> None:
    _print(merged.result, longest=[])  # A checkpoint does not hold the list.


def draw_merged(merged: "Merged", ax: "Axes") -> None:
    _draw(merged.result, ax)


def _refuse_negatives(args: argparse.Namespace) -> None:
    """The call would too, but only after a list that may be long has been read."""
    for name in ("restarts", "steps", "target", "temperature", "seed"):
        if (value := getattr(args, name)) is not None and value < 0:
            raise ValueError(f"--{name} must not be negative, and is {quoted(value)}")


def _longest_kept(words: "Words", order: str) -> list[str]:
    try:
        return heapq.nlargest(LONGEST_SHOWN, words.kept(order), len)
    except ValueError:  # An old checkpoint goes on with letters that the list now joins.
        return []


def _as_json(best: "Annealed") -> dict[str, Any]:
    names = ("order", "score", "seed", "restarts", "hits", "orders", "method", "words")
    return {name: getattr(best, name) for name in names}


def _draw(best: "Annealed", ax: "Axes") -> None:
    from puzzlecore import plot

    plot.history(best, ax)


def _print(best: "Annealed", longest: list[str]) -> None:
    total = best.total
    of_what = "words" if isinstance(total, int) and total == best.words else "in weight"
    print(f"order    {best.order}")
    print(f"score    {best.score:,} of {total:,} {of_what} ({best.score / (total or 1):.2%})")
    print(f"hits     {best.hits:,} of {best.restarts:,} restarts")
    print(f"seed     {best.seed}")
    if longest:
        print(f"longest  {', '.join(longest)}")
