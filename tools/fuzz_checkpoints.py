"""Fuzz the readers of checkpoints and manifests: each file is used, or is refused cleanly.

    pip install atheris
    python tools/fuzz_checkpoints.py -max_total_time=600 -timeout=10

A checksum stops nearly all random bytes, so most inputs edit a real checkpoint and seal it anew.
"""

import contextlib
import io
import json
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["puzzlecore._run", "puzzlecore.runs"]):
    from puzzlecore import CheckpointError, alphabet, queens, runs
    from puzzlecore._cli import build_parser
    from puzzlecore._run import files
    from puzzlecore._run.checkpoint import record

FIXTURES = Path(__file__).parents[1] / "tests" / "run" / "checkpoints"
WORDS = alphabet.Words.read(FIXTURES / "words.txt")
SEEDS = {path.stem: path.read_bytes() for path in sorted(FIXTURES.glob("*.ckpt"))}
MANIFEST = json.loads((FIXTURES / "1-manifest.json").read_bytes())
anneal = partial(alphabet.anneal, WORDS, restarts=6, steps=60_000)
# The calls that resume some of the files. All the files go to status, merge and audit.
CALLS = {
    "1-count-even": partial(queens.count, 16),
    "2-count-even": partial(queens.count, 14),
    "2-count-begun-in-1": partial(queens.count, 15),
    "2-count-shard": partial(queens.count, 13, shard=(5, 14)),
    "2-squares-colours": partial(queens.square_counts, 13),
    "1-anneal": anneal,
    "1-anneal-classic": anneal,
    "1-anneal-memetic": partial(alphabet.anneal, WORDS, restarts=4, keep=["sky"]),
    "1-prove": partial(alphabet.prove, WORDS, all_orders=True, time_limit=0),
}
VALUES = [None, True, False, -1, 0, 1, 2, 5, 1.5, float("nan"), 10**9, 10**30, 10**400, 1e308]
VALUES += ["", "zz", "00", "count", "anneal", "prove", "\x1b[2J"]
VALUES += [[], [0], [0, 1], [[]], [[0, 1]], [[0, 1, 2]], {}, {"a": 1}]
PATH = Path(tempfile.mkdtemp()) / "fuzzed.ckpt"
SECOND = PATH.with_name("second.ckpt")
PARSER = build_parser()


class Resumed(Exception):
    pass


def edited(value, data):
    if not isinstance(value, list | dict) or not value or data.ConsumeIntInRange(0, 11) == 0:
        return data.PickValueInList(VALUES)
    key = data.PickValueInList(list(value if isinstance(value, dict) else range(len(value))))
    value = value.copy()
    choice = data.ConsumeIntInRange(0, 11)
    if choice == 0:
        del value[key]
    elif choice == 1 and isinstance(value, dict):
        value[data.PickValueInList(["decimals", "image", "symmetry", "keep"])] = edited(0, data)
    else:
        value[key] = edited(value[key], data)
    return value


def content(name, data):
    good = SEEDS[name]
    if data.ConsumeIntInRange(0, 15) == 0:
        return good[: data.ConsumeIntInRange(0, len(good))] + data.ConsumeBytes(200)
    fields = json.loads(good.splitlines()[1])
    if data.ConsumeBool() and fields["pieces"] and fields["units"]:
        whole = [0, fields["units"], fields["pieces"][0][2]]
        fields |= {"complete": True, "pieces": [whole], "interleaved": False}
    for _ in range(data.ConsumeIntInRange(0, 2)):
        fields = edited(fields, data)
    return record.sealed(json.dumps(fields).encode(), int(good.split()[2]))


def command(*words):
    args, output = PARSER.parse_args([*map(str, words), "--quiet"]), io.StringIO()
    with (
        contextlib.redirect_stdout(output),
        contextlib.redirect_stderr(output),
        contextlib.suppress(CheckpointError),
    ):
        args.handler(args)
    assert output.getvalue().replace("\n", "").isprintable()


def stop(done, total):
    raise Resumed


def read(raw):
    data = atheris.FuzzedDataProvider(raw)
    if data.ConsumeIntInRange(0, 9) == 0:
        PATH.write_text(json.dumps(edited(MANIFEST, data)))
        with contextlib.suppress(CheckpointError, TimeoutError):
            runs.audit([PATH], time_limit=0, workers=1)
        return
    name, paths = data.PickValueInList(list(SEEDS)), [PATH]
    PATH.write_bytes(content(name, data))
    if data.ConsumeBool():
        SECOND.write_bytes(content(name, data))
        paths += [SECOND, PATH]
    options = ["--json"] * data.ConsumeBool()
    command("status", *paths, *options)
    command("merge", *paths, *options)
    command("audit", *paths, *options, "--time-limit", 0, "--workers", 1)
    if name in CALLS:
        with contextlib.suppress(CheckpointError, Resumed):
            CALLS[name](checkpoint=PATH, progress=stop)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    files._flush_to_disk = lambda descriptor: None
    atheris.Setup(sys.argv, read)
    atheris.Fuzz()
