"""How many CPUs and how much memory this process may use, and what the CPUs are."""

import math
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath

from puzzlecore._arguments import printable

WORKERS_SHARE = 0.9  # Of the memory. The rest is for the job's tables, and for Python.
# A thread takes address space for its stack, and glibc reserves this much more for its heap.
THREAD_HEAP_BYTES = 64 << 20
USUAL_STACK_BYTES = 8 << 20


def usable_cpus(root: Path = Path("/")) -> int:
    """The CPUs in the affinity mask, or fewer if a container or a batch system sets a quota."""
    affinity = getattr(os, "sched_getaffinity", None)
    cpus = len(affinity(0)) if affinity else os.cpu_count() or 1
    quotas = _limits(root, "cpu", ["cpu.cfs_quota_us", "cpu.cfs_period_us"], ["cpu.max"])
    return min([cpus, *(math.ceil(limit[0] / limit[-1]) for limit in quotas)])


def usable_memory(root: Path = Path("/")) -> float:
    """In bytes: what the system has to spare, or less if a cgroup sets a limit."""
    hard = _limits(root, "memory", ["memory.limit_in_bytes"], ["memory.max"])
    throttling = _limits(root, "memory", [], ["memory.high"])
    limits = [limit[0] for limit in (*hard, *throttling)]
    limits += [_system_memory(), _kilobyte_field(root / "proc/meminfo", "MemAvailable")]
    return min((limit for limit in limits if limit > 0), default=math.inf)


def default_workers(worker_bytes: int, root: Path = Path("/")) -> int:
    """As many threads as there are CPUs for, and as fit in memory with so many bytes each."""
    asked = [
        os.environ.get(name, "").strip() for name in ("SLURM_CPUS_PER_TASK", "PYTHON_CPU_COUNT")
    ]
    asked.append(str(sys._xoptions.get("cpu_count")))
    limits = [usable_cpus(root), _threads_within_ulimit(worker_bytes, root)]
    limits += [int(text) for text in asked if re.fullmatch(r"[1-9][0-9]{0,8}", text)]
    if worker_bytes:
        limits.append(WORKERS_SHARE * usable_memory(root) / worker_bytes)
    return max(1, int(min(limits)))


def _threads_within_ulimit(worker_bytes: int, root: Path) -> float:
    """How many workers fit in what `ulimit -v` and `ulimit -d` leave."""
    if sys.platform == "win32":
        return math.inf
    import resource

    stack = resource.getrlimit(resource.RLIMIT_STACK)[0]
    stack = USUAL_STACK_BYTES if stack == resource.RLIM_INFINITY else stack
    fitting = math.inf
    for kind, used, thread_bytes in (
        (resource.RLIMIT_AS, "VmSize", stack + THREAD_HEAP_BYTES),
        (resource.RLIMIT_DATA, "VmData", stack),
    ):
        if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
            # One more thread hands out the work.
            spare = limit - _kilobyte_field(root / "proc/self/status", used) - thread_bytes
            fitting = min(fitting, WORKERS_SHARE * spare / (worker_bytes + thread_bytes))
    return fitting


def _system_memory() -> int:
    """In bytes, or 0 if the system does not tell."""
    if sys.platform == "win32":
        import ctypes

        # A MEMORYSTATUSEX is eight words. The first has its size, and the third the free bytes.
        words = (ctypes.c_uint64 * 8)(64)
        return int(words[2]) if ctypes.windll.kernel32.GlobalMemoryStatusEx(words) else 0
    with suppress(ValueError, OSError):
        return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return 0


def _kilobyte_field(path: Path, name: str) -> int:
    """A figure from a file of /proc, in bytes, or 0."""
    found = re.search(rf"^{name}:\s*(\d+) kB", _text(path), re.MULTILINE)
    return 1024 * int(found[1]) if found else 0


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


def machine() -> tuple[str, str]:
    """The instruction set in use, and the CPU's model."""
    from puzzlecore import _simd

    return _simd.IN_USE, printable(cpu_name())[:100]


@cache
def cpu_name() -> str:
    """The CPU's model, or failing that its architecture."""
    import platform

    with suppress(OSError):
        if name := " ".join(_model_name().split()):
            return name
    return platform.machine()


def _model_name() -> str:
    if sys.platform == "win32":
        import winreg

        where = r"HARDWARE\DESCRIPTION\System\CentralProcessor\0"
        with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, where) as key:
            return str(winreg.QueryValueEx(key, "ProcessorNameString")[0])
    if sys.platform == "darwin":
        import subprocess

        command = ["/usr/sbin/sysctl", "-n", "machdep.cpu.brand_string"]
        return subprocess.run(command, capture_output=True, text=True).stdout
    # Arm has only the numbers of the maker and the design.
    fields = dict(re.findall(r"^(.*?)\s*: (.*)", _text(Path("/proc/cpuinfo")), re.MULTILINE))
    numbers = [
        f"{name} {fields[name]}" for name in ("CPU implementer", "CPU part") if name in fields
    ]
    return fields.get("model name") or ", ".join(numbers)
