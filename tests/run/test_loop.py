import _thread
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest
from helpers import COUNTS
from hypothesis import given
from hypothesis import strategies as st

from puzzlecore import alphabet, queens
from puzzlecore._run import Options, remote, run
from puzzlecore._run.cpus import usable_cpus
from puzzlecore._run.job import Job, Outcome
from puzzlecore._run.ledger import Ledger
from puzzlecore._run.options import Shard
from puzzlecore._run.progress import duration


class Listing(Job):
    """Its tally is the units that were done. It is settled by the unit `enough`."""

    kind = "listing"
    scheme = "listing-1"

    def __init__(self, units, enough=None):
        self.units, self.enough = units, enough

    def parameters(self):
        return {}

    def work(self, units, turn):
        done = units[: units.index(self.enough) + 1] if self.enough in units else units
        return Outcome(len(done), list(done))

    def settled(self, tally):
        return self.enough in tally

    empty = staticmethod(list)
    combine = staticmethod(lambda first, second: sorted(first + second))


@given(st.integers(0, 60), st.integers(1, 4), st.none() | st.integers(0, 60), st.randoms())
def test_each_unit_counts_once_however_batches_come_back(units, parts, enough, rng):
    job, shard = Listing(units, enough), Shard(rng.randrange(parts), parts)
    ledger, in_flight = Ledger(job, shard), []
    while not ledger.complete:
        while len(in_flight) < 4 and (batch := ledger.hand_out(rng.randint(1, 9))):
            in_flight.append(batch)
        batch = in_flight.pop(rng.randrange(len(in_flight)))
        reached = batch.start + rng.randint(0, len(batch)) + (rng.random() < 0.5)
        part = range(shard.unit(batch.start), shard.unit(min(reached, batch.stop)), parts)
        ledger.record(batch, job.work(part, None) if part else Outcome(0, []))
        if rng.random() < 0.1:  # A crash.
            ledger, in_flight = Ledger(job, shard, ledger.pieces), []
    assert ledger.standing(0).tally == job.work(range(shard.part, units, parts), None).tally


@pytest.mark.parametrize("workers", [1, 5])
def test_an_endless_job_ends_at_the_unit_that_settles_it(workers):
    assert run(Listing(None, enough=300), Options(workers=workers)).tally == list(range(301))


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
        run(job, Options())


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
    polls = iter(range(1000))
    with pytest.raises(KeyboardInterrupt):
        call(progress=lambda *_: next(polls) == 2 and _thread.interrupt_main())


@pytest.mark.parametrize("pool_type", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_an_executor_gives_the_same_count(pool_type):
    with pool_type(2) as pool:
        assert queens.count(15, executor=pool) == COUNTS[15]
        assert queens.count(9, fixed=[(0, 0)], executor=pool) == 28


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


@pytest.mark.parametrize(
    ("membership", "files", "quota"),
    [
        ("0::/jobs/one", {"jobs/cpu.max": "50000 100000", "jobs/one/cpu.max": "max 100000"}, 1),
        ("0::/", {"cpu.max": "max 100000"}, None),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": "100000", "cpu/cpu.cfs_period_us": "100000"}, 1),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, None),
    ],
)
def test_a_cgroup_quota_limits_the_workers(tmp_path, membership, files, quota):
    files = {Path("sys/fs/cgroup", name): text for name, text in files.items()}
    for name, text in {**files, "proc/self/cgroup": membership}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert usable_cpus(tmp_path) == (quota or usable_cpus(tmp_path / "nowhere"))


def test_durations_come_in_a_unit_that_suits_them():
    assert list(map(duration, [0.5, 90, 600, 5e5, 1e9])) == [
        *("0.5 s", "90 s", "10 minutes", "5.8 days", "32 years")
    ]
