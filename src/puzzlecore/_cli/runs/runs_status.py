"""`status`."""

import argparse
import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from puzzlecore._arguments import counted, printable
from puzzlecore._cli.common import BAD_INPUT, DONE, NO, Commands, add_command, complain, print_json
from puzzlecore._cli.runs.checkpoint_input import add_checkpoints, checkpoint_paths
from puzzlecore._run.progress import duration, percent, units_done

if TYPE_CHECKING:
    from puzzlecore.runs import Campaign, Run, Status

RUNS_SHOWN = 5
_HEADINGS = ("shard", "done", "spent", "left", "sum", "score", "bound", "file")


def add_commands(commands: Commands) -> None:
    parser = add_command(
        commands, "status", status, "show how far jobs have come", "status q26-0.ckpt q26-1.ckpt"
    )
    add_checkpoints(parser, "they may be in use; none is changed")


def status(args: argparse.Namespace) -> int:
    from puzzlecore import runs

    paths = checkpoint_paths(args)
    errors: list[Exception] = []  # One bad file must not hide the other shards.
    campaigns = runs.survey(paths, on_error=errors.append)
    for error in errors:
        complain(str(error))
    if args.json:
        _print_json_lines(paths, campaigns)
    else:
        for number, campaign in enumerate(campaigns):
            print("\n" * bool(number) + "\n".join(_report(campaign)))
    if any(campaign.problems for campaign in campaigns):
        return NO
    return BAD_INPUT if errors else DONE


def _print_json_lines(paths: list[str], campaigns: "list[Campaign]") -> None:
    files = (file for campaign in campaigns for file in campaign.files.items())
    statuses = {os.path.realpath(path): found for path, found in files}
    for path in paths:
        if found := statuses.get(os.path.realpath(path)):
            print_json({"file": path, **vars(found), "runs": list(map(vars, found.runs))})


def _report(campaign: "Campaign") -> Iterator[str]:
    yield _fact("job", campaign.job)
    (path, first), *others = campaign.files.items()
    yield from _many_files(campaign) if others else _one_file(path, first)
    if first.divisor not in (None, 1):
        yield _fact("divisor", f"{first.divisor}: the count is the whole sum divided by this")
    if others and campaign.missing:
        yield _fact("missing", campaign.missing)
    if campaign.audited and campaign.total:
        yield _fact("audited", units_done(campaign.audited, campaign.total.units))
    yield from (_fact("note", text) for text in campaign.notes)
    yield from (_fact("problem", text) for text in campaign.problems)


def _fact(label: str, value: object) -> str:
    return f"{label:8} {value}"


def _left(found: "Status") -> str:
    if found.problem:
        return "in doubt"
    if found.complete:
        return "finished"
    return "unknown" if found.seconds_left is None else duration(found.seconds_left)


def _figures(found: "Status") -> list[str]:
    """The sum is bare, like a count, so that it can be copied and compared."""
    scores = ["" if score is None else f"{score:,}" for score in (found.score, found.bound)]
    return ["" if found.tally is None else str(found.tally), *scores]


def _one_file(path: str, found: "Status") -> Iterator[str]:
    yield _fact("file", printable(path))
    if found.shard != (0, 1):
        yield _fact("shard", _shard(found))
    yield _fact("done", units_done(found.done, found.units))
    yield _fact("spent", duration(found.seconds))
    yield _fact("left", _left(found))
    for label, figure in zip(_HEADINGS[4:7], _figures(found), strict=True):
        if figure:
            yield _fact(label, figure)
    if len(found.runs) > RUNS_SHOWN:
        yield _fact("runs", f"{len(found.runs):,}, of which --json has all; the last are")
    yield from (_fact("run", _described(run)) for run in found.runs[-RUNS_SHOWN:])


def _described(run: "Run") -> str:
    machines = [f"{simd} on {cpu}" for simd, cpu in run.remote or [(run.simd, run.cpu)]]
    return f"{run.began} to {run.ended}, version {run.version}, {', '.join(machines)}"


def _shard(found: "Status") -> str:
    return "/".join(map(str, found.shard))


def _row(label: str, found: "Status", name: str) -> list[str]:
    done = counted(found.done, "unit") if found.units is None else percent(found.done, found.units)
    return [label, done, duration(found.seconds), _left(found), *_figures(found), name]


def _many_files(campaign: "Campaign") -> Iterator[str]:
    files = sorted(campaign.files.items(), key=lambda file: file[1].shard[::-1])
    rows = [_row(_shard(found), found, printable(path)) for path, found in files]
    return _table([*rows, _row("total", campaign.total, "")] if campaign.total else rows)


def _table(rows: list[list[str]]) -> Iterator[str]:
    """Plain lines: rich takes seconds over a thousand rows, and cuts long names."""
    columns = [column for column in zip(_HEADINGS, *rows, strict=True) if any(column[1:])]
    widths = [max(map(len, column)) for column in columns]
    for shard, *figures, name in zip(*columns, strict=True):
        cells = map(str.rjust, figures, widths[1:-1])
        yield "  ".join([shard.ljust(widths[0]), *cells, name]).rstrip()
