"""The standard streams, which may be closed, full, or a terminal."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

from puzzlecore._arguments import printable

_ON_WINDOWS = sys.platform == "win32"
_ONLY_FROM_WRITES = (errno.ENOSPC, errno.EFBIG)
_BOUND_SPACE = "\0"  # No printable text has one.


@contextmanager
def guarded() -> Iterator[None]:
    # A closed stream's number would go to the next file, and stray output into a checkpoint.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    os.close(descriptor)
    # Windows gives a file or a pipe its ANSI code page, which lacks most alphabets.
    wants_utf8 = _ON_WINDOWS and not os.environ.get("PYTHONIOENCODING")
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            encoding = "utf-8" if wants_utf8 and not stream.isatty() else None
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        yield
    finally:
        for stream in (sys.stdout, sys.stderr):
            if stream is not None and not _flushes(stream):
                discard(stream)


def _flushes(stream: TextIO) -> bool:
    try:
        stream.flush()
    except OSError:
        return False
    return True


def discard(stream: TextIO) -> None:
    """Keep Python's last flush from failing, which would change the exit status."""
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())


def is_closed_pipe(error: OSError) -> bool:
    """Whether the reader of standard output has gone. Windows calls that an invalid argument."""
    codes = (errno.EPIPE, errno.EINVAL) if _ON_WINDOWS else (errno.EPIPE,)
    return error.errno in codes and not error.filename


def is_of_output(error: OSError) -> bool:
    """Whether standard output raised it. An error from any other write names its file."""
    if error.filename or error.errno is None:
        return False
    return is_closed_pipe(error) or error.errno in _ONLY_FROM_WRITES or not _flushes(sys.stdout)


def say(text: str) -> None:
    """Write to standard error, with no control code from a name or a file. It never fails."""
    if sys.stderr is None:
        return
    text = printable(text)
    with suppress(OSError, ValueError):
        if sys.stderr.isatty():
            text = wrapped(text, os.get_terminal_size(2).columns, sys.argv[1:])
    with suppress(OSError, ValueError):
        print(text, file=sys.stderr, flush=True)


def wrapped(text: str, width: int, arguments: list[str]) -> str:
    """Break between words, before the terminal breaks one. An argument, as a path, is one word."""
    from rich.cells import cell_len

    for argument in arguments:
        value = printable(argument.partition("=")[2] if argument.startswith("--") else argument)
        if value.strip():
            text = text.replace(value, value.replace(" ", _BOUND_SPACE))
    first, *words = text.split(" ")
    lines = [first]
    for word in words:
        if 0 < width < cell_len(f"{lines[-1]} {word}".replace(_BOUND_SPACE, " ")):
            lines.append(word)
        else:
            lines[-1] += f" {word}"
    return "\n".join(lines).replace(_BOUND_SPACE, " ")
