"""Fast, exact search for three problems: `puzzlecore.queens`, `.alphabet` and `.ranking`."""

from puzzlecore._errors import CheckpointError, Interrupted, WordFileError

__all__ = ["CheckpointError", "Interrupted", "WordFileError", "__version__"]
__version__ = "0.2.0"
