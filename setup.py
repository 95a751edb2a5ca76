"""Build the kernels. Those that use vector primitives are built once for each instruction set."""

import os
import re
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

SOURCE = Path("src")
SIMD = SOURCE / "puzzlecore" / "_simd"
GENERATED = Path("build") / "kernels"
PLATFORM = sysconfig.get_platform()
MSVC = PLATFORM.startswith("win")
USES_VECTORS = re.compile(r"^from puzzlecore\._simd\.(?!scalar\b)\w+ cimport", re.MULTILINE)
INCLUDE = re.compile(r'^include "(.+)"', re.MULTILINE)

# A fused multiply-add rounds differently, and one seed must give one result on every machine.
COMMON_FLAGS = ["/O2", "/fp:precise"] if MSVC else ["-O3", "-g0", "-ffp-contract=off"]
AVX2_FEATURES = ["avx2", "bmi", "bmi2", "popcnt"]
AVX512_FEATURES = [f"avx512{part}" for part in ("f", "bw", "dq", "vl", "vbmi", "vpopcntdq")]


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


def with_includes(source: Path) -> list[Path]:
    names = INCLUDE.findall(source.read_text(encoding="utf-8"))
    return [source, *(part for name in names for part in with_includes(source.parent / name))]


def extension(name: str, source: Path, parts: list[Path], simd: str, flags: list[str]) -> Extension:
    return Extension(
        name,
        [source.as_posix()],
        include_dirs=[SIMD.as_posix()],
        define_macros=[(f"SIMD_{simd.upper()}", None)],
        extra_compile_args=COMMON_FLAGS + flags,
        depends=[path.as_posix() for path in [*parts, *sorted(SIMD.glob("*.h"))]],
    )


def extensions() -> list[Extension]:
    found = []
    GENERATED.mkdir(parents=True, exist_ok=True)
    for source in sorted(SOURCE.rglob("*.pyx")):
        relative = source.relative_to(SOURCE)
        name = ".".join(relative.with_suffix("").parts)
        parts = with_includes(source)
        if not any(USES_VECTORS.search(part.read_text(encoding="utf-8")) for part in parts):
            found.append(extension(name, source, parts, "portable", []))
            continue
        for simd, flags in instruction_sets().items():
            # Cython makes one module of one file, so each set gets a one-line file of its own.
            wrapper = GENERATED / f"{name.replace('.', '_')}_{simd}.pyx"
            if not wrapper.exists():
                wrapper.write_text(f'include "{relative.as_posix()}"\n')
            found.append(extension(f"{name}_{simd}", wrapper, parts, simd, flags))
    return found


def build(modules: list[Extension]) -> None:
    checked = os.environ.get("PUZZLECORE_BOUNDS_CHECKS") == "1"
    setup(
        ext_modules=cythonize(
            modules,
            build_dir="build/c",
            include_path=[SOURCE.as_posix()],
            compiler_directives={
                "language_level": 3,
                "boundscheck": checked,
                "initializedcheck": checked,
                "wraparound": False,
                "cdivision": True,
                "auto_pickle": False,
            },
        ),
        options={"build_ext": {"parallel": os.cpu_count()}},
    )


if __name__ == "__main__":
    build(extensions())
