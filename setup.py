"""Build the kernels. Those that use vector primitives are built once for each instruction set."""

import os
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

# Each becomes one module for each set, such as `backtrack_avx2`. Every other .pyx is built once.
VECTOR_KERNELS = [
    "puzzlecore.queens._counting.backtrack",
    "puzzlecore.queens._counting.colours.kernel",
    "puzzlecore.queens._counting.join.kernel",
    "puzzlecore.queens._search.restarts",
    "puzzlecore.queens._search.waves",
    "puzzlecore._ordering.annealing.classic",
    "puzzlecore._ordering.annealing.matrix",
    "puzzlecore._ordering.annealing.reinsert",
    "puzzlecore._ordering.proof.search32",
    "puzzlecore._ordering.proof.search64",
]

# Cython's support for memoryviews, built once: a copy in each kernel would double the build's time.
SHARED_RUNTIME = "puzzlecore._cython_runtime"

SOURCE = Path("src")
SIMD = SOURCE / "puzzlecore" / "_simd"
GENERATED = Path("build") / "kernels"
PLATFORM = sysconfig.get_platform()
# Named, since an editable install would compile in a folder that it then throws away.
COMPILED = f"build/lib.{PLATFORM}{Path(sysconfig.get_config_var('EXT_SUFFIX')).stem}"
MSVC = PLATFORM.startswith("win")

# Cython finds the headers that a kernel names, but not those that they include in turn.
NESTED_HEADERS = ["compiler.h", "bits.h", "bitsets.h"]

# A fused multiply-add rounds differently, and one seed must give one result on every machine.
# MSVC has no flag against it, so compiler.h has a pragma.
COMMON_FLAGS = ["/O2", "/fp:precise"] if MSVC else ["-O3", "-g0", "-ffp-contract=off"]
if "-O0" in os.environ.get("CFLAGS", "").split():  # For a debugger.
    COMMON_FLAGS.append("-O0")
AVX2_FEATURES = ["avx2", "bmi", "bmi2", "popcnt"]
AVX512_FEATURES = [
    f"avx512{part}" for part in ("f", "bw", "dq", "vl", "vbmi", "vbmi2", "vpopcntdq")
]


def instruction_sets() -> dict[str, list[str]]:
    """The sets that the target platform may have, each with its compiler flags."""
    sets: dict[str, list[str]] = {"portable": []}
    if PLATFORM.endswith(("x86_64", "amd64")):
        avx2 = [f"-m{feature}" for feature in AVX2_FEATURES]
        avx512 = avx2 + [f"-m{feature}" for feature in AVX512_FEATURES]
        if "-DEMULATE_AVX512" in os.environ.get("CFLAGS", ""):
            avx512 = avx2
        sets["avx2"] = ["/arch:AVX2"] if MSVC else avx2
        sets["avx512"] = ["/arch:AVX512"] if MSVC else avx512
    elif PLATFORM.endswith(("aarch64", "arm64")):
        sets["neon"] = []
    return sets


def extension(name: str, source: Path, simd: str) -> Extension:
    sets = instruction_sets()
    return Extension(
        name,
        [source.as_posix()],
        include_dirs=[SIMD.as_posix()],
        define_macros=[(f"SIMD_{simd.upper()}", None), ("BUILT_SETS", ",".join(sets))],
        extra_compile_args=COMMON_FLAGS + sets[simd],
        depends=[(SIMD / header).as_posix() for header in NESTED_HEADERS],
    )


def extensions() -> list[Extension]:
    runtime = Path("build") / "c" / "_cython_runtime.c"
    found = [extension(SHARED_RUNTIME, runtime, "portable")]
    runtime.parent.mkdir(parents=True, exist_ok=True)
    GENERATED.mkdir(parents=True, exist_ok=True)
    for source in sorted(SOURCE.rglob("*.pyx")):
        relative = source.relative_to(SOURCE)
        name = ".".join(relative.with_suffix("").parts)
        if name not in VECTOR_KERNELS:
            found.append(extension(name, source, "portable"))
            continue
        for simd in instruction_sets():
            # Cython makes one module of one file, so each set gets a one-line file of its own.
            wrapper = GENERATED / f"{name.replace('.', '_')}_{simd}.pyx"
            if not wrapper.exists():
                wrapper.write_text(f'include "{relative.as_posix()}"\n')
            found.append(extension(f"{name}_{simd}", wrapper, simd))
    return found


def build(modules: list[Extension]) -> None:
    checked = os.environ.get("PUZZLECORE_BOUNDS_CHECKS") == "1"
    setup(
        ext_modules=cythonize(
            modules,
            build_dir="build/c",
            include_path=[SOURCE.as_posix()],
            nthreads=os.cpu_count() or 0,
            shared_utility_qualified_name=SHARED_RUNTIME,
            compiler_directives={
                "binding": False,
                "language_level": 3,
                "boundscheck": checked,
                "initializedcheck": checked,
                "wraparound": False,
                "cdivision": True,
                "auto_pickle": False,
            },
        ),
        options={
            "build": {"build_lib": COMPILED},
            "build_ext": {"build_lib": COMPILED, "parallel": os.cpu_count()},
        },
    )


if __name__ == "__main__":
    build(extensions())
