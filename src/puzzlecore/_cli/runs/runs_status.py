"""`status`."""

import argparse
from collections.abc import Iterator
from typing import TYPE_CHECKING

from puzzlecore._arguments import counted, printable
from puzzlecore._cli.common import BAD_INPUT, DONE, Commands, add_command, complain, print_json
from puzzlecore._errors import CheckpointError

if TYPE_CHECKING:
    from puzzlecore._run.shards import Saved, Total
    from puzzlecore.runs import Status

_LONGEST_VALUE = 40
_HEADINGS = ("shard", "done", "spent", "left", "sum", "score", "bound", "file")


def add_commands(commands: Commands) -> None:
    parser = add_command(
        commands, "status", status, "show how far jobs have come", "status part-0.ckpt part-1.ckpt"
    )
    parser.add_argument(
        "checkpoints", nargs="+", metavar="CHECKPOINT", help="they may be in use; none is changed"
    )


def status(args: argparse.Namespace) -> int:
    from puzzlecore.runs import _read

    jobs: dict[str, list[tuple[Saved, Status]]] = {}
    exit_status = DONE
    for path in args.checkpoints:
        try:
            file = _read(path)
            found = file.status()
        except CheckpointError as error:  # One bad file must not hide the other shards.
            complain(str(error))
            exit_status = BAD_INPUT
            continue
        if args.json:
            print_json({"file": path, **vars(found)})
        else:
            jobs.setdefault(file.record.job_key(), []).append((file, found))
    for number, files in enumerate(jobs.values()):
        facts = _one_file(*files[0]) if len(files) == 1 else _many_files(files)
        print("\n" * bool(number) + _fact("job", _job(*files[0])), *facts, sep="\n")
    return exit_status


def _fact(label: str, value: object) -> str:
    return f"{label:8} {value}"


def _job(file: "Saved", found: "Status") -> str:
    def shown(name: str, value: object) -> str:
        text = str(value)[:8] if name in file.job_type.hashed else str(value)
        text = text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}..."
        return name if value is True else f"{file.job_type.hashed.get(name, name)} {text}"

    given = [
        shown(name, value)
        for name, value in found.parameters.items()
        if value not in (None, []) and value is not False
    ]
    return printable(f"{found.kind}: {', '.join(given)}")


def _left(complete: bool, seconds: float | None) -> str:
    from puzzlecore._run.progress import duration

    return "finished" if complete else "unknown" if seconds is None else duration(seconds)


def _figures(found: "Status | Total") -> list[str]:
    """The sum is bare, like a count, so that it can be copied and compared."""
    scores = ["" if score is None else f"{score:,}" for score in (found.score, found.bound)]
    return ["" if found.tally is None else str(found.tally), *scores]


def _division(found: "Status") -> Iterator[str]:
    if found.divisor not in (None, 1):
        yield _fact("divisor", f"{found.divisor}: the count is the whole sum divided by this")


def _one_file(file: "Saved", found: "Status") -> Iterator[str]:
    from puzzlecore._run.progress import duration, units_done
    from puzzlecore._run.shards import seconds_left

    yield _fact("file", file.name)
    if file.record.shard.parts > 1:
        yield _fact("shard", file.record.shard)
    yield _fact("done", units_done(found.done, found.units))
    yield _fact("spent", duration(found.seconds))
    yield _fact("left", _left(found.complete, seconds_left([file], found.units)))
    for label, figure in zip(_HEADINGS[4:7], _figures(found), strict=True):
        if figure:
            yield _fact(label, figure)
    yield from _division(found)


def _row(label: str, found: "Status | Total", left: float | None, name: str) -> list[str]:
    from puzzlecore._run.progress import duration, percent

    done = counted(found.done, "unit") if found.units is None else percent(found.done, found.units)
    times = duration(found.seconds), _left(found.complete, left)
    return [label, done, *times, *_figures(found), name]


def _many_files(files: list[tuple["Saved", "Status"]]) -> Iterator[str]:
    from puzzlecore._run.progress import units_done
    from puzzlecore._run.shards import listed, seconds_left, total

    rows = [
        _row(str(file.record.shard), found, seconds_left([file], found.units), file.name)
        for file, found in sorted(files, key=lambda pair: pair[1].shard[::-1])
    ]
    try:
        whole = total([file for file, _ in files])
    except CheckpointError as error:
        yield from _table(rows)
        yield _fact("no total", error)
        return
    yield from _table([*rows, _row("total", whole, whole.seconds_left, "")])
    yield from _division(files[0][1])
    if whole.cover.missing_count:
        yield _fact("missing", listed(whole.cover.missing, whole.cover.missing_count))
    if whole.cover.audited and not whole.disputes:
        yield _fact("audited", units_done(whole.cover.audited, whole.units))
    for dispute in whole.disputes:
        yield _fact("problem", dispute)


def _table(rows: list[list[str]]) -> Iterator[str]:
    """Plain lines: rich takes seconds over a thousand rows, and cuts long names."""
    columns = [column for column in zip(_HEADINGS, *rows, strict=True) if any(column[1:])]
    widths = [max(map(len, column)) for column in columns]
    for shard, *figures, name in zip(*columns, strict=True):
        cells = map(str.rjust, figures, widths[1:-1])
        yield "  ".join([shard.ljust(widths[0]), *cells, name]).rstrip()
