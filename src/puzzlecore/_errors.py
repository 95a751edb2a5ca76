"""The package's own exceptions."""


class WordFileError(ValueError):
    """A word list cannot be read, or holds no usable word."""

    __module__ = "puzzlecore"


class CheckpointError(ValueError):
    """A checkpoint cannot be read or written, or belongs to another job."""

    __module__ = "puzzlecore"
