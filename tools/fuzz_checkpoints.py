"""Fuzz the checkpoint reader: any file resumes, merges and has a status, or is refused cleanly.

    pip install atheris
    python tools/fuzz_checkpoints.py -max_total_time=600 -timeout=10

A checksum stops nearly all random bytes, so most inputs edit a real checkpoint and seal it anew.
"""

import argparse
import contextlib
import io
import json
import sys
import tempfile
import warnings
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["puzzlecore._run", "puzzlecore.runs"]):
    from puzzlecore import CheckpointError
    from puzzlecore._cli.runs.runs_merge import merge
    from puzzlecore._cli.runs.runs_status import status
    from puzzlecore._run import RunOptions, checkpoint, record
    from puzzlecore.alphabet import Words
    from puzzlecore.alphabet._anneal import AnnealRequest
    from puzzlecore.alphabet._problem import problem_of
    from puzzlecore.alphabet._prove import AlphabetProveJob
    from puzzlecore.queens._counting.choice import plan_count
    from puzzlecore.queens._counting.count_job import CountJob
    from puzzlecore.queens._counting.question import Question

FIXTURES = Path(__file__).parents[1] / "tests" / "run" / "checkpoints"
WORDS = Words.read(FIXTURES / "words.txt")
REQUEST = AnnealRequest("reinsert", 6, 60_000, rng=1)
JOBS = {
    "1-count-even": CountJob(plan_count(Question(16, [], []), "join")),
    "1-anneal": REQUEST.job(WORDS, problem_of(WORDS), is_timed=False),
    "1-prove": AlphabetProveJob(problem_of(WORDS), all_orders=True),
}
VALUES = [None, True, False, -1, 0, 1, 2, 5, 1.5, float("nan"), 10**30, 10**400, "", "zz", "00"]
VALUES += ["count", "anneal", "prove", "\x1b[2J", [], [0], [0, 1], [[]], [[0, 1, 2]], {}, {"a": 1}]
PATH = Path(tempfile.mkdtemp()) / "fuzzed.ckpt"
SECOND = PATH.with_name("second.ckpt")


def edited(value, data):
    if not isinstance(value, list | dict) or not value or data.ConsumeIntInRange(0, 5) == 0:
        return data.PickValueInList(VALUES)
    key = data.PickValueInList(list(value if isinstance(value, dict) else range(len(value))))
    value = value.copy()
    if data.ConsumeIntInRange(0, 9) == 0:
        del value[key]
    else:
        value[key] = edited(value[key], data)
    return value


def content(name, data):
    good = (FIXTURES / f"{name}.ckpt").read_bytes()
    if data.ConsumeIntInRange(0, 7) == 0:
        return good[: data.ConsumeIntInRange(0, len(good))] + data.ConsumeBytes(200)
    fields = json.loads(good.splitlines()[1])
    if data.ConsumeBool():
        fields |= {"complete": True, "pieces": [[0, fields["units"], fields["pieces"][0][2]]]}
    for _ in range(data.ConsumeIntInRange(1, 3)):
        fields = edited(fields, data)
    return record.sealed(json.dumps(fields).encode())


def read(raw):
    data = atheris.FuzzedDataProvider(raw)
    name = data.PickValueInList(list(JOBS))
    PATH.write_bytes(content(name, data))
    paths = [str(PATH)]
    if data.ConsumeBool():
        SECOND.write_bytes(content(name, data))
        paths += [str(SECOND), str(PATH)]
    args = argparse.Namespace(checkpoints=paths, json=data.ConsumeBool(), quiet=True, plot=None)
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        status(args)
        with contextlib.suppress(CheckpointError):
            merge(args)
    with (
        contextlib.suppress(CheckpointError),
        checkpoint.Checkpoint(str(PATH), JOBS[name], RunOptions().shard) as file,
    ):
        file.resume().standing(0)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    atheris.Setup(sys.argv, read)
    atheris.Fuzz()
