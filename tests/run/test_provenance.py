import getpass
import socket
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest
from checkpoint_edits import edit, fields_of, stop_at
from helpers import COUNTS
from hypothesis import given
from hypothesis import strategies as st

import puzzlecore
from puzzlecore import _simd, queens, runs
from puzzlecore._run.checkpoint.provenance import joined, without
from puzzlecore._run.cpus import cpu_name


def count(**run):
    return queens.count(12, method="join", **run)


def test_each_run_records_who_it_was_and_what_it_counted(tmp_path):
    path = stop_at(0.5, count, tmp_path / "run")
    half = runs.status(path).done
    count(checkpoint=path)
    first, second = runs.status(path).runs
    assert (first.counted, second.counted) == (((0, half),), ((half, runs.status(path).units),))
    assert first.id != second.id
    assert (first.version, first.simd, first.cpu) == (
        puzzlecore.__version__,
        _simd.IN_USE,
        cpu_name(),
    )
    assert first.began <= first.ended <= second.began
    assert abs(datetime.now(UTC) - datetime.fromisoformat(first.began)) < timedelta(minutes=10)


def test_no_user_host_or_path_is_recorded(tmp_path, monkeypatch):
    monkeypatch.setattr(socket, "gethostname", lambda: "secret-host")
    monkeypatch.setenv("LOGNAME", "secret-user")
    assert getpass.getuser() == "secret-user"
    (folder := tmp_path / "secret-folder").mkdir()
    with ThreadPoolExecutor(1) as pool:
        count(checkpoint=(path := folder / "run"), executor=pool)
    assert runs.status(path).runs[0].remote == ((_simd.IN_USE, cpu_name()),)
    assert "secret" not in path.read_text() + repr(runs.merge_report([path]).manifest)


@pytest.mark.parametrize("method", ["colours", "join", "backtrack"])
def test_the_parts_do_not_depend_on_workers_or_stops(tmp_path, method):
    def call(**run):
        return queens.count(13, method=method, **run)

    paths = [stop_at(0.37, call, tmp_path / "stopped"), tmp_path / "unbroken"]
    assert (
        call(checkpoint=paths[0], workers=2) == call(checkpoint=paths[1], workers=1) == COUNTS[13]
    )
    assert fields_of(paths[0])["pieces"] == fields_of(paths[1])["pieces"]


@pytest.mark.parametrize(
    ("call", "n"), [(partial(queens.count, method="colours"), 30), (queens.square_counts, 28)]
)
def test_a_huge_job_with_thousands_of_runs_stays_under_a_megabyte(tmp_path, call, n):
    def touch():
        with pytest.raises(ZeroDivisionError):
            call(n, checkpoint=path, progress=lambda *_: 1 / 0)

    def nearly_done(fields):
        parts, (run,) = fields["parts"], fields["runs"]
        size, longer = divmod(fields["units"], parts)
        starts = [part * size + min(part, longer) for part in range(parts + 1)]
        tally = 10**19 if fields["kind"] == "count" else [10**15] * n * n
        pieces = [[*starts[part : part + 2], tally] for part in range(parts - 1)]
        many = [{**run, "id": f"{k:016x}", "counted": [[k, 2 * k + 1]]} for k in range(5000)]
        return {"pieces": pieces, "runs": many}

    path = tmp_path / "run"
    touch()
    edit(path, nearly_done)
    touch()
    assert path.stat().st_size < 10**6
    assert runs.status(path).runs[-2].id == f"{4999:016x}"


STRETCHES = st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30)), max_size=6)


@given(STRETCHES, STRETCHES)
def test_stretches_subtract_as_sets_do(first, second):
    def positions(stretches):
        return {position for stretch in stretches for position in range(*stretch)}

    rest = without(joined(first), joined(second))
    assert (rest, positions(rest)) == (joined(rest), positions(first) - positions(second))
