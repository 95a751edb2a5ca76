"""`--fix`, `--block` and `--puzzle`, for each command that takes them."""

import argparse

from puzzlecore._arguments import quoted
from puzzlecore._cli.common import Parser
from puzzlecore._cli.table_options import add_table_options, input_file, table_options

Square = tuple[int, int]


def add_constraints(parser: Parser) -> None:
    for flag, name, meaning in [
        ("--fix", "fixed", "a queen stands here"),
        ("--block", "blocked", "no queen stands here"),
    ]:
        parser.add_argument(
            flag,
            dest=name,
            type=_square,
            action="append",
            default=[],
            metavar="R,C",
            help=f"{meaning}; from 0, and may be repeated",
        )
    parser.add_argument(
        "--puzzle",
        dest="puzzles",
        action="append",
        default=[],
        metavar="FILE",
        help="a grid of N rows: Q is a fixed queen, x a blocked square and . an open one",
    )
    add_table_options(parser.add_argument_group("reading files"))


def constraints(args: argparse.Namespace) -> tuple[list[Square], list[Square]]:
    """The fixed and the blocked squares. Call it once: a puzzle may come from standard input."""
    fixed, blocked = list(args.fixed), list(args.blocked)
    for name in args.puzzles:
        from puzzlecore.queens import read_puzzle

        with input_file(name) as file:
            queens, crosses = read_puzzle(file, args.n, **table_options(args))
        fixed += queens
        blocked += crosses
    return fixed, blocked


def _square(text: str) -> Square:
    try:
        row, column = map(int, text.split(","))
    except ValueError:
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not ROW,COLUMN, such as 0,3") from None
    return row, column
