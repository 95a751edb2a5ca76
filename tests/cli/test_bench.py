import json
from types import SimpleNamespace

import pytest

from puzzlecore import _simd
from puzzlecore._bench import races
from puzzlecore._cli import bench, main

# Each takes seconds in plain Python.
SLOW = ("count 13 by", "count 14", "find the best", "400 steps", "count the")


@pytest.fixture
def race(monkeypatch):
    """Make the only race one whose calls take these CPU seconds in turn. Returns the calls made."""
    calls, clock = [], SimpleNamespace(now=0.0)
    monkeypatch.setattr(bench, "time", SimpleNamespace(process_time=lambda: clock.now))

    def side(name, seconds, answer):
        def call():
            calls.append(name)
            clock.now += seconds.pop(0)
            return answer

        return call

    def set_up(ours, theirs, answer=36):
        sides = side("ours", ours, answer), side("theirs", theirs, 36)
        monkeypatch.setattr(races, "races", lambda: [races.Race("Add up", races.SAME, *sides)])
        return calls

    return set_up


@pytest.mark.parametrize("slow", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_every_race_has_equal_answers(slow):
    chosen = [race for race in races.races() if race.work.startswith(SLOW) == slow]
    assert len(chosen) > 3
    for race in chosen:
        assert race.compiled() == race.plain(), race.work


def test_the_sides_take_turns_and_give_a_ratio_and_its_spread(capsys, race):
    calls = race([9, 1, 0.0625, 0.0625], [8, 1])
    assert main(["bench", "--json", "--rounds", "2", "--only", "add"]) == 0
    assert calls == ["ours", "ours", "theirs", "ours", "ours", "theirs"]
    printed = capsys.readouterr()
    (row,) = json.loads(printed.out)["results"]
    assert (row["kernel_seconds"], row["python_seconds"]) == (0.53125, 4.5)
    assert (row["ratio"], row["spread"]) == pytest.approx((8.4706, 0.9444), abs=1e-4)
    assert "spreads by over 25% for: Add up" in " ".join(printed.err.split())


def test_the_table_names_the_instruction_set_and_a_steady_ratio_gets_no_warning(capsys, race):
    race([1] * 4, [20] * 3)
    assert main(["bench"]) == 0
    printed = capsys.readouterr()
    assert _simd.IN_USE in printed.out
    assert printed.out.split()[-2:] == ["20x", "0%"]
    assert "warning" not in printed.err


def test_answers_that_differ_are_reported(capsys, race):
    race([1, 1], [1], answer=35)
    assert main(["bench"]) == 1
    assert "disagree on: Add up" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("option", "cause"), [("--only=x", "no row has 'x'"), ("--rounds=0", "from 1")]
)
def test_bad_options_are_refused(capsys, race, option, cause):
    race([], [])
    assert main(["bench", option]) == 2
    assert cause in capsys.readouterr().err
