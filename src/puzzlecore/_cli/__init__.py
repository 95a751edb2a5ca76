"""The command line: parse, call the library, print. Commands import what they need as they run."""

import argparse
import importlib
import sys
import warnings
from collections.abc import Sequence

from puzzlecore import __version__
from puzzlecore._cli import interrupts, streams
from puzzlecore._cli.common import (
    BAD_INPUT,
    DONE,
    INTERRUPTED,
    OUTPUT_CLOSED,
    TIMED_OUT,
    Parser,
    complain,
    note,
)

_GROUPS = {
    "queens": (
        "count, list and solve N-queens boards",
        "queens count 12",
        ["queens.queens_count", "queens.queens_squares", "queens.queens_boards"],
    ),
    "alphabet": (
        "find the order of the letters that keeps the most words",
        "alphabet anneal",
        ["alphabet.alphabet_anneal", "alphabet.alphabet_prove", "alphabet.alphabet_words"],
    ),
    "ranking": (
        "rank the teams of a league, the candidates of an election or the nodes of a graph",
        "ranking prove games.csv",
        ["ranking.ranking_anneal", "ranking.ranking_prove"],
    ),
}
_TOP_LEVEL = ["runs.runs_status", "runs.runs_merge", "runs.runs_audit", "bench", "info"]


def build_parser(first_word: str = "") -> Parser:
    """If that names a group, other commands are left out, since they take long to load."""
    parser = Parser(
        prog="puzzlecore",
        description="Fast, exact search for N-queens, alphabet orders and rankings.",
        epilog="examples:\n  puzzlecore queens count 12\n  puzzlecore alphabet anneal",
    )
    parser.add_argument("--version", action="version", version=f"puzzlecore {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    chosen = first_word in _GROUPS
    for name in [first_word] if chosen else _GROUPS:
        summary, example, modules = _GROUPS[name]
        group = commands.add_parser(
            name, help=summary, description=summary, epilog=f"example:\n  puzzlecore {example}"
        )
        group_commands = group.add_subparsers(metavar="COMMAND", required=True)
        for module in modules:
            importlib.import_module(f"{__name__}.{module}").add_commands(group_commands)
    for module in [] if chosen else _TOP_LEVEL:
        importlib.import_module(f"{__name__}.{module}").add_commands(commands)
    return parser


def _run_command(args: argparse.Namespace) -> int:
    with warnings.catch_warnings():
        warnings.simplefilter("always", UserWarning)
        warnings.simplefilter("ignore", DeprecationWarning)  # Some libraries' are both kinds.
        warnings.showwarning = lambda message, *_, **__: note(args, f"warning: {message}")
        status: int = args.handler(args)
    sys.stdout.flush()
    return status


def _failure(error: OSError) -> int:
    cause = error.strerror or str(error)
    if streams.is_of_output(error):
        streams.discard(sys.stdout)
        is_closed = streams.is_closed_pipe(error)
        complain(f"cannot write to standard output: {'Broken pipe' if is_closed else cause}")
        return OUTPUT_CLOSED if is_closed else BAD_INPUT
    complain(f"{error.filename}: {cause}" if error.filename else cause)
    return TIMED_OUT if isinstance(error, TimeoutError) and error.errno is None else BAD_INPUT


def _status_of(argv: Sequence[str] | None) -> int:
    if sys.stdout is None:
        complain("standard output is closed; to drop the result, send it to /dev/null")
        return BAD_INPUT
    args = None
    try:
        words = sys.argv[1:] if argv is None else argv
        args = build_parser(*words[:1]).parse_args(words)
        return _run_command(args)
    except MemoryError:
        complain("out of memory")
    except OSError as error:
        if streams.is_closed_pipe(error) and args and args.streams:
            return DONE
        return _failure(error)
    except (ValueError, ImportError, ArithmeticError) as error:
        complain(str(error))
    return BAD_INPUT


def main(argv: Sequence[str] | None = None) -> int:
    with interrupts.handled(is_whole_program=argv is None):
        try:
            with streams.guarded():
                return _status_of(argv)
        except KeyboardInterrupt:
            return INTERRUPTED
