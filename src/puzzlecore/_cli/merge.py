"""`merge`."""

import argparse
import importlib

from puzzlecore._cli.common import Commands, add_command
from puzzlecore._errors import CheckpointError

# For each kind of job: its module and class, and the module of the command that prints its result.
_KINDS = {
    "count": ("queens._counting.count", "CountJob", "queens_count"),
    "anneal": ("alphabet._annealing.restarts", "AnnealJob", "alphabet_anneal"),
    "prove": ("alphabet._proof.job", "ProveJob", "alphabet_prove"),
}


def add_commands(commands: Commands) -> None:
    parser = add_command(
        commands, "merge", merge, "combine the shards of a job", "merge part-0.ckpt part-1.ckpt"
    )
    parser.add_argument("checkpoints", nargs="+", metavar="CHECKPOINT", help="one for each shard")


def merge(args: argparse.Namespace) -> int:
    from puzzlecore._run.record import combined_tally, making_sense
    from puzzlecore._run.shards import counted_pieces, whole_job

    records = whole_job(args.checkpoints)
    if records[0].kind not in _KINDS:
        raise CheckpointError(
            f"{args.checkpoints[0]} holds a kind of job from a newer release; upgrade puzzlecore"
        )
    module, name, command = _KINDS[records[0].kind]
    job_type = getattr(importlib.import_module(f"puzzlecore.{module}"), name)
    printer = importlib.import_module(f"puzzlecore._cli.{command}")
    args.seconds = sum(record.seconds for record in records)
    with making_sense(f"{args.checkpoints[0]} or another shard"):
        tally = combined_tally(job_type, counted_pieces(records))
        status: int = printer.print_merged(args, records[0].parameters, tally)
    return status
