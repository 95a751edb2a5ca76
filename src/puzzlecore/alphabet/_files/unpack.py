"""The bytes of a word file: unpacked, within the size limit, and readable more than once."""

import io
import re
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import PurePosixPath
from typing import IO, Any, NamedTuple

from puzzlecore._errors import WordFileError

SIZE_LIMIT = 1 << 30
PARSED_LIMIT = 256 << 20  # For the forms that are parsed whole, into many times their size.
CHUNK_SIZE = 1 << 16
_KEPT_IN_MEMORY = 1 << 26  # Above this, trade time for memory: unpack again, or spill to disk.

_CLUTTER = re.compile(r"^__MACOSX/|(^|/)\.DS_Store$|/$")
_WORKBOOKS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_DOCUMENTS = {"[Content_Types].xml", "word/document.xml", "Index/Document.iwa"}


class Content(NamedTuple):
    chunks: Callable[[], Iterator[bytes]]  # From the start, on each call.
    size: int  # Unpacked.
    suffix: str  # Of the unpacked file's name, in lower case.
    is_spreadsheet: bool = False

    def check_parsed_limit(self, form: str) -> None:
        if self.size > PARSED_LIMIT:
            raise WordFileError(f"it unpacks to more than the limit of 256 MiB for {form}")


@contextmanager
def unpacked(stream: IO[bytes], name: str) -> Iterator[Content]:
    with ExitStack() as stack:
        if not _is_whole_file(stream):
            copy = stack.enter_context(tempfile.SpooledTemporaryFile(_KEPT_IN_MEMORY))
            for chunk in _limited(_chunks(stream), "the input is longer than"):
                copy.write(chunk)
            stream = copy
        yield _content(stream, PurePosixPath(name.lower()))


def _is_whole_file(stream: IO[bytes]) -> bool:
    """False for a pipe, a device, and a file that another program has read a part of."""
    try:
        return stream.tell() == 0 and stream.seek(0, io.SEEK_END) > 0
    except OSError:
        return False


def _content(stream: IO[bytes], name: PurePosixPath) -> Content:
    def rewound() -> IO[bytes]:
        stream.seek(0)
        return stream

    head, inner = rewound().read(16), PurePosixPath(name.stem).suffix
    # Imported on demand, since Python may be built without some of them.
    if head.startswith(b"\x1f\x8b"):
        gzip = import_module("gzip")
        return _measured(lambda: _chunks(gzip.open(rewound())), inner)
    if re.match(rb"BZh\d(1AY&SY|\x17rE8P)", head):
        bz2 = import_module("bz2")
        return _measured(lambda: _streams(rewound(), bz2.BZ2Decompressor, 1), inner)
    if head.startswith(b"\xfd7zXZ\0"):
        lzma = import_module("lzma")
        return _measured(lambda: _streams(rewound(), lzma.LZMADecompressor, 4), inner)
    size = stream.seek(0, io.SEEK_END)
    if size > SIZE_LIMIT:
        raise WordFileError(f"the file has {size:,} bytes, and the limit is 1 GiB")
    whole = Content(lambda: _limited(_chunks(rewound()), "it has grown past"), size, name.suffix)
    if re.match(rb"PK(\x03\x04|\x05\x06)", head):
        with _damage_reported():
            return _zipped(zipfile.ZipFile(stream), whole)
    return whole._replace(is_spreadsheet=head.startswith(b"\xd0\xcf\x11\xe0"))


def _chunks(stream: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: stream.read(CHUNK_SIZE), b"")


def _streams(file: IO[bytes], new_decompressor: Any, padding_unit: int) -> Iterator[bytes]:
    """`bz2.open` and `lzma.open` stop in silence at padding, or at a damaged later stream."""
    decompressor, padding = None, 0
    for data in _chunks(file):
        while data:
            if decompressor is None:
                padding += len(data) - len(data := data.lstrip(b"\0"))
                if not data:
                    break
                if padding % padding_unit:
                    raise EOFError
                decompressor = new_decompressor()
            yield decompressor.decompress(data, CHUNK_SIZE)
            while not (decompressor.eof or decompressor.needs_input):
                yield decompressor.decompress(b"", CHUNK_SIZE)
            data = decompressor.unused_data
            decompressor = None if decompressor.eof else decompressor
    if decompressor is not None or padding % padding_unit:
        raise EOFError


def _limited(chunks: Iterator[bytes], problem: str) -> Iterator[bytes]:
    size = 0
    for chunk in chunks:
        size += len(chunk)
        if size > SIZE_LIMIT:
            raise WordFileError(f"{problem} the limit of 1 GiB")
        yield chunk


def _measured(unpack: Callable[[], Iterator[bytes]], suffix: str) -> Content:
    """Unpack everything before a word is read, so that a file past the limit is refused quickly."""
    size, kept = 0, []
    with _damage_reported():
        for chunk in filter(None, _limited(unpack(), "the file unpacks to more than")):
            size += len(chunk)
            if size <= _KEPT_IN_MEMORY:
                kept.append(chunk)
    return Content(kept.__iter__ if size <= _KEPT_IN_MEMORY else unpack, size, suffix.lower())


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except (WordFileError, MemoryError):
        raise
    except Exception as error:  # The four unpackers raise a dozen types between them.
        raise WordFileError("the compressed file is damaged or cut short") from error


def _zipped(archive: zipfile.ZipFile, whole: Content) -> Content:
    members = [member for member in archive.infolist() if not _CLUTTER.search(member.filename)]
    if any(member.flag_bits & 1 for member in members):
        raise WordFileError("the zip has a password; unpack it first")
    # zipfile puts no bound on the memory that its other methods take.
    if {member.compress_type for member in members} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        raise WordFileError("the zip is not compressed with Deflate; unpack it first")
    if _WORKBOOKS.intersection(archive.namelist()):
        book = whole._replace(size=sum(member.file_size for member in members), is_spreadsheet=True)
        book.check_parsed_limit("a spreadsheet")
        for member in members:  # Reading fails if a part is longer than it says.
            all(_chunks(archive.open(member)))
        return book
    if _DOCUMENTS.intersection(archive.namelist()):
        raise WordFileError("this seems to be a Word, Pages or Numbers file; save it as plain text")
    if len(members) != 1:
        raise WordFileError(f"the zip holds {len(members):,} files, not one; unpack the word list")
    (member,) = members
    return _measured(lambda: _chunks(archive.open(member)), PurePosixPath(member.filename).suffix)
