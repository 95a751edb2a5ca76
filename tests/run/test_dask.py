"""A real scheduler and real workers, on loopback."""

import json
import os
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest
from helpers import COUNTS, assert_refused, cli, start, wait_until

from puzzlecore import alphabet, queens
from puzzlecore._run import checkpoint

distributed = pytest.importorskip("distributed")


@contextmanager
def dask(*arguments, cwd):
    loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    command = [sys.executable, "-m", "dask", *map(str, arguments), *loopback]
    process = subprocess.Popen(command, cwd=cwd, stderr=subprocess.DEVNULL)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


class Cluster:
    def __init__(self, folder, client):
        self.folder, self.client, self.address = folder, client, client.scheduler.address

    @contextmanager
    def worker(self, *options):
        before = len(self.client.nthreads())
        arguments = ["worker", self.address, "--nthreads", 1, "--no-nanny", *options]
        with dask(*arguments, "--local-directory", self.folder, cwd=self.folder) as process:
            self.client.wait_for_workers(before + 1, timeout=120)
            yield process
        wait_until(lambda: len(self.client.nthreads()) == before)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dask")
    file = folder / "scheduler.json"
    with (
        dask("scheduler", "--port", 0, "--scheduler-file", file, cwd=folder),
        distributed.Client(
            scheduler_file=os.fspath(file), timeout=120, set_as_default=False
        ) as client,
    ):
        cluster = Cluster(folder, client)
        with cluster.worker():
            yield cluster


def test_all_three_jobs_give_their_local_results(cluster):
    words = alphabet.Words(alphabet.Words.english(), letters="aeiorstln")
    with cluster.worker():
        executor = cluster.client.get_executor()
        assert queens.count(15, executor=executor) == COUNTS[15]
        assert alphabet.anneal(words, rng=1, executor=executor) == alphabet.anneal(words, rng=1)
        assert alphabet.prove(words, executor=executor) == alphabet.prove(words)


def test_a_worker_may_die_in_mid_run(cluster):
    with cluster.worker() as doomed:

        def kill_it(done, total):
            if done > total / 20:
                doomed.kill()

        executor = cluster.client.get_executor()
        assert queens.count(18, executor=executor, progress=kill_it) == COUNTS[18]
        assert doomed.wait() != 0


def test_a_killed_client_resumes_from_its_checkpoint(cluster, tmp_path):
    path = tmp_path / "run.ckpt"
    command = ["queens", "count", 18, "--dask", cluster.address, "--checkpoint", path, "--json"]
    script = (
        "from puzzlecore._cli import main; from puzzlecore._run import checkpoint as c;"
        "c.SAVE_SECONDS = c.WORK_PER_SAVE = 0; main()"
    )
    with start(*command, command=[sys.executable, "-c", script]) as client:
        wait_until(lambda: path.exists() and checkpoint.read(str(path)).pieces)
        client.kill()
    assert not checkpoint.read(str(path)).complete
    assert json.loads(cli(*command).stdout)["count"] == COUNTS[18]


def test_a_worker_with_another_version_is_refused(cluster):
    with cluster.worker("--preload", "import puzzlecore; puzzlecore.__version__ = '0.0.1'"):
        assert_refused(cli("queens", "count", 15, "--dask", cluster.address), "puzzlecore 0.0.1")
        with pytest.raises(ConnectionError, match=r"puzzlecore 0\.0\.1"):
            queens.count(22, executor=cluster.client.get_executor())


def test_an_unreachable_scheduler_is_refused():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert_refused(cli("queens", "count", 15, "--dask", address), "cannot reach", address)
