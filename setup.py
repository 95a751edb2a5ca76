"""Build the kernels. Those that use vector primitives are built once for each instruction set."""

import os
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

# Each becomes one module for each set, such as `waves_avx2`. Every other .pyx is built once.
VECTOR_KERNELS = [
    "puzzlecore.queens._counting.backtrack.backtrack_kernel",
    "puzzlecore.queens._counting.colours.colour_kernel",
    "puzzlecore.queens._counting.join.join_kernel",
    "puzzlecore.queens._counting.stars.star_kernel",
    "puzzlecore.queens._counting.tightest.tightest_kernel",
    "puzzlecore.queens._search.one_board.retries",
    "puzzlecore.queens._search.waves",
    "puzzlecore._ordering.annealing.classic.classic_walker",
    "puzzlecore._ordering.annealing.memetic.pairs_walker",
    "puzzlecore._ordering.annealing.pairwise.breeder",
    "puzzlecore._ordering.annealing.reinsert.reinsert_walker",
    "puzzlecore._ordering.proof.insertion.search.search32",
    "puzzlecore._ordering.proof.insertion.search.search64",
]

# Cython's support for memoryviews, built once: a copy in each kernel would double the build's time.
SHARED_RUNTIME = "puzzlecore._cython_runtime"

SOURCE = Path("src")
SIMD = SOURCE / "puzzlecore" / "_simd"
GENERATED = Path("build") / "kernels"
PLATFORM = sysconfig.get_platform()
# Named, since an editable install would compile in a folder that it then throws away.
COMPILED = f"build/lib.{PLATFORM}{Path(sysconfig.get_config_var('EXT_SUFFIX')).stem}"
WINDOWS = PLATFORM.startswith(("win", "mingw"))
MACOS = PLATFORM.startswith("macosx")

# Cython finds the headers that a kernel names, but not those that they include in turn.
NESTED_HEADERS = ["compiler.h", "bits.h", "vectors/bitsets.h", "vectors/lanes.h"]

AVX2_FEATURES = ["avx2", "bmi", "bmi2", "popcnt"]
AVX512_FEATURES = [
    f"avx512{part}" for part in ("f", "bw", "dq", "vl", "vbmi", "vbmi2", "vpopcntdq")
]


def instruction_sets() -> list[str]:
    """The sets that the target may have. A macOS build can be for two kinds of CPU at once."""
    machine = os.environ.get("ARCHFLAGS", "") if MACOS else ""
    machine = (machine or PLATFORM).replace("universal2", "x86_64 arm64")
    is_x86 = "x86_64" in machine or "amd64" in machine
    is_arm = "aarch64" in machine or "arm64" in machine
    return ["portable"] + ["avx2", "avx512"] * is_x86 + ["neon"] * is_arm


def msvc_flags(simd: str) -> list[str]:
    # MSVC has no flag against fused multiply-adds, so compiler.h has a pragma.
    arch = {"avx2": ["/arch:AVX2"], "avx512": ["/arch:AVX512"]}.get(simd, [])
    return ["/O2", "/fp:precise", "/utf-8", *arch]


def gnu_flags(simd: str) -> list[str]:
    """For gcc and clang."""
    cflags = os.environ.get("CFLAGS", "").split()
    # A fused multiply-add rounds differently, and one seed must give one result on every machine.
    flags = ["-O0" if "-O0" in cflags else "-O3", "-g0", "-ffp-contract=off"]
    features = AVX2_FEATURES if simd in ("avx2", "avx512") else []
    if simd == "avx512" and "-DEMULATE_AVX512" not in cflags:
        features = features + AVX512_FEATURES
    for feature in features:
        flags += ["-Xarch_x86_64", f"-m{feature}"] if MACOS else [f"-m{feature}"]
    if features and WINDOWS:  # MinGW's gcc spills vectors to a stack that it has not aligned.
        flags.append("-Wa,-muse-unaligned-vector-move")
    return flags


class BuildKernels(build_ext):
    """Give each kernel the flags of its instruction set, once the compiler is known."""

    command_name = "build_ext"  # Without it, an editable install loses this command's options.

    def build_extensions(self) -> None:
        flags = msvc_flags if self.compiler.compiler_type == "msvc" else gnu_flags
        for kernel in self.extensions:
            macros = dict(kernel.define_macros)
            (simd,) = (name for name in instruction_sets() if f"SIMD_{name.upper()}" in macros)
            kernel.extra_compile_args = flags(simd)
        super().build_extensions()


def extension(name: str, source: Path, simd: str) -> Extension:
    sets = ",".join(instruction_sets())
    return Extension(
        name,
        [source.as_posix()],
        include_dirs=[SIMD.as_posix(), (SIMD / "vectors").as_posix()],
        define_macros=[(f"SIMD_{simd.upper()}", None), ("BUILT_SETS", sets)],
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
            line = f'include "{relative.as_posix()}"\n'
            if not wrapper.exists() or wrapper.read_text() != line:
                wrapper.write_text(line)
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
        cmdclass={"build_ext": BuildKernels},
        options={
            "build": {"build_lib": COMPILED},
            "build_ext": {"build_lib": COMPILED, "parallel": os.cpu_count()},
        },
    )


if __name__ == "__main__":
    build(extensions())
