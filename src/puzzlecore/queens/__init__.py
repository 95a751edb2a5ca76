"""The N-queens puzzle: count, list and solve."""

import importlib
from typing import TYPE_CHECKING

from puzzlecore.queens._count import count

__all__ = ["Board", "Estimate", "Solutions", "count", "estimate", "solutions", "solve", "trace"]

if TYPE_CHECKING:
    from puzzlecore.queens._board import Board
    from puzzlecore.queens._estimate import Estimate, estimate
    from puzzlecore.queens._solutions import Solutions, solutions, trace
    from puzzlecore.queens._solve import solve
else:
    # A small count is over sooner than these modules load, so they wait until they are used.
    _HOMES = {
        "Board": "_board",
        "Estimate": "_estimate",
        "estimate": "_estimate",
        "Solutions": "_solutions",
        "solutions": "_solutions",
        "trace": "_solutions",
        "solve": "_solve",
    }

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__():
        return sorted({*globals(), *__all__})
