import importlib
import signal
import sys

import pytest
from helpers import PUZZLE_DATA
from hypothesis import HealthCheck, settings

from puzzlecore import _simd

# A shell ignores Ctrl-C in its background jobs, and commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(params=_simd.AVAILABLE)
def simd(request, monkeypatch):
    """Run a test on each instruction set that this machine has."""
    monkeypatch.setenv("PUZZLECORE_SIMD", request.param)
    monkeypatch.setattr(_simd, "IN_USE", request.param)
    suffixes = tuple(f"_{name}" for name in _simd.AVAILABLE)
    for name, module in list(sys.modules.items()):
        if name.startswith("puzzlecore."):
            for attribute, value in list(vars(module).items()):
                if (
                    isinstance(value, type(sys))
                    and value.__name__.startswith("puzzlecore.")
                    and value.__name__.endswith(suffixes)
                    and not attribute.endswith(suffixes)
                ):
                    build = f"{value.__name__.rpartition('_')[0]}_{request.param}"
                    monkeypatch.setattr(module, attribute, importlib.import_module(build))
    return request.param


@pytest.fixture(scope="session")
def puzzle_data():
    if not (PUZZLE_DATA / "puzzle-words.txt").exists():
        pytest.skip("the puzzle's word list is not here")
    return PUZZLE_DATA


@pytest.fixture(scope="session")
def puzzle(puzzle_data):
    from puzzlecore.alphabet import Words

    return Words.read(puzzle_data / "puzzle-words.txt")
