"""The alphabet puzzle: find the order of the letters that keeps the most words."""

from typing import TYPE_CHECKING

from puzzlecore._public import import_on_use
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
    import_on_use(globals(), _HOMES)
