"""Choose an instruction set once, and load the kernels that were built for it."""

import importlib
import os
from types import ModuleType

from puzzlecore._simd._cpu import built_sets, supported_sets

_SETS = ("portable", "avx2", "avx512", "neon")

AVAILABLE = tuple(name for name in supported_sets() if name in built_sets())


class InstructionSetError(ImportError):
    """PUZZLECORE_SIMD asks for a set that cannot run here."""


def _choose(wanted: str) -> str:
    if not wanted:
        return AVAILABLE[-1]
    if wanted not in AVAILABLE:
        if wanted not in _SETS:
            cause = "there is no such instruction set"
        else:
            cause = "this build lacks it" if wanted in supported_sets() else "this CPU lacks it"
        raise InstructionSetError(
            f"PUZZLECORE_SIMD is {wanted!r}, but {cause}; choose from {', '.join(AVAILABLE)}"
        )
    return wanted


IN_USE = _choose(os.environ.get("PUZZLECORE_SIMD", "").strip().lower())


def kernel(name: str) -> ModuleType:
    """The build of a kernel, such as "queens._counting.backtrack", for the set in use."""
    return importlib.import_module(f"puzzlecore.{name}_{IN_USE}")
