"""An open file, which gives its text or its rows once, from start to end."""

import os
import tempfile
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeAlias

from puzzlecore._arguments import printable, quoted, whole_number
from puzzlecore._files import unpacking
from puzzlecore._files.decoding import codec_name, decoded
from puzzlecore._files.delimited import SPACE, Row, likely_separator, split_rows
from puzzlecore._files.sheets import sheet_rows

File: TypeAlias = str | os.PathLike[str] | IO[bytes] | IO[str]

COLUMN_LIMIT = 1 << 14  # As in Excel.
_HEAD_PIECES = 16  # The form of a file is told from its first MiB.


class ReadOptions(NamedTuple):
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    sheet: str | int | None = None

    def checked(self) -> "ReadOptions":
        encoding, mark, decimal, sheet = self
        mark = "\t" if mark in ("tab", r"\t") else SPACE if mark == " " else mark
        is_character = isinstance(mark, str) and len(mark) == 1 and mark not in '"\r\n\0'
        if not (is_character or mark in (None, SPACE)):
            raise ValueError(f"separator must be a character, tab or space, not {quoted(mark)}")
        if decimal not in (None, ".", ","):
            raise ValueError(f"decimal must be '.' or ',', not {quoted(decimal)}")
        sheet = sheet if isinstance(sheet, str | None) else whole_number("sheet", sheet, least=1)
        return ReadOptions(encoding and codec_name(encoding), mark, decimal, sheet)


class Source:
    advice_on_long_lines = ""

    def __init__(self, content: unpacking.Content, path: Path | None, options: ReadOptions) -> None:
        self.content, self.path, self.options = content, path, options
        self.suffix, self.is_spreadsheet = content.suffix, content.is_spreadsheet
        self.notes: list[str] = []  # Each choice that was made.
        self.doubts: list[str] = []  # Those notes that are warnings too.
        if options.sheet is not None and not self.is_spreadsheet:
            self.notes.append("the file is text, so --sheet has no effect")

    def doubt(self, note: str) -> None:
        """Say which of two readings was taken, where they differ in one row."""
        self.notes.append(note)
        self.doubts.append(note)

    def place(self, line: int) -> str:
        return f"{'row' if self.is_spreadsheet else 'line'} {line:,}"

    def check_count(self, count: int, things: str) -> None:
        """Refuse a small compressed file that would take far more work than any real one."""
        if count > (limit := 500_000 + 10 * self.content.packed_size):
            raise ValueError(f"it has over {limit:,} {things}, the limit for its size; unpack it")

    @cached_property
    def _pieces(self) -> Iterator[str]:
        return decoded(self.content.chunks, self.options.encoding, self.notes)

    @cached_property
    def head(self) -> str:
        """The start of the text, cut anywhere. Looking at it uses nothing up."""
        pieces = [] if self.is_spreadsheet else list(islice(self._pieces, _HEAD_PIECES))
        self._pieces = chain(pieces, self._pieces)
        return "".join(pieces)

    def whole(self, form: str) -> str:
        unpacking.check_size(self.content.size, form)
        return "".join(self._pieces)

    def blocks(self, limit: int, break_up: Callable[[str], str] = str) -> Iterator[str]:
        """Runs of whole lines, with no newline after the last. `break_up` may make more lines.

        A line has at most `limit` bytes in UTF-8, which must be no fewer than a chunk has.
        """
        unfinished: list[str] = []
        line, length = 1, 0
        for piece in self._pieces:
            if break_up is not str:
                piece, unfinished, length = break_up("".join(unfinished) + piece), [], 0
            if length + len(piece.partition("\n")[0].encode(errors="replace")) > limit:
                problem = f"line {line:,} is longer than the limit of {limit >> 10:,} KiB"
                raise ValueError(problem + self.advice_on_long_lines)
            block, newline, rest = piece.rpartition("\n")
            if newline:
                yield "".join([*unfinished, block])
                unfinished, length, line = [], 0, line + piece.count("\n")
            unfinished.append(rest)
            length += len(rest.encode(errors="replace"))
        if length:
            yield "".join(unfinished)

    def lines(self, limit: int = 1 << 20) -> Iterator[tuple[int, str]]:
        count = 0
        for block in self.blocks(limit):
            yield from enumerate(lines := block.split("\n"), count + 1)
            self.check_count(count := count + len(lines), "lines")

    def separator(self, marks: str = ";,|") -> str | None:
        """That of the options, or else the likeliest. Beside semicolons, commas are decimal."""
        return self.options.separator or likely_separator(self.head, self.suffix, marks)

    def rows(self, separator: str | None = None, limit: int = 1 << 20) -> Iterator[Row]:
        """The rows of a sheet or of delimited text, blank ones too."""
        if self.is_spreadsheet:
            unpacking.check_size(self.content.size, "a spreadsheet")
            rows = sheet_rows(b"".join(self.content.chunks), self.options.sheet, self.notes)
        else:
            separator = separator or self.separator() or "\t"
            rows = split_rows(self.lines(limit), separator, self.notes)
        for row in rows:
            if len(row.cells) > COLUMN_LIMIT:
                raise ValueError(f"{self.place(row.line)} is past the limit of 16,384 columns")
            yield row


@contextmanager
def opened(
    file: File, options: ReadOptions, error: type[ValueError] = ValueError, *, endless: bool = False
) -> Iterator[Source]:
    """Open a path, or go on with an open file. An `endless` text may be of any length.

    Any ValueError inside becomes an `error` with the file's name and the notes so far, since how
    the file was understood may be the cause. Warnings point at the caller of the caller's caller.
    """
    path = Path(file) if isinstance(file, str | os.PathLike) else None
    if not (path or hasattr(file, "read")):
        raise TypeError(f"path must be the name of a file, or an open file, not {quoted(file)}")
    source = None
    try:
        if path and os.path.isdir(file):  # type: ignore[arg-type]
            raise ValueError("is a directory (a folder), not a file")
        with ExitStack() as stack:
            stream: Any = stack.enter_context(open(file, "rb")) if path else file  # type: ignore[arg-type]
            options = options._replace(encoding="utf-8") if stream.read(0) == "" else options
            source = Source(_content(stream, path, stack, endless), path, options.checked())
            yield source
    except ValueError as cause:
        message = "; ".join([str(cause), *(source.notes if source else [])])
        raise error(printable(f"{file}: {message}" if path else message)) from None
    for doubt in source.doubts:
        warnings.warn(doubt, stacklevel=5)


def _content(stream: Any, path: Path | None, stack: ExitStack, endless: bool) -> unpacking.Content:
    chunks, name = unpacking.chunks_of(stream), path or Path(str(getattr(stream, "name", "")))
    start = next(chunks, b"")
    if endless and not unpacking.PACKED.match(start):
        return unpacking.Content(chain([start], chunks), 0, name.suffix.lower())
    if not (size := os.fstat(stream.fileno()).st_size if path and stream.seekable() else 0):
        stream = stack.enter_context(tempfile.SpooledTemporaryFile(unpacking.KEPT_IN_MEMORY))  # noqa: SIM115
        size = sum(map(stream.write, unpacking.limited(chain([start], chunks))))
    return unpacking.unpacked(stream, size, name)._replace(packed_size=size)
