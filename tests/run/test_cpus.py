import os
import subprocess
import sys
import threading

import pytest
from helpers import COUNTS
from toy_jobs import Listing

from puzzlecore._run import RunOptions, cpus, run, workers
from puzzlecore._run.cpus import default_workers, usable_cpus

GB = 10**9


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """Make a root folder for a machine with 64 CPUs and 1,000 GB."""
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(cpus, "_system_memory", lambda: 1000 * GB)
    for name in ("SLURM_CPUS_PER_TASK", "PYTHON_CPU_COUNT"):
        monkeypatch.delenv(name, raising=False)

    def make(membership, files, spare=1000 * GB):
        files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
        files["proc/self/cgroup"] = membership
        files["proc/meminfo"] = f"MemFree:  1 kB\nMemAvailable:   {spare // 1024} kB\n"
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")
        return tmp_path

    return make


def quota(folder, microseconds):
    return {f"{folder}/cpu.cfs_quota_us": microseconds, f"{folder}/cpu.cfs_period_us": 100_000}


@pytest.mark.parametrize(
    ("membership", "files", "expected"),
    [
        ("0::/jobs/one", {"jobs/cpu.max": "50000 100000", "jobs/one/cpu.max": "max 100000"}, 1),
        ("0::/", {"cpu.max": "max 100000"}, 64),
        ("3:cpu:/", quota("cpu", 250_000), 3),
        ("3:cpu:/", quota("cpu", -1), 64),
        ("3:cpuacct,cpu:/job", quota("cpu,cpuacct/job", 400_000), 4),
        ("3:cpu,cpuacct:/outside/the/container", quota("cpuacct,cpu", 400_000), 4),
        ("3:cpuset:/", quota("cpu", 100_000), 64),
    ],
)
def test_a_cgroup_quota_limits_the_workers(machine, membership, files, expected):
    assert usable_cpus(machine(membership, files)) == expected


@pytest.mark.parametrize(
    ("membership", "files", "spare", "expected"),
    [
        ("0::/job", {"job/memory.max": 8 * GB}, 1000 * GB, 4),
        ("0::/job", {"job/memory.max": "max"}, 1000 * GB, 64),
        ("0::/job", {"job/memory.max": "max", "job/memory.high": 4 * GB}, 1000 * GB, 2),
        ("0::/job", {"job/memory.max": 4 * GB, "memory.high": 8 * GB}, 1000 * GB, 2),
        ("4:memory:/job", {"memory/memory.limit_in_bytes": 4 * GB}, 1000 * GB, 2),
        ("", {}, 6 * GB, 3),
        ("", {}, GB, 1),
    ],
)
def test_memory_limits_the_default_workers(machine, membership, files, spare, expected):
    assert default_workers(1.6 * GB, machine(membership, files, spare)) == expected


def test_a_job_that_needs_all_memory_gets_one_thread_unless_more_are_asked_for():
    class Hungry:
        worker_bytes = 10**18

    assert workers.thread_count(Hungry(), RunOptions()) == 1
    assert workers.thread_count(Hungry(), RunOptions(workers=2)) == min(2, usable_cpus())


@pytest.mark.parametrize("name", ["SLURM_CPUS_PER_TASK", "PYTHON_CPU_COUNT"])
@pytest.mark.parametrize(
    ("text", "expected"), [("3", 3), ("100", 64), ("0", 64), ("default", 64), ("", 64), ("²", 64)]
)
def test_the_environment_limits_the_default_workers(machine, monkeypatch, name, text, expected):
    monkeypatch.setenv(name, text)
    assert default_workers(0, machine("", {})) == expected


@pytest.mark.parametrize(("limit", "used"), [("RLIMIT_AS", "VmSize"), ("RLIMIT_DATA", "VmData")])
def test_ulimit_limits_the_default_workers(machine, monkeypatch, limit, used):
    resource = pytest.importorskip("resource")
    limits = {getattr(resource, limit): 10 * GB}
    monkeypatch.setattr(resource, "getrlimit", lambda k: [limits.get(k, resource.RLIM_INFINITY)])
    root = machine("", {})
    (root / "proc/self/status").write_text(f"{used}:\t {4 * GB // 1024} kB\n")
    assert default_workers(1.6 * GB, root) == 3


@pytest.mark.measures_memory
@pytest.mark.skipif(sys.platform != "linux", reason="needs an enforced ulimit -v")
def test_a_count_on_many_cpus_fits_in_a_small_address_space():
    script = (
        "import os, resource; os.sched_getaffinity = lambda _: range(256);"
        "resource.setrlimit(resource.RLIMIT_AS, (400 << 20, 400 << 20));"
        "from puzzlecore import queens; print(queens.count(16))"
    )
    assert int(subprocess.check_output([sys.executable, "-c", script])) == COUNTS[16]


@pytest.mark.parametrize("punctual", [False, True])
def test_one_worker_reads_no_limits_and_needs_no_thread_if_it_is_punctual(monkeypatch, punctual):
    monkeypatch.delattr(cpus, "_limits")
    job, threads = Listing(50), set()
    job.punctual, work = punctual, job.work
    job.work = lambda *batch: threads.add(threading.get_ident()) or work(*batch)
    assert run(job, RunOptions(workers=1)).tally == list(range(50))
    assert (threads == {threading.get_ident()}) == punctual


def test_a_thread_that_cannot_start_is_an_error_with_advice(monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    with pytest.raises(OSError, match="ulimit"):
        run(Listing(50), RunOptions())
