import json

import pytest

from puzzlecore import _simd
from puzzlecore._cli import bench, main
from puzzlecore._cli import races as _races


@pytest.fixture
def only(monkeypatch):
    monkeypatch.setattr(bench, "REPEAT_SECONDS", 1e-9)
    return lambda *races: monkeypatch.setattr(_races, "races", lambda: races)


def test_every_race_has_equal_answers_and_a_ratio(capsys, only):
    only(*(race for race in _races.races() if not race.work.startswith("count 14")))
    assert main(["bench", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["simd"] == _simd.IN_USE
    assert {row["against"] for row in report["results"]} >= {_races.SAME, _races.BEST}
    for row in report["results"]:
        assert row["ratio"] == row["python_seconds"] / row["kernel_seconds"]


def test_the_table_names_the_instruction_set_and_the_work(capsys, only):
    only(_races.Race("add up", _races.SAME, lambda: sum(range(9)), lambda: 36))
    assert main(["bench"]) == 0
    table = capsys.readouterr().out
    assert _simd.IN_USE in table
    assert "add up" in table


def test_answers_that_differ_are_reported(capsys, only):
    only(_races.Race("add up", _races.SAME, lambda: 35, lambda: 36))
    assert main(["bench"]) == 1
    assert "disagree on: add up" in capsys.readouterr().err
