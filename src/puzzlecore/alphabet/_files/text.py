"""The text of a word file: decoded, and cut into whole lines."""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import chain

from puzzlecore._errors import WordFileError
from puzzlecore.alphabet._files.options import codec_name
from puzzlecore.alphabet._files.unpack import Content

LINE_LIMIT = 1 << 16
COMMENT = re.compile(r"(?<!\S)#.*")
_HEAD_SIZE = 1 << 20  # The encoding and the form are told from so many bytes.

_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le"),
    *("utf-32-be", "cp1250", "cp1251", "cp1252", "cp1253", "cp1255", "cp1256"),
)
_NOT_WORD_LISTS = {
    rb"%PDF-": "a PDF; save its words as plain text",
    rb"\{\\rtf": "an RTF document; save it as plain text",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml)": "HTML or XML; save its words as plain text",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "an image; save the words as plain text",
    rb"SQLite format 3\0|PAR1\x15": "an SQLite or Parquet table; save it as CSV",
    rb"(?s).{257}ustar(\0|  \0)": "a tar archive; unpack the word list",
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": "a 7z, RAR or Zstandard archive; unpack it first",
    rb"\x1f\x8b|PK\x03\x04|\xfd7zXZ|BZh\d1AY&SY|\xd0\xcf\x11": "compressed twice; unpack it first",
}
_CONTROLS = re.compile("[\0-\x08\x0e-\x19\x1c-\x1f]")
_MOST_CONTROLS = 0.02  # Random bytes have four times this share; text has a stray one at most.


class Text:
    """Bytes that do not decode become U+FFFD, which is no letter, so their entry is skipped."""

    def __init__(self, content: Content, encoding: str | None, notes: list[str]) -> None:
        self.content, self._notes = content, notes
        start = bytearray()
        for chunk in content.chunks():
            start += chunk
            if len(start) > _HEAD_SIZE:
                break
        for signature, description in _NOT_WORD_LISTS.items():
            if re.match(signature, start):
                raise WordFileError(f"this seems to be {description}")
        self.encoding = encoding or _detected(bytes(start))
        self.head = "".join(self._decoded(iter([bytes(start)])))
        if len(_CONTROLS.findall(self.head)) > max(1, _MOST_CONTROLS * len(self.head)):
            raise WordFileError("this seems to be binary data; save it as text, or give --encoding")
        if encoding is None and not self.encoding.startswith("utf"):
            notes.append(f"read as {self.encoding}; if that is wrong, give --encoding")

    def _decoded(self, chunks: Iterator[bytes]) -> Iterator[str]:
        decoder = codecs.getincrementaldecoder(self.encoding)("replace")
        newlines = io.IncrementalNewlineDecoder(decoder, translate=True)
        try:
            for chunk in chain(filter(None, chunks), [b""]):
                piece = newlines.decode(chunk, final=not chunk).replace("\ufeff", "")
                yield piece.replace("\x85", "\n").replace("\u2028", "\n").replace("\u2029", "\n")
        except UnicodeError as error:  # Such as UTF-16 with no mark of its byte order.
            raise WordFileError(
                f"this is not {self.encoding} ({error}); try another --encoding"
            ) from None

    def pieces(self) -> Iterator[tuple[int, str]]:
        """The text, cut anywhere, with the line on which each piece starts. Lines end in \\n."""
        line, is_damaged = 1, False
        for piece in self._decoded(self.content.chunks()):
            if not is_damaged and (is_damaged := "\ufffd" in piece):
                damaged = line + piece.count("\n", 0, piece.index("\ufffd"))
                self._notes.append(
                    f"line {damaged:,} is the first that is not valid {self.encoding}; "
                    "such entries are skipped, and --encoding names another encoding"
                )
            yield line, piece
            line += piece.count("\n")

    def whole(self, form: str) -> str:
        self.content.check_parsed_limit(form)
        return "".join(piece for _, piece in self.pieces())

    def blocks(self) -> Iterator[str]:
        """Runs of whole lines, with a newline between two lines and none after the last."""
        unfinished = ""
        for line, piece in self.pieces():
            # A piece is no longer than the limit, so only a line that spans pieces can be.
            if len((unfinished + piece.partition("\n")[0]).encode(errors="replace")) > LINE_LIMIT:
                raise WordFileError(
                    f"line {line:,} is longer than the limit of 64 KiB; "
                    "if it has many words, give --split"
                )
            block, newline, unfinished = (unfinished + piece).rpartition("\n")
            if newline:
                yield block
        yield unfinished

    def lines(self) -> Iterator[str]:
        return chain.from_iterable(block.split("\n") for block in self.blocks())


def _detected(start: bytes) -> str:
    import chardet

    found = chardet.detect(start, max_bytes=_HEAD_SIZE, include_encodings=_ENCODINGS)["encoding"]
    return "utf-8" if found in ("ascii", None) else codec_name(found)
