"""Fast, exact search for two puzzles: `puzzlecore.queens` and `puzzlecore.alphabet`."""

from puzzlecore._errors import CheckpointError, Interrupted, WordFileError

__all__ = ["CheckpointError", "Interrupted", "WordFileError", "__version__"]
__version__ = "0.1.0"
