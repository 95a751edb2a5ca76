import multiprocessing
import os
import re
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest
from helpers import COUNTS
from hypothesis import given
from hypothesis import strategies as st
from interrupting import interrupt
from toy_jobs import Listing, Naps

from puzzlecore import alphabet, queens
from puzzlecore._run import RunOptions, loop, remote, run
from puzzlecore._run.cpus import usable_cpus
from puzzlecore._run.job import Outcome
from puzzlecore._run.ledger import Ledger
from puzzlecore._run.options import Shard
from puzzlecore._run.parts import PartLayout


def shuffled_run(job, layout, rng):
    """The ledger of a run whose batches come back late, short or never."""
    ledger, in_flight = Ledger(job, layout), []
    while not ledger.complete:
        while len(in_flight) < 4 and (batch := ledger.hand_out(rng.randint(1, 9))):
            in_flight.append(batch)
        batch = in_flight.pop(rng.randrange(len(in_flight)))
        reached = batch[: rng.randint(0, len(batch)) + (rng.random() < 0.5)]
        units = [layout.units(cut.start, cut.stop) for cut in layout.split(reached)]
        ledger.record(batch, [job.work(some, None) for some in units])
        if rng.random() < 0.1:  # A crash.
            ledger, in_flight = Ledger(job, layout, ledger.pieces), []
    return ledger


@given(st.integers(0, 60), st.integers(1, 4), st.none() | st.integers(0, 60), st.randoms())
def test_each_unit_counts_once_however_batches_come_back(units, step, enough, rng):
    job, shard = Listing(units, enough), Shard(rng.randrange(step), step)
    ledger = shuffled_run(job, PartLayout(shard, units), rng)
    assert ledger.state(0).tally == job.work(range(shard.first, units, step), None).tally


@given(st.integers(0, 90), st.integers(1, 8), st.integers(2, 12), st.booleans(), st.randoms())
def test_a_finished_shard_has_one_sum_for_each_part(units, step, parts, interleaved, rng):
    shard = Shard(rng.randrange(step), step)
    ledger = shuffled_run(Listing(units), PartLayout(shard, units, parts, interleaved), rng)
    own = range(shard.first, units, step)
    by_part = [[unit for unit in own if unit % parts == part] for part in range(parts)]
    assert ledger.state(0).tally == list(own)
    assert len(ledger.pieces) == sum(map(bool, by_part))
    if interleaved:
        assert sorted(piece.tally for piece in ledger.pieces) == sorted(filter(None, by_part))


@pytest.mark.parametrize("workers", [1, 5])
def test_an_endless_job_ends_at_the_unit_that_settles_it(workers):
    assert run(Listing(None, enough=300), RunOptions(workers=workers)).tally == list(range(301))


def test_progress_rises_to_the_total():
    calls = []
    assert queens.count(15, progress=lambda *call: calls.append(call)) == COUNTS[15]
    assert calls == sorted(calls)
    assert calls[0][0] == 0
    assert calls[-1][0] == calls[-1][1]


def test_an_exception_in_the_progress_callable_ends_the_run():
    def fail(done, total):
        if done:
            raise LookupError("from the callable")

    with pytest.raises(LookupError, match="from the callable"):
        queens.count(24, progress=fail)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("puzzlecore_")]


def test_an_exception_in_a_worker_reaches_the_caller():
    job = Listing(10)
    job.work = lambda units, turn: 1 / 0
    with pytest.raises(ZeroDivisionError):
        run(job, RunOptions())


@pytest.mark.parametrize(
    "call",
    [
        lambda **run: queens.count(30, method="join", **run),
        lambda **run: queens.count(30, method="backtrack", **run),
        lambda **run: alphabet.anneal(["ab", "bc"], steps=10**15, **run),
        lambda **run: alphabet.anneal(["ab", "bc"], method="classic", steps=10**15, **run),
    ],
)
def test_ctrl_c_stops_a_kernel_that_would_run_for_ever(call):
    polls = []
    caught = interrupt(lambda: call(progress=lambda *_: polls.append(1)), when=lambda: polls[1:])
    assert caught.__context__ is None


