"""A program written against a release works in every later one."""

import json
import runpy
from pathlib import Path

import pytest
from helpers import cli

HERE = Path(__file__).parent
INFO = "version python cpu workers simd simd_available"
ANNEALED = "order score seed restarts hits orders words"
PROVED = "order score bound optimal"


@pytest.mark.parametrize("pinned", sorted(HERE.glob("surface-*.json")), ids=lambda path: path.stem)
def test_released_names_parameters_and_flags_stay(pinned):
    now = runpy.run_path(str(HERE / "surface.py"))["surface"]()
    for name, parts in json.loads(pinned.read_text("utf-8")).items():
        assert name in now
        for part in parts:
            assert {part, f"{part}="} & set(now[name]), f"{name} has lost {part}"
        if name.startswith("puzzlecore."):
            required = {part for part in now[name] if not part.endswith("=")}
            assert required <= set(parts), f"{name} requires more"


@pytest.fixture
def in_folder_with_words(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("words.txt").write_text("abc\ncab\nbad\ndab\n")


def printed_keys(command):
    return set(json.loads(cli(*command.split(), "--json", stdin="1 3 0 2\n").stdout))


@pytest.mark.parametrize(
    ("command", "keys"),
    [
        ("queens count 6", "n count seconds"),
        ("queens count 6 --shard 0/2 --checkpoint part", "shard finished"),
        ("queens estimate 6", "n count count_error cpu_seconds units"),
        ("queens solve 6", "board"),
        ("queens check", "valid conflicts"),
        ("alphabet anneal words.txt", f"{ANNEALED} longest"),
        ("alphabet prove words.txt --all", f"{PROVED} orders complete"),
        ("alphabet score abcd words.txt --kept", "order score words kept"),
        ("alphabet profile words.txt", "mean min max samples seed words"),
        ("info", INFO),
    ],
)
def test_released_json_keys_stay(command, keys, in_folder_with_words):
    assert set(keys.split()) <= printed_keys(command)


@pytest.mark.parametrize(
    ("command", "keys"),
    [
        ("queens count 6", "n count seconds"),
        ("alphabet anneal words.txt --seed 1 --restarts 4", ANNEALED),
        ("alphabet prove words.txt", PROVED),
    ],
)
def test_released_json_keys_of_merge_stay(command, keys, in_folder_with_words):
    cli(*command.split(), "--checkpoint", "whole")
    assert set(keys.split()) <= printed_keys("merge whole")


def test_released_json_keys_of_bench_stay():
    report = json.loads(cli("bench", "--only", "unique", "--rounds", 1, "--json").stdout)
    assert {*INFO.split(), "results"} <= set(report)
    assert {"work", "against", "kernel_seconds", "python_seconds", "ratio"} <= set(
        report["results"][0]
    )
