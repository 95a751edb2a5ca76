"""The bytes of a file, unpacked and within the limit on size."""

import re
import sys
import zipfile
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from pathlib import PurePath
from typing import IO, Any, NamedTuple

SIZE_LIMIT = 1 << 30
PARSED_LIMIT = 256 << 20  # For the forms that are parsed whole, into many times their size.
CHUNK_SIZE = 1 << 16
KEPT_IN_MEMORY = 1 << 26  # Above this, trade time for memory: unpack again, or spill to disk.
PACKED = re.compile(
    rb"(?P<gzip>\x1f\x8b)|(?P<bz2>BZh\d(1AY&SY|\x17rE8P))|(?P<lzma>\xfd7zXZ\0)"
    rb"|(?P<zip>PK(\x03\x04|\x05\x06))|(?P<xls>\xd0\xcf\x11\xe0)"
)
_CLUTTER = re.compile(r"^__MACOSX/|(^|/)\.DS_Store$|/$")
_WORKBOOKS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


class Content(NamedTuple):
    chunks: Iterator[bytes]
    size: int  # Unpacked; 0 for a stream whose end has not been seen.
    suffix: str  # Of the unpacked file's name, in lower case.
    is_spreadsheet: bool = False
    packed_size: int = sys.maxsize  # As it came, if that is known.


def check_size(size: int, parsed_form: str = "") -> None:
    if size > (PARSED_LIMIT if parsed_form else SIZE_LIMIT):
        limit = f"256 MiB for {parsed_form}" if parsed_form else "1 GiB"
        raise ValueError(f"its content is longer than the limit of {limit}")


def chunks_of(stream: IO[Any]) -> Iterator[bytes]:
    while chunk := stream.read(CHUNK_SIZE):
        yield chunk.encode(errors="replace") if isinstance(chunk, str) else chunk


def limited(chunks: Iterable[bytes]) -> Iterator[bytes]:
    size = 0
    for chunk in filter(None, chunks):
        check_size(size := size + len(chunk))
        yield chunk


def unpacked(file: IO[bytes], size: int, name: PurePath) -> Content:
    def rewound() -> IO[bytes]:
        file.seek(0)
        return file

    check_size(size)
    kind = found.lastgroup if (found := PACKED.match(rewound().read(16))) else None
    whole = Content(chunks_of(rewound()), size, name.suffix.lower(), kind in ("xls", "zip"))
    if kind in (None, "xls"):
        return whole
    try:  # The modules are imported on demand, since Python may be built without some of them.
        if kind == "zip":
            return _zipped(zipfile.ZipFile(file)) or whole._replace(chunks=chunks_of(rewound()))
        module = import_module(str(kind))
        if kind == "gzip":
            return _measured(lambda: chunks_of(module.open(rewound())), name.stem)
        if kind == "lzma" and size % 4:  # Streams and their padding come in fours.
            raise EOFError
        decompressor = getattr(module, f"{module.__name__.upper()}Decompressor")
        return _measured(lambda: _streams(rewound(), decompressor), name.stem)
    except Exception as error:  # The four unpackers raise a dozen types between them.
        if type(error) in (ValueError, MemoryError, ModuleNotFoundError):
            raise
        raise ValueError("the compressed file is damaged or cut short") from error


def _streams(file: IO[bytes], new_decompressor: Any) -> Iterator[bytes]:
    """`bz2.open` and `lzma.open` stop in silence at padding, or at a damaged later stream."""
    stream = None
    for data in chunks_of(file):
        while data := data if stream else data.lstrip(b"\0"):
            stream = stream or new_decompressor()
            yield stream.decompress(data, CHUNK_SIZE)
            while not (stream.eof or stream.needs_input):
                yield stream.decompress(b"", CHUNK_SIZE)
            data, stream = stream.unused_data, None if stream.eof else stream
    if stream:
        raise EOFError


def _measured(unpack: Callable[[], Iterator[bytes]], name: str) -> Content:
    """Unpack everything first, so that a damaged file or one past the limit is refused quickly."""
    size, kept = 0, []
    for chunk in limited(unpack()):
        if (size := size + len(chunk)) <= KEPT_IN_MEMORY:
            kept.append(chunk)
    chunks = iter(kept) if size <= KEPT_IN_MEMORY else limited(unpack())
    return Content(chunks, size, PurePath(name).suffix.lower())


def _zipped(archive: zipfile.ZipFile) -> Content | None:
    """The one file in an archive, or None for a workbook."""
    files = [file for file in archive.infolist() if not _CLUTTER.search(file.filename)]
    bounded = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # Other methods may take any memory.
    if any(file.flag_bits & 1 or file.compress_type not in bounded for file in files):
        raise ValueError("the zip has a password, or another method than Deflate; unpack it")
    if _WORKBOOKS.intersection(archive.namelist()):
        check_size(sum(file.file_size for file in files), "a spreadsheet")
        for file in files:  # Reading fails if a part is longer than it says.
            all(chunks_of(archive.open(file)))
        return None
    if len(files) != 1:
        advice = "unpack it, or save a Word, Pages or Numbers document as plain text"
        raise ValueError(f"this is a zip of {len(files):,} files, not one; {advice}")
    return _measured(lambda: chunks_of(archive.open(files[0])), files[0].filename)
