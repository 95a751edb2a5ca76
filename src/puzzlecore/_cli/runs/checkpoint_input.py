"""The checkpoints that a command is given."""

import argparse
import os

from puzzlecore._cli.common import Parser


def add_checkpoints(parser: Parser, help: str) -> None:
    parser.add_argument("checkpoints", nargs="+", metavar="CHECKPOINT", help=help)


def checkpoint_paths(args: argparse.Namespace) -> list[str]:
    return [path for name in args.checkpoints for path in _expanded(name)]


def _expanded(name: str) -> list[str]:
    """Windows' shells pass on a pattern such as *.ckpt. As there, only * and ? are special."""
    import glob

    if os.path.lexists(name):
        return [name]
    return sorted(glob.glob(name.replace("[", "[[]"))) or [name]
