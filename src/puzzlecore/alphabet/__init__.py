"""The alphabet puzzle: find the order of the letters that keeps the most words."""

from puzzlecore.alphabet import _old_pickles  # noqa: F401
from puzzlecore.alphabet._anneal import Annealed, anneal
from puzzlecore.alphabet._profile import Profile, random_profile
from puzzlecore.alphabet._prove import Proof, prove
from puzzlecore.alphabet._words import Words

__all__ = ["Annealed", "Profile", "Proof", "Words", "anneal", "prove", "random_profile"]
