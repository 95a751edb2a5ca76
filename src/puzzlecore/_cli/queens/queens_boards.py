"""`queens list`, `solve`, `trace` and `check`."""

import argparse
import itertools
import os
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from puzzlecore import queens
from puzzlecore._arguments import whole_number
from puzzlecore._cli.common import (
    DONE,
    NO,
    Commands,
    Parser,
    add_command,
    integer,
    note,
    number,
    print_json,
)
from puzzlecore._cli.queens import queens_check
from puzzlecore._cli.queens.queens_constraints import add_constraints, constraints

if TYPE_CHECKING:
    from puzzlecore.queens._drawing import Marks


def add_commands(commands: Commands) -> None:
    parser = add_command(
        commands,
        "list",
        _list,
        "list the solutions in order",
        "queens list 8 --limit 3 --board",
        streams=True,
    )
    _add_size(parser, "up to 64")
    parser.add_argument("--limit", type=integer, metavar="K", help="stop after K solutions")
    parser.add_argument(
        "--unique", action="store_true", help="leave out turns and reflections of earlier boards"
    )
    add_constraints(parser)
    parser.add_argument("--board", action="store_true", help="draw chessboards")

    parser = add_command(
        commands, "solve", _solve, "find one solution", "queens solve 8 --fix 0,3 --board"
    )
    _add_size(parser, "up to 10 million, or 64 with fixed or blocked squares")
    add_constraints(parser)
    parser.add_argument("--seed", type=integer, help="find a random solution, one for each seed")
    parser.add_argument(
        "--time-limit", type=number, metavar="SECONDS", help="then give up, with exit status 124"
    )
    parser.add_argument(
        "--board", action="store_true", help="draw a chessboard: [Q] is fixed, x blocked"
    )
    parser.add_argument("--picture", metavar="FILE", help="also write an .svg or .png file")

    parser = add_command(
        commands,
        "trace",
        _trace,
        "show each step of the search",
        "queens trace 4 --board",
        streams=True,
    )
    _add_size(parser, "up to 64")
    parser.add_argument("--limit", type=integer, metavar="K", help="stop after K steps")
    parser.add_argument("--board", action="store_true", help="draw each board: x is attacked")

    parser = add_command(
        commands,
        "check",
        queens_check.check,
        "say whether boards are solutions",
        "queens solve 8 | puzzlecore queens check",
    )
    parser.add_argument(
        "file",
        nargs="?",
        default="-",
        metavar="FILE",
        help="columns such as 1 3 0 2, JSON, or a grid of Q and . (default: standard input)",
    )
    add_constraints(parser)


def _add_size(parser: Parser, limit: str) -> None:
    parser.add_argument("n", type=integer, metavar="N", help=f"the side of the board, {limit}")


def _limit(args: argparse.Namespace) -> int:
    return (
        sys.maxsize if args.limit is None else min(whole_number("--limit", args.limit), sys.maxsize)
    )


def _refuse_two_forms(args: argparse.Namespace) -> None:
    if args.board and args.json:
        raise ValueError("--board and --json cannot be combined")


def _no_solution(args: argparse.Namespace) -> int:
    given = " with these squares fixed or blocked" if args.fixed or args.blocked else ""
    note(args, f"the {args.n}x{args.n} board has no solution{given}")
    return NO


def _line(columns: Sequence[int], as_json: bool) -> str:
    """The empty board is [] in any form, since a blank line could not be read back."""
    return str(list(columns)) if as_json or not columns else " ".join(map(str, columns))


def _chessboard(columns: Sequence[int], marks: "Marks") -> str:
    from puzzlecore.queens._drawing import coloured_grid, grid

    if not columns:
        return _line(columns, as_json=False)
    if (
        sys.stdout.isatty()
        and not os.environ.get("NO_COLOR")
        and os.environ.get("TERM") != "dumb"
        and sys.stdout.encoding.lower().startswith("utf")
        and 3 * len(columns) <= shutil.get_terminal_size().columns
    ):
        return coloured_grid(columns, marks)
    return grid(columns, marks)


def _chessboards(texts: Iterable[str]) -> Iterator[str]:
    from puzzlecore.queens._drawing import Marks

    lines = (line for text in texts for line in text.splitlines())
    for index, line in enumerate(lines):
        columns = list(map(int, line.strip("[]").split()))
        yield "\n" * (index > 0) + _chessboard(columns, Marks()) + "\n"


def _list(args: argparse.Namespace) -> int:
    _refuse_two_forms(args)
    limit = _limit(args)
    args.fixed, args.blocked = constraints(args)
    stream = queens.solutions(args.n, fixed=args.fixed, blocked=args.blocked, unique=args.unique)
    texts, printed = stream.text(limit, json=args.json), False
    for text in _chessboards(texts) if args.board else texts:
        # On a large board the next solution may be long in coming.
        print(text, end="", flush=True)
        printed = True
    return DONE if printed or limit == 0 else _no_solution(args)


def _check_drawings(args: argparse.Namespace) -> None:
    from puzzlecore.queens import _drawing

    _refuse_two_forms(args)
    if args.board:
        whole_number("with --board, n", args.n, 0, _drawing.LARGEST_GRID)
    if args.picture is not None:
        from puzzlecore._cli.figures import load_matplotlib
        from puzzlecore._run.files import check_writable

        if not args.picture.lower().endswith((".svg", ".png")):
            raise ValueError(
                f"--picture takes a file that ends in .svg or .png, not {args.picture!r}"
            )
        whole_number("with --picture, n", args.n, 1, _drawing.LARGEST_PICTURE)
        if args.picture.lower().endswith(".png"):
            load_matplotlib()
            _drawing.require_matplotlib()
        check_writable(args.picture)


def _solve(args: argparse.Namespace) -> int:
    from puzzlecore.queens._drawing import Marks, png, svg

    _check_drawings(args)
    args.fixed, args.blocked = constraints(args)
    board = queens.solve(
        args.n, fixed=args.fixed, blocked=args.blocked, rng=args.seed, time_limit=args.time_limit
    )
    marks = Marks(set(args.fixed), set(args.blocked)) if args.fixed or args.blocked else Marks()
    if board is not None and args.picture is not None:
        from puzzlecore._run.files import write_whole

        is_png = args.picture.lower().endswith(".png")
        write_whole(args.picture, png(board, marks) if is_png else svg(board, (), marks).encode())
    if args.json:
        print_json({"board": board})
    elif board is not None:
        print(_chessboard(board, marks) if args.board else _line(board, as_json=False))
    return _no_solution(args) if board is None else DONE


def _trace(args: argparse.Namespace) -> int:
    from puzzlecore.queens._drawing import NO_QUEEN, attacked_squares

    _refuse_two_forms(args)
    for step, columns in enumerate(itertools.islice(queens.trace(args.n), _limit(args)), 1):
        if args.board:
            gap, verdict = "\n" * (step > 1), ": a solution" * (len(columns) == args.n)
            print(f"{gap}step {step}{verdict}")
            rows = columns + (NO_QUEEN,) * (args.n - len(columns))
            print(_chessboard(rows, attacked_squares(columns, args.n)))
        else:
            print(_line(columns, args.json))
    return DONE
