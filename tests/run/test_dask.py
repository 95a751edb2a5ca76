"""Real schedulers and workers on loopback: in this process, or in their own where they must die."""

import json
import os
import pickle
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from helpers import COUNTS, assert_refused, cli, wait_until
from interrupting import pressing_ctrl_c
from random_matrices import drawn
from toy_jobs import Deadly, Listing, Naps

from puzzlecore import alphabet, queens, ranking, runs
from puzzlecore._cli import main
from puzzlecore._run import RunOptions, checkpoint, cluster, loop, remote, run

dask = pytest.importorskip("dask")
distributed = pytest.importorskip("distributed")

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


@pytest.fixture(autouse=True)
def quick_clocks(monkeypatch):
    monkeypatch.setattr(cluster, "RECOUNT_SECONDS", 0.1)
    monkeypatch.setattr(remote.PoolWorkers, "turn_seconds", 0.2)


@contextmanager
def local_cluster(workers, processes=False, **options):
    with (
        distributed.LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            processes=processes,
            protocol="tcp://",
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            worker_dashboard_address="127.0.0.1:0",
            **options,
        ) as local,
        distributed.Client(local, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def client():
    with local_cluster(2) as client:
        yield client


@contextmanager
def process(*arguments, folder):
    loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    command = [sys.executable, "-m", "dask", *map(str, arguments), *loopback]
    paths = [str(Path(__file__).parents[1]), *sys.path]
    env = {**os.environ, "PYTHONPATH": os.pathsep.join(paths)}
    with subprocess.Popen(command, cwd=folder, env=env, stderr=subprocess.DEVNULL) as child:
        try:
            yield child
        finally:
            child.kill()


def test_all_three_jobs_give_their_local_results(client):
    words = alphabet.Words(alphabet.Words.english(), letters="aeiorstln")
    executor, options = client.get_executor(), {"restarts": 4, "steps": 5000, "rng": 1}
    assert queens.count(14, executor=executor) == COUNTS[14]
    assert alphabet.anneal(words, executor=executor, **options) == alphabet.anneal(words, **options)
    options |= {"method": "memetic", "keep": ["salt"]}
    assert alphabet.anneal(words, executor=executor, **options) == alphabet.anneal(words, **options)
    assert alphabet.prove(words, executor=executor) == alphabet.prove(words)


def test_a_ranking_gives_its_local_result(client):
    matrix, options = drawn(40) / 3, {"restarts": 4, "rng": 1}
    found = ranking.anneal(matrix, executor=client.get_executor(), **options)
    assert found == ranking.anneal(matrix, **options)


def test_the_command_line_runs_on_a_cluster(client, capsys):
    assert main(["queens", "count", "12", "--dask", client.scheduler.address, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["count"] == COUNTS[12]


def test_a_worker_may_be_wrong_or_die(client, tmp_path, capsys):
    address, before = client.scheduler.address, set(client.nthreads())
    with process("worker", address, "--nthreads", 1, "--no-nanny", folder=tmp_path) as worker:
        client.wait_for_workers(3, timeout=120)
        new = list(set(client.nthreads()) - before)

        def in_it(code):
            client.run(exec, code, {}, workers=new)

        in_it("import puzzlecore as p; p.real, p.__version__ = p.__version__, '0.0.1'")
        assert main(["queens", "count", "12", "--dask", address]) == 2
        assert "puzzlecore 0.0.1" in capsys.readouterr().err
        with pytest.raises(ConnectionError, match=r"puzzlecore 0\.0\.1"):
            run(Naps(None), RunOptions(executor=client.get_executor()))

        in_it("import puzzlecore as p; p.__version__ = p.real")
        in_it("import sys; sys.real = sys.modules['puzzlecore._run.remote']")
        in_it("import sys; sys.modules['puzzlecore._run.remote'] = None")
        with pytest.raises(ConnectionError, match=f"{new[0]} has no puzzlecore"):
            run(Naps(None), RunOptions(executor=client.get_executor()))

        in_it("import sys; sys.modules['puzzlecore._run.remote'] = sys.real")
        options = RunOptions(
            executor=client.get_executor(), progress=lambda n, _: n and worker.kill()
        )
        # Dask may call the dead worker for this long, and its default would pass for a stall.
        with dask.config.set({"distributed.comm.timeouts.connect": "2s"}):
            assert run(Naps(200), options).tally == 200
        assert worker.wait() != 0


def new_worker(client):
    async def start():
        return await distributed.Worker(client.scheduler.address, nthreads=1, host="127.0.0.1")

    return client.sync(start)


def drop(client, worker):
    """To the scheduler, this is a death."""
    client.sync(client.cluster.scheduler.remove_worker, worker.address, stimulus_id="test")
    client.sync(worker.close, executor_wait=False)


class SlowListing(Listing):
    def work(self, units, turn):
        time.sleep(0.01)
        return super().work(units[:1], turn)


@pytest.mark.parametrize("small_parcel", [0, 10**6])
@pytest.mark.parametrize("event", ["death", "restart"])
def test_a_run_outlives_its_workers_and_a_restart(monkeypatch, event, small_parcel):
    def upset(done, total):
        # By then the lost batches are back, so that none is held by three workers in a row.
        if done > marks[-1] + 2 * cluster.BATCHES_A_THREAD and len(marks) <= 4:
            marks.append(done)
            if event == "death":
                drop(client, workers[-1])
            else:
                client.restart(wait_for_workers=False)
            workers.append(new_worker(client))

    monkeypatch.setattr(cluster, "SMALL_PARCEL_BYTES", small_parcel)
    monkeypatch.setattr(cluster, "MOST_DEATHS", 3)
    monkeypatch.setattr(loop, "POLL_SECONDS", 0.01)
    with local_cluster(0, scheduler_kwargs={"allowed_failures": 0}) as client:
        marks, workers = [0], [new_worker(client)]
        options = RunOptions(executor=client.get_executor(), progress=upset)
        assert run(SlowListing(100), options).tally == list(range(100))
        client.sync(workers[-1].close)
    assert len(workers) == 5


def test_a_run_stops_when_one_batch_dies_with_worker_after_worker(monkeypatch, tmp_path):
    def replace_the_worker(done, total):
        if (tmp_path / "met").exists():
            (tmp_path / "met").unlink()
            drop(client, workers[-1])
            workers.append(new_worker(client))

    monkeypatch.setattr(cluster, "MOST_DEATHS", 4)
    monkeypatch.setattr(loop, "POLL_SECONDS", 0.01)
    with local_cluster(0, scheduler_kwargs={"allowed_failures": 1}) as client:
        workers = [new_worker(client)]
        options = RunOptions(executor=client.get_executor(), progress=replace_the_worker)
        with pytest.raises(ConnectionError, match="4 Dask workers in a row"):
            run(Deadly(100, 7, tmp_path / "met"), options)
        client.sync(workers[-1].close)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:nothing has finished")
def test_a_batch_that_really_kills_every_worker_ends_the_run_after_a_save(tmp_path):
    with local_cluster(1, processes=True) as client:
        options = RunOptions(executor=client.get_executor(), checkpoint=str(tmp_path / "run"))
        with pytest.raises(ConnectionError, match="12 Dask workers in a row"):
            run(Deadly(100, 7), options)
        client.wait_for_workers(1)  # Dask cannot close a worker that is starting.
    assert checkpoint.read(str(tmp_path / "run")).pieces


def test_no_bytecode_is_sent_to_workers(client, monkeypatch):
    """It would crash one on another version of Python. Plain pickle refuses what would need it."""
    sent = []
    for name in ("submit", "run"):

        def spy(self, *task, send=getattr(distributed.Client, name), **options):  # noqa: B008
            sent.append(task)
            return send(self, *task, **options)

        monkeypatch.setattr(distributed.Client, name, spy)
    with runs.dask_executor(client.scheduler.address) as executor:
        assert queens.count(9, executor=executor) == COUNTS[9]
    assert len(pickle.loads(pickle.dumps(sent))) > 1


def test_an_adaptive_cluster_grows_from_nothing():
    def stop_when_grown(done, total):
        if len(client.cluster.scheduler.workers) >= 3:
            raise LookupError

    with local_cluster(0) as client:
        # Dask's 5 s, scaled as our turn is.
        client.cluster.adapt(minimum=0, maximum=3, interval="100ms", target_duration="250ms")
        with pytest.raises(LookupError):
            run(Naps(None), RunOptions(executor=client.get_executor(), progress=stop_when_grown))


def run_until_warned(client, monkeypatch, on_warning):
    """`on_warning` gets each message, and says whether it is the awaited one."""

    def raise_the_right_one(message, stacklevel):
        if on_warning(message):
            raise LookupError

    monkeypatch.setattr(loop, "STALL_SECONDS", 0.3)
    monkeypatch.setattr(loop, "STALL_BATCHES", 0)
    monkeypatch.setattr(loop, "warnings", type("", (), {"warn": raise_the_right_one}))
    with pytest.raises(LookupError):
        run(Naps(None, seconds=1), RunOptions(executor=client.get_executor()))


@pytest.mark.parametrize(
    ("workers", "cause"), [(0, "the scheduler has none"), (1, "paused for lack of memory")]
)
def test_a_stalled_run_says_what_it_waits_for(monkeypatch, workers, cause):
    with local_cluster(workers, memory_limit="1MB") as client:
        run_until_warned(client, monkeypatch, lambda message: cause in message)


def test_a_stalled_run_names_a_worker_that_has_left(monkeypatch):
    def remove_one(message):
        if "2 Dask workers" in message:
            client.sync(client.cluster.scheduler.remove_worker, leaving, stimulus_id="test")
        return f"give up on 1 Dask worker ({leaving}) that left" in message

    with local_cluster(2) as client:
        leaving, _ = client.nthreads()
        run_until_warned(client, monkeypatch, remove_one)


@posix_only
def test_ctrl_c_needs_no_scheduler(tmp_path, monkeypatch, capsys):
    file, path, warned = tmp_path / "scheduler.json", tmp_path / "run", threading.Event()
    holdup = cluster.DaskWorkers.holdup

    def watched_holdup(workers):
        if "has not answered" in (cause := holdup(workers)):
            warned.set()
        return cause

    def freeze():
        wait_until(path.exists)
        scheduler.send_signal(signal.SIGSTOP)

    monkeypatch.setattr(loop, "STALL_SECONDS", 0.3)
    monkeypatch.setattr(cluster.DaskWorkers, "holdup", watched_holdup)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with process("scheduler", "--port", 0, "--scheduler-file", file, folder=tmp_path) as scheduler:
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        threading.Thread(target=freeze).start()
        with pressing_ctrl_c(when=warned.is_set):
            status = main(["queens", "count", "14", "--dask", address, "--checkpoint", str(path)])
    assert status == 130
    signal.signal(signal.SIGINT, before)
    notes = capsys.readouterr().err
    assert "has not answered" in notes
    assert "interrupted; saved" in notes
    assert runs.status(path).seconds > 0


@pytest.mark.parametrize(("is_mute", "cause"), [(False, "cannot reach"), (True, "no answer")])
def test_an_unreachable_scheduler_is_refused(monkeypatch, capsys, is_mute, cause):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        if is_mute:
            closed.listen()
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert main(["queens", "count", "15", "--dask", address]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert address in line


def test_a_tls_address_without_certificates_is_one_line():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tls://127.0.0.1:{closed.getsockname()[1]}"
        assert_refused(cli("queens", "count", 15, "--dask", address), address, "certificates")
