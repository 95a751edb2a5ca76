"""`bench`."""

import argparse
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from puzzlecore._arguments import quoted, whole_number
from puzzlecore._cli.common import (
    DONE,
    NO,
    Commands,
    add_command,
    complain,
    integer,
    note,
    print_json,
)
from puzzlecore._cli.info import machine

if TYPE_CHECKING:
    from puzzlecore._bench.races import Race

TURN_SECONDS = 0.1  # A quicker call is repeated for this long, and its mean time counts.
MOST_ROUNDS = 1000
WIDE_SPREAD = 0.25


def add_commands(commands: Commands) -> None:
    parser = add_command(
        commands, "bench", bench, "time each kernel against plain Python", "bench --only count"
    )
    parser.add_argument("--only", metavar="TEXT", default="", help="the rows whose work has this")
    parser.add_argument(
        "--rounds", metavar="K", type=integer, default=3, help="turns of each side (default: 3)"
    )


def bench(args: argparse.Namespace) -> int:
    from puzzlecore._bench.races import races

    rounds = whole_number("--rounds", args.rounds, 1, MOST_ROUNDS)
    chosen = [race for race in races() if args.only.casefold() in race.work.casefold()]
    if not chosen:
        raise ValueError(f"no row has {quoted(args.only)} in its work; try count, solve or prove")
    note(args, "timing on one core, for about a second a row and round")
    rows = []
    for race in chosen:
        if (row := _run(race, rounds)) is None:
            complain(f"the kernel and plain Python disagree on: {race.work}")
            return NO
        rows.append(row)
    if args.json:
        print_json({**machine(), "results": rows})
    else:
        _print_table(machine(), rows)
    if wide := [row["work"] for row in rows if row["spread"] > WIDE_SPREAD]:
        note(
            args,
            f"warning: the ratio spreads by over {WIDE_SPREAD:.0%} for: {'; '.join(wide)}. "
            "The machine is busy or uneven; raise --rounds",
        )
    elif rounds == 1:
        note(args, "one round shows no spread")
    return DONE


def _run(race: "Race", rounds: int) -> dict[str, Any] | None:
    """The sides take turns, so that a slow spell meets both. None if their answers differ."""
    race.compiled()  # The first call loads its kernels.
    times = []
    for _ in range(rounds):
        (compiled, answer), (plain, expected) = _timed(race.compiled), _timed(race.plain)
        if answer != expected:
            return None
        times.append((compiled, plain))
    compiled, plain = (sum(side) / rounds for side in zip(*times, strict=True))
    ratios = [theirs / ours for ours, theirs in times]
    return {
        "work": race.work,
        "against": race.against,
        "kernel_seconds": compiled,
        "python_seconds": plain,
        "ratio": plain / compiled,
        "spread": (max(ratios) - min(ratios)) * compiled / plain,
    }


def _timed(call: Callable[[], object]) -> tuple[float, object]:
    """In CPU time: on a busy core a long call is interrupted, and a short one may slip through."""
    started, calls = time.process_time(), 0
    while True:
        answer, calls = call(), calls + 1
        if (elapsed := time.process_time() - started) >= TURN_SECONDS:
            return elapsed / calls, answer


def _print_table(facts: dict[str, object], rows: list[dict[str, Any]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    titles = "kernel ms", "Python ms", "ratio", "spread"
    figures = [Column(title, justify="right") for title in titles]
    table = Table("work", "against", *figures, box=None, pad_edge=False)
    for row in rows:
        times = f"{1000 * row['kernel_seconds']:.2f}", f"{1000 * row['python_seconds']:,.0f}"
        table.add_row(
            row["work"], row["against"], *times, f"{row['ratio']:,.0f}x", f"{row['spread']:.0%}"
        )
    print(f"{facts['cpu']}, {facts['simd']}, Python {facts['python']}; all answers agree")
    Console().print(table)
