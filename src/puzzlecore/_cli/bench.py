"""`bench`."""

import argparse
import time
from collections.abc import Callable
from typing import Any

from puzzlecore._cli.common import DONE, NO, Commands, add_command, complain, note, print_json
from puzzlecore._cli.info import machine

REPEAT_SECONDS = 0.3  # A quicker call is repeated for this long, and its best time counts.


def add_commands(commands: Commands) -> None:
    add_command(commands, "bench", bench, "time each kernel against plain Python", "bench --json")


def _timed(call: Callable[[], object]) -> tuple[float, object]:
    times: list[float] = []
    while sum(times) < REPEAT_SECONDS:
        started = time.perf_counter()
        answer = call()
        times.append(time.perf_counter() - started)
    return min(times), answer


def bench(args: argparse.Namespace) -> int:
    from puzzlecore._cli.races import races

    note(args, "timing on one core, for about half a minute")
    rows = []
    for race in races():
        (compiled, answer), (plain, expected) = _timed(race.compiled), _timed(race.plain)
        if answer != expected:
            complain(f"the kernel and plain Python disagree on: {race.work}")
            return NO
        rows.append(
            {
                "work": race.work,
                "against": race.against,
                "kernel_seconds": compiled,
                "python_seconds": plain,
                "ratio": plain / compiled,
            }
        )
    if args.json:
        print_json({**machine(), "results": rows})
    else:
        _print_table(machine(), rows)
    return DONE


def _print_table(facts: dict[str, object], rows: list[dict[str, Any]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    figures = [Column(title, justify="right") for title in ("kernel ms", "Python ms", "ratio")]
    table = Table("work", "against", *figures, box=None, pad_edge=False)
    for row in rows:
        times = f"{1000 * row['kernel_seconds']:.2f}", f"{1000 * row['python_seconds']:,.0f}"
        table.add_row(row["work"], row["against"], *times, f"{row['ratio']:,.0f}x")
    print(f"{facts['cpu']}, {facts['simd']}, Python {facts['python']}; all answers agree")
    Console().print(table)
