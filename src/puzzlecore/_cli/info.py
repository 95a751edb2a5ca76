"""`info`."""

import argparse

from puzzlecore import __version__
from puzzlecore._cli.common import DONE, Commands, add_command, print_json


def add_commands(commands: Commands) -> None:
    add_command(commands, "info", info, "show the version and the instruction set in use", "info")


def machine() -> dict[str, object]:
    import platform

    from puzzlecore import _simd
    from puzzlecore._run.cpus import cpu_name, default_workers

    return {
        "version": __version__,
        "python": platform.python_version(),
        "cpu": cpu_name(),
        "workers": default_workers(0),
        "simd": _simd.IN_USE,
        "simd_available": list(_simd.AVAILABLE),
    }


def info(args: argparse.Namespace) -> int:
    facts = machine()
    if args.json:
        print_json(facts)
        return DONE
    labels = ["puzzlecore", "Python", "CPU", "workers", "instruction set", "available sets"]
    for label, value in zip(labels, facts.values(), strict=True):
        print(f"{label:16}", ", ".join(value) if isinstance(value, list) else value)
    return DONE
