"""`queens check`: say whether boards are solutions, and if not, why."""

import argparse
import json
import sys
from contextlib import ExitStack
from typing import TYPE_CHECKING

from puzzlecore._cli.common import DONE, NO, note
from puzzlecore._cli.table_options import input_file, table_options

if TYPE_CHECKING:
    from puzzlecore.queens import Checked, Fault

_MOST_NAMED = 20  # Reasons. --json gives them all.
_MOST_SIZES = 5


def check(args: argparse.Namespace) -> int:
    from puzzlecore import queens

    if args.file == "-" and "-" in args.puzzles:
        raise ValueError("the boards and the puzzle cannot both come from standard input")
    if args.file == "-" and sys.stdin is not None and sys.stdin.isatty():
        note(args, "type or paste a board, then end the input (Ctrl-D, or Ctrl-Z on Windows)")

    def print_verdict(count: int, fault: "Fault | None") -> None:
        verdict = {"valid": not fault, "conflicts": fault.board.conflicts() if fault else []}
        if args.fixed or args.blocked or args.puzzles:
            verdict["broken"] = fault.broken if fault else []
        print(f"{json.dumps(verdict)}\n" * count, end="")

    with ExitStack() as stack:
        file, *puzzles = map(stack.enter_context, map(input_file, [args.file, *args.puzzles]))
        checked = queens.check(
            file,
            fixed=args.fixed,
            blocked=args.blocked,
            puzzles=puzzles,
            on_verdict=print_verdict if args.json else None,
            **table_options(args),
        )
    for text in (*checked.notes, *(_oddities(checked) if args.json else [])):
        note(args, f"note: {text}")
    if not args.json:
        _print_report(checked)
    return DONE if checked.valid else NO


def _oddities(checked: "Checked") -> list[str]:
    found = []
    if checked.repeats:
        distinct = checked.boards - checked.repeats
        repeat = "repeats" if checked.repeats == 1 else "repeat"
        found.append(
            f"{checked.repeats:,} {repeat} an earlier board, which leaves {distinct:,} distinct"
        )
    if checked.sizes[1:]:
        sizes = ", ".join(f"{n}x{n}" for n in checked.sizes[:_MOST_SIZES])
        found.append(
            f"the boards differ in size: {sizes}{', ...' * (len(checked.sizes) > _MOST_SIZES)}"
        )
    return found


def _print_report(checked: "Checked") -> None:
    n, oddities = checked.sizes[0], _oddities(checked)
    if checked.valid and checked.boards == 1:
        print(f"valid: a solution of the {n}x{n} board")
    elif checked.valid and oddities:
        print(
            f"valid: each of the {checked.boards:,} boards is a solution, but",
            ", and ".join(oddities),
        )
    elif checked.valid:
        print(f"valid: all {checked.boards:,} boards are solutions")
    elif checked.boards == 1:
        print(f"invalid: not a solution of the {n}x{n} board")
        _print_some(*_reasons(checked.faults[0]))
    else:
        print("; ".join([f"invalid: {checked.invalid:,} of {checked.boards:,} boards", *oddities]))
        firsts = [f"line {fault.line:,}: {_reasons(fault)[0][0]}" for fault in checked.faults]
        _print_some(firsts, checked.invalid)


def _reasons(fault: "Fault") -> tuple[list[str], int]:
    """The first few, and how many there are."""
    board, conflicts, reasons = fault.board, fault.board.conflicts(), []
    for upper, lower in conflicts[:_MOST_NAMED]:
        line = "column" if board[upper] == board[lower] else "diagonal"
        queens = f"({upper}, {board[upper]}) and ({lower}, {board[lower]})"
        reasons.append(f"the queens at {queens} share a {line}")
    for row, column in fault.broken:
        has_queen = board[row : row + 1] == (column,)
        wrong = "is blocked, but has a queen" if has_queen else "is fixed, but has no queen"
        reasons.append(f"the square ({row}, {column}) {wrong}")
    return reasons[:_MOST_NAMED], len(conflicts) + len(fault.broken)


def _print_some(lines: list[str], total: int) -> None:
    for line in lines:
        print(f"  {line}")
    if total > len(lines):
        print(f"  and {total - len(lines):,} more, which --json lists")
