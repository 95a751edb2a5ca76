"""`merge`. The module of the command that ran a job prints its result.

That module has `merged_json(merged)`, `print_merged(merged)` and perhaps `draw_merged(merged, ax)`.
"""

import argparse
import importlib
import os
from typing import Any

from puzzlecore._cli.common import DONE, Commands, add_command, note, print_json
from puzzlecore._cli.figures import add_plot_option, check_plot, save_plot
from puzzlecore._cli.runs.checkpoint_input import add_checkpoints, checkpoint_paths
from puzzlecore._run.files import check_writable, write_whole


def add_commands(commands: Commands) -> None:
    parser = add_command(
        commands, "merge", merge, "combine the shards of a job", "merge q26-0.ckpt q26-1.ckpt"
    )
    add_checkpoints(parser, "finished shards that cover the job")
    parser.add_argument(
        "--manifest", metavar="FILE", help="also write the result and its evidence, as JSON"
    )
    add_plot_option(parser)


def merge(args: argparse.Namespace) -> int:
    from puzzlecore import runs

    check_plot(args)
    if args.manifest is not None:
        _check_manifest_path(args.manifest)
    merged = runs.merge_report(checkpoint_paths(args))
    group, name = merged.command.split()
    command = importlib.import_module(f"puzzlecore._cli.{group}.{group}_{name}")
    if args.plot is not None and not hasattr(command, "draw_merged"):
        raise ValueError(f"--plot has no figure for the shards of '{merged.command}'")
    for text in merged.notes:
        note(args, text)
    fields = {**command.merged_json(merged), "audited": merged.audited}
    if args.manifest is not None:
        write_whole(args.manifest, _by_lines(fields | merged.manifest | fields).encode())
    if args.json:
        print_json(fields)
    else:
        command.print_merged(merged)
    save_plot(args, lambda ax: command.draw_merged(merged, ax))
    return DONE


def _check_manifest_path(path: str) -> None:
    """In `merge --manifest *.ckpt`, the first shard would be lost."""
    check_writable(path)
    if os.path.isfile(path):
        with open(path, "rb") as file:
            if b"puzzlecore checkpoint" in file.readline(100):
                raise ValueError(f"--manifest would replace the checkpoint {path}; name a new file")


def _by_lines(manifest: dict[str, Any]) -> str:
    """JSON with a line for each key, run and file, so that its head can be read at a glance."""
    import json

    def shown(key: str, value: Any) -> str:
        if key not in ("runs", "files") or not value:
            return json.dumps(value)
        entries = (json.dumps(entry, separators=(",", ":")) for entry in value)
        return "[\n    " + ",\n    ".join(entries) + "\n  ]"

    lines = (f"  {json.dumps(key)}: {shown(key, value)}" for key, value in manifest.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"
