"""Searches for the best order of some items, which are numbered from 0."""

import puzzlecore.alphabet  # noqa: F401  (The searches still import its chains.)
