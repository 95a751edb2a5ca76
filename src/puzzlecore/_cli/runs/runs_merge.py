"""`merge`."""

import argparse
import importlib
import warnings
from typing import TYPE_CHECKING

from puzzlecore._cli.common import Commands, add_command, note
from puzzlecore._cli.figures import add_plot_option, check_plot, save_plot

if TYPE_CHECKING:
    from puzzlecore.runs import _Merged

# For each kind of job, the module of the command that prints its result.
_KINDS = {
    "count": "queens.queens_count",
    "squares": "queens.queens_squares",
    "anneal": "alphabet.alphabet_anneal",
    "prove": "alphabet.alphabet_prove",
}
_FIGURES = {"anneal": "history", "squares": "square_counts"}  # Functions of `plot`.


def add_commands(commands: Commands) -> None:
    parser = add_command(
        commands, "merge", merge, "combine the shards of a job", "merge part-0.ckpt part-1.ckpt"
    )
    parser.add_argument(
        "checkpoints", nargs="+", metavar="CHECKPOINT", help="finished shards that cover the job"
    )
    add_plot_option(parser)


def merge(args: argparse.Namespace) -> int:
    from puzzlecore._run.record import making_sense
    from puzzlecore.runs import _merged

    check_plot(args)
    merged = _merged(args.checkpoints)
    kind = merged.record.kind
    if args.plot is not None and kind not in _FIGURES:
        raise ValueError(f"--plot draws shards of {' or '.join(_FIGURES)}, and these are of {kind}")
    _note_audit(args, merged)
    args.seconds = merged.seconds
    printer = importlib.import_module(f"puzzlecore._cli.{_KINDS[kind]}")
    with making_sense(f"{args.checkpoints[0]} or another shard"), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # The merge has given them.
        status: int = printer.print_merged(args, merged.record.parameters, merged.tally)
    if args.plot is not None:
        draw = getattr(importlib.import_module("puzzlecore.plot"), _FIGURES[kind])
        save_plot(args, lambda ax: draw(merged.result, ax))
    return status


def _note_audit(args: argparse.Namespace, merged: "_Merged") -> None:
    from puzzlecore._run.progress import units_done

    units = merged.record.units
    if merged.audited:
        note(args, f"counted twice, and the runs agree: {units_done(merged.audited, units)}")
    for copy, original in merged.copies:
        share = units_done(copy.standing.done, units)
        note(args, f"{copy.name} is a copy of {original.name}, not {share} counted twice")
