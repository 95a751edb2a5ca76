"""`queens check`: read boards, and say which queens attack each other."""

import argparse
import io
import itertools
import operator
import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from puzzlecore._arguments import counted
from puzzlecore._cli.common import DONE, NO, note, print_json

if TYPE_CHECKING:
    from puzzlecore.queens._files.board_reading import Reading

_MOST_NAMED = 20  # Conflicts or boards. --json gives them all.


def check(args: argparse.Namespace) -> int:
    report = _report_json if args.json else _report_text
    return DONE if report(_readings(args)) else NO


def open_input(name: str) -> io.BufferedReader:
    if name == "-" and sys.stdin is None:
        raise ValueError("standard input is closed; name a file")
    return open(0, "rb", closefd=False) if name == "-" else open(name, "rb")


def _readings(args: argparse.Namespace) -> Iterator["Reading"]:
    from puzzlecore.queens._files.board_reading import read_boards

    if args.file == "-" and sys.stdin is not None and sys.stdin.isatty():
        note(args, "type or paste a board, then end the input (Ctrl-D, or Ctrl-Z on Windows)")
    noted, skipped, first_skipped = False, 0, sys.maxsize

    def skip(line: int) -> None:
        nonlocal skipped, first_skipped
        skipped, first_skipped = skipped + 1, min(first_skipped, line)

    with open_input(args.file) as stream:
        heading = None
        for index, reading in enumerate(read_boards(stream, skip)):
            if index == 0 and all(map(operator.eq, reading.board, itertools.count())):
                heading = reading.line
            elif index == 1 and heading:
                note(
                    args,
                    f"note: line {heading} is judged as a board; if it is a header, put # first",
                )
            if reading.from_one and not noted:
                n = len(reading.board)
                note(args, f"note: read the columns as numbered 1 to {n}; the report counts from 0")
                noted = True
            yield reading
    if skipped:
        lines = counted(skipped, "line")
        note(args, f"note: passed over {lines} with no board, starting at line {first_skipped:,}")


def _report_json(readings: Iterable["Reading"]) -> bool:
    all_valid = True
    for reading in readings:
        conflicts = reading.board.conflicts()
        print_json({"valid": not conflicts, "conflicts": conflicts})
        all_valid &= not conflicts
    return all_valid


def _report_text(readings: Iterable["Reading"]) -> bool:
    boards = failures = n = 0
    named: list[Reading] = []
    for reading in readings:
        boards, n = boards + 1, len(reading.board)
        if not reading.board.is_solution:
            failures += 1
            if len(named) < _MOST_NAMED:
                named.append(reading)
    if not failures:
        one = f"a solution of the {n}x{n} board"
        print("valid:", one if boards == 1 else f"all {boards:,} boards are solutions")
    elif boards == 1:
        conflicts = named[0].board.conflicts()
        print(f"invalid: not a solution of the {n}x{n} board")
        _print_some([_attack(named[0], *pair) for pair in conflicts[:_MOST_NAMED]], len(conflicts))
    else:
        print(f"invalid: {failures:,} of {boards:,} boards")
        firsts = [
            f"line {each.line:,}: {_attack(each, *each.board.conflicts()[0])}" for each in named
        ]
        _print_some(firsts, failures)
    return not failures


def _attack(reading: "Reading", upper: int, lower: int) -> str:
    board = reading.board
    line = "column" if board[upper] == board[lower] else "diagonal"
    return f"the queens at ({upper}, {board[upper]}) and ({lower}, {board[lower]}) share a {line}"


def _print_some(lines: list[str], total: int) -> None:
    for line in lines:
        print(f"  {line}")
    if total > len(lines):
        print(f"  and {total - len(lines):,} more, which --json lists")
