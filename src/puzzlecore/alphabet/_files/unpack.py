"""The bytes of a word file: unpacked, within the size limit, and readable more than once."""

import io
import re
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import PurePosixPath
from typing import IO

from puzzlecore._errors import WordFileError

SIZE_LIMIT = 1 << 30
CHUNK_SIZE = 1 << 16
_KEPT_IN_MEMORY = 1 << 26  # Above this, trade time for memory: unpack again, or spill to disk.

# The module is imported on demand, since Python may be built without some of them.
_PACKERS = {
    "gzip": re.compile(rb"\x1f\x8b"),
    "bz2": re.compile(rb"BZh\d(1AY&SY|\x17rE8P)"),
    "lzma": re.compile(rb"\xfd7zXZ\0"),
}
_ZIP = re.compile(rb"PK(\x03\x04|\x05\x06)")
_CLUTTER = re.compile(r"^__MACOSX/|(^|/)\.DS_Store$|/$")
_ZIPPED_DOCUMENTS = {
    "xl/workbook.xml": "an Excel spreadsheet; save it as CSV",
    "xl/workbook.bin": "an Excel spreadsheet; save it as CSV",
    "word/document.xml": "a Word document; save it as plain text",
    "content.xml": "an OpenDocument spreadsheet or text; save it as CSV or plain text",
    "Index/Document.iwa": "a Numbers spreadsheet or Pages text; save it as CSV or plain text",
    "[Content_Types].xml": "an Office spreadsheet or document; save it as CSV or plain text",
}


@dataclass(frozen=True)
class Content:
    chunks: Callable[[], Iterator[bytes]]  # From the start, on each call.
    size: int
    suffix: str  # Of the unpacked file's name, in lower case.


@contextmanager
def unpacked(stream: IO[bytes], name: str) -> Iterator[Content]:
    with ExitStack() as stack:
        if not _is_whole_file(stream):
            copy = stack.enter_context(tempfile.SpooledTemporaryFile(_KEPT_IN_MEMORY))
            for chunk in _limited(stream, "the input is longer than"):
                copy.write(chunk)
            stream = copy
        yield _content(stream, PurePosixPath(name.lower()))


def _is_whole_file(stream: IO[bytes]) -> bool:
    """False for a pipe, a device, and a file that another program has read a part of."""
    if not stream.seekable() or stream.tell() != 0:
        return False
    try:
        return stream.seek(0, io.SEEK_END) > 0
    except OSError:
        return False


def _content(stream: IO[bytes], name: PurePosixPath) -> Content:
    def rewound() -> IO[bytes]:
        stream.seek(0)
        return stream

    head = rewound().read(16)
    if packer := next((module for module, start in _PACKERS.items() if start.match(head)), None):
        unpack = import_module(packer).open
        return _measured(lambda: unpack(rewound()), PurePosixPath(name.stem).suffix)
    if _ZIP.match(head):
        with _damage_reported():
            archive = zipfile.ZipFile(stream)
        member = _only_member(archive)
        return _measured(lambda: archive.open(member), PurePosixPath(member.filename).suffix)
    size = stream.seek(0, io.SEEK_END)
    if size > SIZE_LIMIT:
        raise WordFileError(f"the file has {size:,} bytes, and the limit is 1 GiB")
    return Content(lambda: _limited(rewound(), "the file has grown past"), size, name.suffix)


def _limited(stream: IO[bytes], problem: str) -> Iterator[bytes]:
    size = 0
    while chunk := stream.read(CHUNK_SIZE):
        size += len(chunk)
        if size > SIZE_LIMIT:
            raise WordFileError(f"{problem} the limit of 1 GiB")
        yield chunk


def _measured(open_packed: Callable[[], IO[bytes]], suffix: str) -> Content:
    """Unpack everything before a word is read, so that a file past the limit is refused quickly."""

    def chunks() -> Iterator[bytes]:
        with _damage_reported(), open_packed() as stream:
            yield from _limited(stream, "the file unpacks to more than")

    size, kept = 0, []
    for chunk in chunks():
        size += len(chunk)
        if size <= _KEPT_IN_MEMORY:
            kept.append(chunk)
    return Content(kept.__iter__ if size <= _KEPT_IN_MEMORY else chunks, size, suffix.lower())


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except WordFileError:
        raise
    except Exception as error:  # The four unpackers raise a dozen types between them.
        raise WordFileError("the compressed file is damaged or cut short") from error


def _only_member(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    for part, document in _ZIPPED_DOCUMENTS.items():
        if part in archive.namelist():
            raise WordFileError(f"this seems to be {document}")
    members = [member for member in archive.infolist() if not _CLUTTER.search(member.filename)]
    if len(members) != 1:
        raise WordFileError(f"the zip holds {len(members):,} files, not one; unpack the word list")
    (member,) = members
    if member.flag_bits & 1:
        raise WordFileError("the zip has a password; unpack it first")
    if member.file_size > SIZE_LIMIT:
        raise WordFileError("the file unpacks to more than the limit of 1 GiB")
    # zipfile puts no bound on the memory that its other methods take.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise WordFileError("the zip is not compressed with Deflate; unpack it first")
    return member
