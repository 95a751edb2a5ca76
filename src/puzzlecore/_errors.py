"""The package's own exceptions."""

from typing import Any


class WordFileError(ValueError):
    """A word list cannot be read, or holds no usable word."""

    __module__ = "puzzlecore"


class CheckpointError(ValueError):
    """A checkpoint cannot be read or written, or belongs to another job."""

    __module__ = "puzzlecore"


class WrongSumError(CheckpointError, ArithmeticError):
    """An audit has found a sum that is wrong.

    Attributes
    ----------
    result : Audit
        What had been found right by then.
    """

    __module__ = "puzzlecore.runs"

    def __init__(self, message: str, result: Any = None) -> None:
        super().__init__(message)
        self.result = result


class Interrupted(KeyboardInterrupt):
    """Ctrl-C ended a search, after its workers had stopped.

    Attributes
    ----------
    saved : bool
        Whether a checkpoint holds all that was done.
    result
        The best so far, as the call would have returned it. None for a count or a shard.
    """

    __module__ = "puzzlecore"

    def __init__(self, saved: bool = False, result: Any = None) -> None:
        super().__init__()
        self.saved = saved
        self.result = result
