"""How many CPUs and how much memory this process may use, and what the CPUs are."""

import math
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

WORKERS_SHARE = 0.9  # Of the memory. The rest is for the job's tables, and for Python.


def usable_cpus(root: Path = Path("/")) -> int:
    """The CPUs in the affinity mask, or fewer if a container or a batch system sets a quota."""
    affinity = getattr(os, "sched_getaffinity", None)
    cpus = len(affinity(0)) if affinity else os.cpu_count() or 1
    quotas = _limits(root, "cpu", ["cpu.cfs_quota_us", "cpu.cfs_period_us"], ["cpu.max"])
    return min([cpus, *(math.ceil(limit[0] / limit[-1]) for limit in quotas)])


def usable_memory(root: Path = Path("/")) -> float:
    """In bytes: what the system has to spare, or less if a cgroup sets a limit."""
    cgroups = _limits(root, "memory", ["memory.limit_in_bytes"], ["memory.max"])
    limits = [limit[0] for limit in cgroups]
    with suppress(AttributeError, ValueError, OSError):
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    spare = re.findall(r"^MemAvailable: *(\d+) kB", _text(root / "proc/meminfo"), re.MULTILINE)
    limits += [1024 * int(kilobytes) for kilobytes in spare]
    return min((limit for limit in limits if limit > 0), default=math.inf)


def default_workers(worker_bytes: int, root: Path = Path("/")) -> int:
    fitting = WORKERS_SHARE * usable_memory(root) / worker_bytes if worker_bytes else math.inf
    return max(1, int(min(usable_cpus(root), fitting)))


def _limits(
    root: Path, controller: str, version_1: list[str], version_2: list[str]
) -> Iterator[list[int]]:
    """The numbers in some files of each cgroup that holds this process, where they set a limit."""
    top = root / "sys/fs/cgroup"
    for line in _text(root / "proc/self/cgroup").splitlines():
        controllers, _, name = line.partition(":")[2].partition(":")
        if not controllers:
            mounts, files = [top], version_2
        elif controller in controllers.split(","):
            # Controllers that share a mount name it in any order.
            mounts = [mount for mount in top.glob("*") if controller in mount.name.split(",")]
            files = version_1
        else:
            continue
        group = PurePosixPath(name.lstrip("/"))
        for folder in (mount / level for mount in mounts for level in (group, *group.parents)):
            words = " ".join(_text(folder / file) for file in files).split()
            if words and all(word.isdecimal() and int(word) for word in words):
                yield list(map(int, words))


def _text(path: Path) -> str:
    try:
        return path.read_text(errors="replace")
    except OSError:
        return ""


def cpu_name() -> str:
    import platform

    for line in _text(Path("/proc/cpuinfo")).splitlines():
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()
