"""The text of a word file: decoded, and cut into whole lines."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from itertools import chain, islice

from puzzlecore._errors import WordFileError
from puzzlecore.alphabet._files.options import Options, codec_name
from puzzlecore.alphabet._files.unpack import CHUNK_SIZE, Content, check_size

LINE_LIMIT = 1 << 16
COMMENT = re.compile(r"(?<!\S)#.*")
_HEAD_SIZE = 1 << 20  # The encoding and the form are told from so many bytes.

_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le"),
    *("utf-32-be", "cp1250", "cp1251", "cp1252", "cp1253", "cp1255", "cp1256"),
)
_NOT_WORD_LISTS = {
    rb"%PDF-|\{\\rtf": "a PDF or an RTF document; save its words as plain text",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml)": "HTML or XML; save its words as plain text",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "an image; save the words as plain text",
    rb"SQLite format 3\0|PAR1\x15": "an SQLite or Parquet table; save it as CSV",
    rb"(?s).{257}ustar(\0|  \0)|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": "an archive; unpack it",
    rb"\x1f\x8b|PK\x03\x04|\xfd7zXZ|BZh\d1AY&SY|\xd0\xcf\x11": "compressed twice; unpack it first",
}
_CONTROLS = re.compile("[\0-\x08\x0e-\x19\x1c-\x1f]")
_MOST_CONTROLS = 0.02  # Random bytes have four times this share; text has a stray one at most.


class Text:
    """Bytes that do not decode become U+FFFD, which is no letter, so their entry is skipped."""

    def __init__(self, content: Content, options: Options, notes: list[str]) -> None:
        self.content, self.options, self.notes = content, options, notes
        start = b"".join(islice(filter(None, content.chunks()), _HEAD_SIZE // CHUNK_SIZE + 1))
        for signature, description in _NOT_WORD_LISTS.items():
            if re.match(signature, start):
                raise WordFileError(f"this seems to be {description}")
        self.encoding = options.encoding or _detected(start)
        if options.encoding is None and not self.encoding.startswith("utf"):
            notes.append(f"read as {self.encoding}; if that is wrong, give --encoding")
        self.head = "".join(piece for _, piece in self._pieces([start]))
        if len(_CONTROLS.findall(self.head)) > max(1, _MOST_CONTROLS * len(self.head)):
            notes.clear()
            raise WordFileError("this seems to be binary data; save it as text, or give --encoding")

    def note_once(self, line: int, problem: str) -> None:
        if not any(note.endswith(problem) for note in self.notes):
            self.notes.append(f"line {line:,} {problem}")

    def _pieces(self, chunks: list[bytes] | None = None) -> Iterator[tuple[int, str]]:
        """The text, or that of its first chunks, cut anywhere, with each piece's first line."""
        decoder = codecs.getincrementaldecoder(self.encoding)("replace")
        newlines, line = io.IncrementalNewlineDecoder(decoder, translate=True), 1
        problem = f"is the first that is not valid {self.encoding}; such entries are skipped"
        try:
            for chunk in chunks or chain(filter(None, self.content.chunks()), [b""]):
                piece = newlines.decode(chunk, final=not chunk).replace("\ufeff", "")
                piece = piece.replace("\x85", "\n").replace("\u2028", "\n").replace("\u2029", "\n")
                if (at := piece.find("\ufffd")) >= 0:
                    self.note_once(line + piece.count("\n", 0, at), f"{problem}; see --encoding")
                yield line, piece
                line += piece.count("\n")
        except UnicodeError:  # Such as UTF-16 with no mark of its byte order.
            raise WordFileError(f"this is not {self.encoding}; try another --encoding") from None

    def whole(self, form: str) -> str:
        check_size(self.content.size, form)
        return "".join(piece for _, piece in self._pieces())

    def blocks(self, break_up: Callable[[str], str] = str) -> Iterator[str]:
        """Runs of whole lines, with no newline after the last. `break_up` may make more lines."""
        unfinished = ""
        for line, piece in self._pieces():
            # A piece is no longer than the limit, so only a line that spans pieces can be.
            lines = break_up(unfinished + piece)
            if len(lines.partition("\n")[0].encode(errors="replace")) > LINE_LIMIT:
                advice = "--split takes a line of many words at any length"
                raise WordFileError(f"line {line:,} is longer than the limit of 64 KiB; {advice}")
            block, newline, unfinished = lines.rpartition("\n")
            if newline:
                yield block
        yield unfinished


def _detected(start: bytes) -> str:
    import chardet

    found = chardet.detect(start, max_bytes=_HEAD_SIZE, include_encodings=_ENCODINGS)["encoding"]
    return "utf-8" if found in ("ascii", None) else codec_name(found)
