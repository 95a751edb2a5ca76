"""The options of every command that reads a table, and the file that it reads."""

import argparse
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

TABLE_OPTIONS = ("encoding", "separator", "decimal", "sheet")


def utf8(text: str) -> str:
    """In an ASCII locale, the bytes of other letters reach Python undecoded."""
    return text.encode(errors="surrogateescape").decode(errors="replace")


def name_or_number(text: str) -> int | str:
    try:
        return int(text)
    except ValueError:
        return utf8(text)


def add_table_options(group: "argparse._ActionsContainer") -> None:
    group.add_argument(
        "--encoding", metavar="NAME", help="the file's encoding, such as cp1251 (default: UTF-8)"
    )
    group.add_argument(
        "--separator", type=utf8, metavar="MARK", help="between fields: a character, tab or space"
    )
    group.add_argument("--decimal", metavar="MARK", help="the decimal mark of numbers: . or ,")
    group.add_argument(
        "--sheet", type=name_or_number, help="a spreadsheet's sheet: its name, or a number from 1"
    )


def table_options(args: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(args, name) for name in TABLE_OPTIONS}


@contextmanager
def input_file(name: str) -> Iterator[str | IO[bytes]]:
    """What to hand a reader: the name, or standard input for `-`.

    A reader's warnings are among its notes, which the command prints, so they are not shown twice.
    """
    if name == "-" and sys.stdin is None:
        raise ValueError("standard input is closed; name a file")
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        yield sys.stdin.buffer if name == "-" else name
