"""The bytes of a word file: unpacked, within the size limit, and readable more than once."""

import io
import re
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import PurePath
from typing import IO, Any, NamedTuple

from puzzlecore._errors import WordFileError

SIZE_LIMIT = 1 << 30
PARSED_LIMIT = 256 << 20  # For the forms that are parsed whole, into many times their size.
CHUNK_SIZE = 1 << 16
_KEPT_IN_MEMORY = 1 << 26  # Above this, trade time for memory: unpack again, or spill to disk.
_CLUTTER = re.compile(r"^__MACOSX/|(^|/)\.DS_Store$|/$")
_WORKBOOKS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


class Content(NamedTuple):
    chunks: Callable[[], Iterator[bytes]]  # From the start, on each call.
    size: int  # Unpacked.
    suffix: str  # Of the unpacked file's name, in lower case.
    is_spreadsheet: bool = False


def check_size(size: int, parsed_form: str = "") -> None:
    if size > (PARSED_LIMIT if parsed_form else SIZE_LIMIT):
        limit = f"256 MiB for {parsed_form}" if parsed_form else "1 GiB"
        raise WordFileError(f"its content is longer than the limit of {limit}")


@contextmanager
def unpacked(stream: IO[bytes], name: PurePath) -> Iterator[Content]:
    size = 0  # For a pipe, a device, or a file that another program has read a part of.
    with suppress(OSError):
        size = 0 if stream.tell() else stream.seek(0, io.SEEK_END)
    check_size(size)
    with tempfile.SpooledTemporaryFile(_KEPT_IN_MEMORY) as copy:
        if not size:
            size, stream = sum(map(copy.write, _chunks(stream))), copy
        try:
            content = _content(stream, size, name)
        except (WordFileError, MemoryError, ImportError):
            raise
        except Exception as error:  # The four unpackers raise a dozen types between them.
            raise WordFileError("the compressed file is damaged or cut short") from error
        yield content


def _content(stream: IO[bytes], size: int, name: PurePath) -> Content:
    def rewound() -> IO[bytes]:
        stream.seek(0)
        return stream

    head, inner = rewound().read(16), name.stem
    # Imported on demand, since Python may be built without some of them.
    if head.startswith(b"\x1f\x8b"):
        return _measured(lambda: _chunks(import_module("gzip").open(rewound())), inner)
    if re.match(rb"BZh\d(1AY&SY|\x17rE8P)", head):
        return _measured(lambda: _streams(rewound(), import_module("bz2").BZ2Decompressor), inner)
    if head.startswith(b"\xfd7zXZ\0"):
        if size % 4:  # Streams and their padding come in fours.
            raise EOFError
        return _measured(lambda: _streams(rewound(), import_module("lzma").LZMADecompressor), inner)
    whole = Content(lambda: _chunks(rewound()), size, name.suffix.lower())
    if re.match(rb"PK(\x03\x04|\x05\x06)", head):
        return _zipped(zipfile.ZipFile(stream), whole)
    return whole._replace(is_spreadsheet=head.startswith(b"\xd0\xcf\x11\xe0"))


def _chunks(stream: IO[bytes]) -> Iterator[bytes]:
    size = 0
    while chunk := stream.read(CHUNK_SIZE):
        check_size(size := size + len(chunk))
        yield chunk


def _streams(file: IO[bytes], new_decompressor: Any) -> Iterator[bytes]:
    """`bz2.open` and `lzma.open` stop in silence at padding, or at a damaged later stream."""
    stream = None
    for data in _chunks(file):
        while data := data if stream else data.lstrip(b"\0"):
            stream = stream or new_decompressor()
            yield stream.decompress(data, CHUNK_SIZE)
            while not (stream.eof or stream.needs_input):
                yield stream.decompress(b"", CHUNK_SIZE)
            data, stream = stream.unused_data, None if stream.eof else stream
    if stream:
        raise EOFError


def _measured(unpack: Callable[[], Iterator[bytes]], name: str) -> Content:
    """Unpack everything before a word is read, so that a file past the limit is refused quickly."""
    size, kept = 0, []
    for chunk in filter(None, unpack()):
        check_size(size := size + len(chunk))
        if size <= _KEPT_IN_MEMORY:
            kept.append(chunk)
    chunks = kept.__iter__ if size <= _KEPT_IN_MEMORY else unpack
    return Content(chunks, size, PurePath(name).suffix.lower())


def _zipped(archive: zipfile.ZipFile, whole: Content) -> Content:
    files = [file for file in archive.infolist() if not _CLUTTER.search(file.filename)]
    bounded = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # Other methods may take any memory.
    if any(file.flag_bits & 1 or file.compress_type not in bounded for file in files):
        raise WordFileError("the zip has a password, or another method than Deflate; unpack it")
    if _WORKBOOKS.intersection(archive.namelist()):
        check_size(sum(file.file_size for file in files), "a spreadsheet")
        for file in files:  # Reading fails if a part is longer than it says.
            all(_chunks(archive.open(file)))
        return whole._replace(is_spreadsheet=True)
    if len(files) != 1:
        advice = "unpack the list, or save a Word, Pages or Numbers document as plain text"
        raise WordFileError(f"this is a zip of {len(files):,} files, not one; {advice}")
    return _measured(lambda: _chunks(archive.open(files[0])), files[0].filename)
