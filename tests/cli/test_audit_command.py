"""`merge --manifest` and `audit`."""

import hashlib
import json

import pytest
from checkpoint_edits import miscount
from helpers import COUNTS, assert_refused

from puzzlecore import queens


@pytest.fixture
def paths(tmp_path):
    paths = [tmp_path / f"q-{first}.ckpt" for first in range(2)]
    for first, path in enumerate(paths):
        queens.count(12, method="join", shard=(first, 2), checkpoint=path)
    return paths


def test_a_manifest_has_the_result_the_job_the_sums_the_runs_and_the_hashes(call, paths, tmp_path):
    result = call("merge", *paths, "--manifest", path := tmp_path / "q.json", "--json")
    manifest = json.loads(path.read_text())
    assert json.loads(result.stdout).items() <= manifest.items()
    assert (manifest["count"], manifest["audited"], len(manifest["runs"])) == (COUNTS[12], 0, 2)
    files = manifest["files"]
    assert {file["name"]: file["sha256"] for file in files} == {
        path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in paths
    }
    sums = [tally for file in files for _, _, tally in file["pieces"]]
    assert sum(sums) == manifest["job"]["sum"] == COUNTS[12] * manifest["job"]["divisor"]
    for checkpoint in paths:
        checkpoint.unlink()
    result = call("audit", path, "--seed", 3)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.split("\n")[1:] == [
        *("share      100% of the units in these files", "seed       3", "")
    ]


@pytest.mark.parametrize(
    "command", ["queens squares 8", "alphabet anneal WORDS", "alphabet prove WORDS"]
)
def test_every_kind_of_job_has_a_manifest(call, tmp_path, command):
    (words := tmp_path / "words.txt").write_text("cab\nbad\n")
    arguments = [words if word == "WORDS" else word for word in command.split()]
    call(*arguments, "--checkpoint", path := tmp_path / "run")
    result = call("merge", path, "--json", "--manifest", manifest := tmp_path / "manifest")
    assert json.loads(result.stdout).items() < json.loads(manifest.read_text()).items()
    assert call("audit", manifest).returncode == (0 if "squares" in command else 2)


def test_a_manifest_replaces_no_checkpoint_and_needs_a_result(call, paths, tmp_path):
    before = paths[0].read_bytes()
    assert_refused(call("merge", "--manifest", paths[0], *paths), "would replace the checkpoint")
    assert_refused(call("merge", "--manifest", tmp_path / "no" / "q.json", *paths), "q.json")
    assert_refused(call("merge", "--manifest", tmp_path / "q.json", paths[0]), "missing shard")
    assert (paths[0].read_bytes(), sorted(tmp_path.iterdir())) == (before, paths)


def test_a_wrong_sum_exits_with_1(call, paths):
    miscount(paths[1], piece=2)
    result = call("audit", *paths)
    assert (result.returncode, result.stdout) == (1, "")
    assert f"{paths[1]} has a wrong sum in part 5" in result.stderr
    found = json.loads(call("audit", *paths, "--json").stdout)
    assert found.keys() == {"parts", "recounted", "share", "seed", "problem"}
    assert found["problem"] in result.stderr


def test_an_audit_with_no_time_claims_nothing(call, paths):
    result = call("audit", *paths, "--time-limit", 0)
    assert (result.returncode, result.stdout) == (124, "")
    assert "nothing was checked" in result.stderr


@pytest.mark.parametrize("option", ["--time-limit=-1", "--seed=-1", "--workers=0"])
def test_bad_options_are_refused(call, paths, option):
    assert_refused(call("audit", *paths, option), option[2:6])


@pytest.mark.parametrize("command", ["status", "merge", "audit"])
def test_a_pattern_that_the_shell_left_alone_is_expanded(call, paths, tmp_path, command):
    (folder := tmp_path / "runs [1]").mkdir()
    for path in paths:
        path.rename(folder / path.name)
    assert call(command, folder / "*.ckpt").returncode == 0
    assert_refused(call(command, folder / "*.other"), "*.other")
