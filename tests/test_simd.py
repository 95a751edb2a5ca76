"""The choice of an instruction set."""

import os
import runpy
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def choose(built, supported, wanted=""):
    script = f"""
import importlib, os
from puzzlecore import _simd
_simd._cpu.built_sets, _simd._cpu.supported_sets = lambda: {built}, lambda: {supported}
os.environ["PUZZLECORE_SIMD"] = {wanted!r}
print(importlib.reload(_simd).IN_USE)
"""
    env = {**os.environ, "PUZZLECORE_SIMD": ""}
    ran = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True)
    return (ran.stdout or ran.stderr).splitlines()[-1]


X86 = ["portable", "avx2", "avx512"]


@pytest.mark.parametrize(
    ("built", "supported", "chosen"),
    [
        (X86, X86, "avx512"),
        (X86, X86[:2], "avx2"),
        (["portable"], X86, "portable"),
        (["portable"], ["portable", "neon"], "portable"),
    ],
)
def test_the_best_set_that_is_both_built_and_supported_is_chosen(built, supported, chosen):
    assert choose(built, supported) == chosen


def test_a_set_that_cannot_run_is_refused_with_its_cause():
    assert "this build lacks it; choose from portable" in choose(["portable"], X86, "avx2")
    assert "this CPU lacks it; choose from portable" in choose(X86, ["portable"], "avx2")


@pytest.mark.parametrize(
    ("platform", "sets"),
    [
        ("linux-x86_64", X86),
        ("win-amd64", X86),
        ("macosx-11.0-arm64", ["portable", "neon"]),
        ("macosx-10.9-universal2", [*X86, "neon"]),
        ("mingw_x86_64_ucrt_gnu", X86),
    ],
)
def test_the_build_tells_the_package_which_sets_it_has(platform, sets, monkeypatch):
    pytest.importorskip("Cython.Build")
    monkeypatch.setattr(sysconfig, "get_platform", lambda: platform)
    monkeypatch.delenv("ARCHFLAGS", raising=False)
    build = runpy.run_path(str(ROOT / "setup.py"))
    macros = dict(build["extension"]("any", Path("any.pyx"), "portable").define_macros)
    assert macros["BUILT_SETS"].split(",") == sets
