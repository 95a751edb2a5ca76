"""What all commands share: exit statuses, the parser, and where text goes."""

import argparse
import sys
from collections.abc import Callable
from typing import Any, NoReturn, TypeAlias

from puzzlecore._arguments import quoted
from puzzlecore._cli.streams import say

DONE, NO, BAD_INPUT, TIMED_OUT, INTERRUPTED, OUTPUT_CLOSED = 0, 1, 2, 124, 130, 141

Commands: TypeAlias = "argparse._SubParsersAction[Parser]"


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # An abbreviation that works today would break when a later option starts the same way.
        super().__init__(
            formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False, **options
        )

    def error(self, message: str) -> NoReturn:
        complain(f"{message} (see '{self.prog} --help')")
        sys.exit(BAD_INPUT)

    def _print_message(self, message: str, file: object = None) -> None:
        # Only help and the version come here. The inherited method hides a write that fails.
        print(message, end="", flush=True)


def add_command(
    commands: Commands,
    name: str,
    handler: Callable[[argparse.Namespace], int],
    summary: str,
    example: str,
    *,
    streams: bool = False,
) -> Parser:
    """A command with the options that all have. Its handler returns the exit status.

    One that `streams` has done its job when its reader has had enough.
    """
    parser = commands.add_parser(
        name, help=summary, description=summary, epilog=f"example:\n  puzzlecore {example}"
    )
    parser.set_defaults(handler=handler, streams=streams)
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument("--quiet", action="store_true", help="no notes and no progress")
    return parser


def integer(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not a whole number") from None


def number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not a number") from None


def add_seed(parser: Parser) -> None:
    parser.add_argument("--seed", type=integer, help="repeat a run exactly")


def print_json(value: object) -> None:
    import json

    print(json.dumps(value))


def note(args: argparse.Namespace, text: str) -> None:
    if not args.quiet:
        say(text)


def complain(text: str) -> None:
    """Say what went wrong, even under --quiet."""
    say(f"puzzlecore: {text}")