@pytest.mark.parametrize("pool_type", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_an_executor_gives_the_same_count(pool_type):
    with pool_type(2) as pool:
        assert queens.count(15, executor=pool) == COUNTS[15]
        assert queens.count(9, fixed=[(0, 0)], executor=pool) == 28


def test_the_manuals_pool_example_runs_where_processes_are_spawned(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "long-runs.md").read_text("utf-8")
    (example,) = re.findall(r"^```python\n(.*?)^```", manual, re.M | re.S)
    spawn = "import multiprocessing; multiprocessing.set_start_method('spawn', force=True)\n"
    (script := tmp_path / "example.py").write_text(spawn + example)
    assert int(subprocess.check_output([sys.executable, script])) == COUNTS[14]


def test_a_job_travels_once_and_few_batches_are_in_flight():
    parcels, in_flight = [], []

    class Watched(ThreadPoolExecutor):
        def submit(self, function, *arguments):
            parcels.append(arguments[2])
            in_flight.append(super().submit(function, *arguments))
            assert sum(not future.done() for future in in_flight) <= 2
            return in_flight[-1]

    with Watched(2) as pool:
        assert alphabet.anneal(["ab", "bc"], restarts=500, steps=9, executor=pool).restarts == 500
    assert 1 <= sum(parcel is not None for parcel in parcels) <= 2 < len(parcels)


def test_a_worker_with_another_version_is_refused():
    with pytest.raises(remote.WorkerError, match="same version"):
        remote.work_remotely("0.0.0", "key", None, b"", "tag")


def test_no_more_threads_start_than_there_are_cpus():
    job, threads = Listing(5000), set()
    job.work = lambda units, turn: (
        threads.add(threading.get_ident()) or time.sleep(0.001) or Outcome(len(units), [])
    )
    assert run(job, RunOptions(workers=65536)).complete
    assert len(threads) <= usable_cpus()


def test_on_best_gets_each_rise_once_on_the_callers_thread():
    calls = []
    options = RunOptions.checked(on_best=lambda *best: calls.append((*best, threading.get_ident())))
    run(Naps(30, 0.02), options)
    scores = [score for _, score, _ in calls]
    assert len(scores) > 1
    assert scores == sorted(set(scores))
    assert calls[-1] == ("AB", 30, threading.get_ident())


@pytest.mark.parametrize("search", [alphabet.anneal, alphabet.prove])
def test_the_searches_report_their_best_and_end_on_its_exception(search):
    words, calls = ["cab", "cb", "ab", "bad"], []
    best = search(words, on_best=lambda order, score: calls.append((order, score)))
    assert calls[-1][1] == best.score == alphabet.Words(words).score(calls[-1][0])
    with pytest.raises(ZeroDivisionError):
        search(alphabet.Words.english(), time_limit=200, on_best=lambda *_: 1 / 0)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_process_pool_forks_from_the_callers_thread(monkeypatch):
    fork, forkers = os.fork, []
    monkeypatch.setattr(os, "fork", lambda: forkers.append(threading.get_ident()) or fork())
    with ProcessPoolExecutor(2, multiprocessing.get_context("fork")) as pool:
        assert run(Naps(4), RunOptions(executor=pool)).tally == 4
    assert forkers == [threading.get_ident()] * 2


class Failing(Naps):
    def work(self, units, turn):
        raise RuntimeError("first line\nsecond line") from OSError("the cause")


def test_a_workers_error_is_told_whole():
    with ThreadPoolExecutor(1) as pool, pytest.raises(ConnectionError) as caught:
        run(Failing(1), RunOptions(executor=pool))
    assert str(caught.value).endswith("first line second line, from OSError: the cause")


def test_a_remote_worker_frees_memory_after_each_batch(monkeypatch):
    monkeypatch.setattr(Naps, "releases", 0)
    with ThreadPoolExecutor(1) as pool:
        run(Naps(3), RunOptions(executor=pool))
    assert Naps.releases == 3


def test_a_run_says_so_when_its_executor_is_stuck(monkeypatch):
    monkeypatch.setattr(loop, "STALL_SECONDS", 0.1)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(time.sleep, 1)
        with pytest.warns(UserWarning, match="nothing has finished for .*; waiting for the exec"):
            assert run(Naps(1), RunOptions(executor=pool)).complete


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"shard": "01"}, TypeError),
        ({"shard": 1}, TypeError),
        ({"shard": (0, 1, 2)}, TypeError),
        ({"shard": (0.0, 2)}, TypeError),
        ({"shard": (2, 2)}, ValueError),
        ({"shard": (0, 0)}, ValueError),
        ({"shard": (0, 2), "checkpoint": None}, ValueError),
        ({"on_best": True}, TypeError),
    ],
)
def test_bad_options_are_refused(options, error):
    with pytest.raises(error, match=next(iter(options))):
        RunOptions.checked(**{"checkpoint": "unused", **options})
