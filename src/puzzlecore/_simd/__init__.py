"""Choose an instruction set once, and load the kernels that were built for it."""

import importlib
import os
from types import ModuleType

from puzzlecore._simd._cpu import supported_sets

_SETS = ("portable", "avx2", "avx512", "neon")

# avx512 passes the tests under emulation, but has not run on a real CPU. It is opt-in until it has.
_OPT_IN = ("avx512",)

AVAILABLE = supported_sets()


class InstructionSetError(ImportError):
    """PUZZLECORE_SIMD asks for a set that cannot run here."""


def _choose(wanted: str) -> str:
    if not wanted:
        return [name for name in AVAILABLE if name not in _OPT_IN][-1]
    if wanted not in AVAILABLE:
        cause = "this CPU lacks it" if wanted in _SETS else "there is no such instruction set"
        raise InstructionSetError(
            f"PUZZLECORE_SIMD is {wanted!r}, but {cause}; choose from {', '.join(AVAILABLE)}"
        )
    return wanted


IN_USE = _choose(os.environ.get("PUZZLECORE_SIMD", "").strip().lower())


def kernel(name: str) -> ModuleType:
    """The build of a kernel, such as "queens._join", for the set in use."""
    return importlib.import_module(f"puzzlecore.{name}_{IN_USE}")
