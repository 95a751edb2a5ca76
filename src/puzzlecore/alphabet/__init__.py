"""The alphabet puzzle: find the order of the letters that keeps the most words."""

import importlib
from typing import TYPE_CHECKING

from puzzlecore.alphabet import _old_pickles  # noqa: F401

__all__ = ["Annealed", "Profile", "Proof", "Words", "anneal", "prove", "random_profile"]

if TYPE_CHECKING:
    from puzzlecore.alphabet._anneal import Annealed, anneal
    from puzzlecore.alphabet._profile import Profile, random_profile
    from puzzlecore.alphabet._prove import Proof, prove
    from puzzlecore.alphabet._words import Words
else:
    # Each module brings its kernels with it, so it waits until it is used.
    _HOMES = {
        "Annealed": "_anneal",
        "anneal": "_anneal",
        "Profile": "_profile",
        "random_profile": "_profile",
        "Proof": "_prove",
        "prove": "_prove",
        "Words": "_words",
    }

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__():
        return sorted({*globals(), *__all__})
