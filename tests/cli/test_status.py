import dataclasses
import json
from pathlib import Path

import pytest
from helpers import COUNTS

from puzzlecore import queens, runs
from puzzlecore._run import checkpoint
from puzzlecore._run.checkpoint import record
from puzzlecore._run.ledger import Piece
from puzzlecore._run.options import Shard

FIXTURES = Path(__file__).parents[1] / "run" / "checkpoints"


@pytest.fixture
def shard(tmp_path):
    """Write a shard of 12,870 units, each of which took a second and found a solution."""
    model = checkpoint.read(str(FIXTURES / "1-count-even.ckpt"))

    def write(part, parts, done, extra=0):
        path = tmp_path / f"run{len(list(tmp_path.iterdir()))}"
        changed = model._replace(
            shard=Shard(part, parts),
            pieces=[Piece(0, done, done + extra)],
            seconds=float(done),
            complete=done == Shard(part, parts).size(model.units),
        )
        path.write_bytes(record.encode(changed))
        return path

    return write


def lines(result):
    return [" ".join(line.split()) for line in result.stdout.splitlines()]


def test_one_file_gets_a_line_for_each_fact(call, shard):
    path = shard(1, 3, 1000)
    assert lines(call("status", path)) == [
        "job count: n 16, method join",
        f"file {path}",
        "shard 1/3",
        "done 1,000 of 4,290 units (23.3%)",
        "spent 17 minutes",
        "left 55 minutes",
        "sum 1000",
    ]


def test_shards_get_a_table_a_total_and_the_missing(call, shard):
    paths = [shard(4, 6, 1000), shard(0, 3, 4290), shard(0, 3, 2000)]
    assert lines(call("status", *paths))[1:] == [
        "shard done spent left sum file",
        f"0/3 100% 72 minutes finished 4290 {paths[1]}",
        f"0/3 46.6% 33 minutes 38 minutes 2000 {paths[2]}",
        f"4/6 46.6% 17 minutes 19 minutes 1000 {paths[0]}",
        "total 41.1% 2 hours 2.1 hours 5290",
        "missing 1/6, 2/3",
        f"note {paths[2]} checked nothing: no other file has a tally of the same units",
    ]


def test_files_that_disagree_are_named_and_get_no_total(call, shard):
    paths = [shard(0, 2, 6435), shard(0, 2, 6435, extra=2), shard(1, 2, 6435, extra=2)]
    problem = f"two runs of shard 0/2 disagree: {paths[0]} against {paths[1]}"
    result = call("status", *paths)
    assert result.returncode == 1
    assert lines(result)[2:] == [
        f"0/2 100% 107 minutes in doubt 6435 {paths[0]}",
        f"0/2 100% 107 minutes in doubt 6437 {paths[1]}",
        f"1/2 100% 107 minutes finished 6437 {paths[2]}",
        f"problem {problem}",
    ]
    result = call("status", *paths, "--json")
    found = [json.loads(line)["problem"] for line in result.stdout.splitlines()]
    assert (result.returncode, found) == (1, [problem, problem, None])


def test_a_file_shows_its_runs(call, tmp_path):
    queens.count(9, checkpoint=(path := tmp_path / "run"))
    (run,) = runs.status(path).runs
    assert lines(call("status", path))[-1].startswith(f"run {run.began} to {run.ended}, version")
    assert json.loads(call("status", path, "--json").stdout)["runs"][0]["id"] == run.id


def test_each_job_gets_its_own_report_and_no_file_changes(call):
    paths = sorted(FIXTURES.glob("*.ckpt"))
    before = {path: path.stat().st_mtime_ns for path in FIXTURES.iterdir()}
    shown = lines(call("status", *paths))
    jobs = {checkpoint.read(str(path)).job_key() for path in paths}
    assert sum(line.startswith("job ") for line in shown) == len(jobs) > 10
    assert {"score 45", "bound 57", "left unknown"} <= set(shown)
    assert before == {path: path.stat().st_mtime_ns for path in FIXTURES.iterdir()}


def test_json_has_a_line_for_each_good_file(call, tmp_path):
    queens.count(9, checkpoint=(path := tmp_path / "run"))
    result = call("status", path, tmp_path / "absent", path, "--json")
    first, second = map(json.loads, result.stdout.splitlines())
    assert first == second
    assert first.keys() == {"file", *(field.name for field in dataclasses.fields(runs.Status))}
    assert (first["tally"], first["complete"], first["shard"]) == (COUNTS[9], True, [0, 1])
    assert result.returncode == 2
    assert "absent" in result.stderr
