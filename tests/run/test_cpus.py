import os

import pytest

from puzzlecore._run import RunOptions, workers
from puzzlecore._run.cpus import default_workers, usable_cpus

GB = 10**9


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """Make a root folder for a machine with 64 CPUs and 1,000 GB."""
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(os, "sysconf", lambda _: 10**6, raising=False)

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
    ("membership", "files", "cpus"),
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
def test_a_cgroup_quota_limits_the_workers(machine, membership, files, cpus):
    assert usable_cpus(machine(membership, files)) == cpus


@pytest.mark.parametrize(
    ("membership", "files", "spare", "expected"),
    [
        ("0::/job", {"job/memory.max": 8 * GB}, 1000 * GB, 4),
        ("0::/job", {"job/memory.max": "max"}, 1000 * GB, 64),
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

    assert workers.Threads(Hungry(), RunOptions()).slots() == 1
    assert workers.Threads(Hungry(), RunOptions(workers=2)).slots() == min(2, usable_cpus())
