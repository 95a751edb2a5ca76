"""The text of a word file: choose its encoding by fixed rules, and cut it into whole lines."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from puzzlecore._arguments import quoted
from puzzlecore._errors import WordFileError
from puzzlecore.alphabet._collect import counted
from puzzlecore.alphabet._files.binary import refuse_control_codes, refuse_known_formats
from puzzlecore.alphabet._files.unpack import Content

LINE_LIMIT = 1 << 16

_MARKS = {  # UTF-32 comes first, since its mark begins like that of UTF-16.
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_FEW_LINES, _FEW_LINES_SHARE = 3, 0.05  # So many bad lines, or this share, are damage to UTF-8.
_CHANCE_UTF8_SHARE = 0.1  # In other encodings, fewer lines than this pass for UTF-8 by chance.

# Decoding with surrogateescape turns each bad byte into a lone surrogate.
_BAD_LINE = re.compile("^[^\n\udc80-\udcff]*+[\udc80-\udcff].*", re.MULTILINE)
_WIDE_LINE = re.compile("^[\0-\t\v-\x7f]*+[^\0-\x7f].*", re.MULTILINE)
_NOT_ASCII_LETTERS = bytes(byte for byte in range(256) if not bytes([byte]).isalpha())
_ASCII = bytes(range(128))


@dataclass(frozen=True)
class Text:
    content: Content
    encoding: str
    drops_bad_lines: bool = False

    def pieces(self) -> Iterator[str]:
        """The text, cut anywhere, with each line end as a newline."""
        decoder = codecs.getincrementaldecoder(self.encoding)("surrogateescape")
        newlines = io.IncrementalNewlineDecoder(decoder, translate=True)
        for chunk in self.content.chunks():
            piece = newlines.decode(chunk).replace("\ufeff", "")
            yield piece.replace("\x85", "\n").replace("\u2028", "\n").replace("\u2029", "\n")
        yield newlines.decode(b"", final=True)

    def blocks(self) -> Iterator[str]:
        """Runs of whole lines, with a newline between two lines and none after the last."""
        unfinished = ""
        for index, piece in enumerate(self.pieces()):
            # A piece is no longer than the limit, so only a line that spans pieces can be.
            spanning = unfinished + piece.partition("\n")[0]
            if len(spanning.encode(errors="replace")) > LINE_LIMIT:
                line = self._line_at(index)
                raise WordFileError(f"line {line:,} is longer than the limit of 64 KiB")
            block, newline, unfinished = (unfinished + piece).rpartition("\n")
            if newline:
                yield self._cleaned(block)
        if unfinished:
            yield self._cleaned(unfinished)

    def _cleaned(self, block: str) -> str:
        return _BAD_LINE.sub("", block) if self.drops_bad_lines else block

    def _line_at(self, index: int) -> int:
        return 1 + sum(piece.count("\n") for piece in islice(self.pieces(), index))


def codec_name(encoding: str) -> str:
    """Python's own name for an encoding of text."""
    try:
        "\n".encode(encoding)
        b"\xff".decode(encoding, "replace")
        name = codecs.lookup(encoding).name
    except (LookupError, ValueError):
        raise WordFileError(
            f"{quoted(encoding)} is not a known encoding; give --encoding a name such as cp1251"
        ) from None
    return name.removesuffix("-sig")


def decoded(content: Content, given: str | None, declared: str | None, notes: list[str]) -> Text:
    """The text in the given encoding, else by its byte-order mark, else in the declared one."""
    head = next(content.chunks(), b"")
    refuse_known_formats(head)
    marked = next((name for mark, name in _MARKS.items() if head.startswith(mark)), None)
    named = given or marked or (declared and codec_name(declared))
    encoding = named or "utf-8"
    refuse_control_codes(head.decode(encoding, "replace"))
    if _is_valid(content, encoding):
        return Text(content, encoding)
    if encoding != "utf-8":
        raise _wrong_encoding(_first_bad_line(content, encoding), encoding)

    survey = _Survey.of(content)
    looks_like_utf8 = named or survey.good_wide_lines >= _CHANCE_UTF8_SHARE * survey.bad_lines
    first_bad = _first_bad_line(content, encoding)
    if not looks_like_utf8 and _is_mostly_ascii(content) and _is_valid(content, "cp1252"):
        notes.append(
            f"line {first_bad:,} is not UTF-8, so the file was read as Windows-1252; "
            "if that is wrong, give --encoding"
        )
        return Text(content, "cp1252")
    if not survey.has_few_bad_lines:
        raise _wrong_encoding(first_bad, encoding)
    notes.append(
        f"left out {counted(survey.bad_lines, 'line')} not in UTF-8, the first at line "
        f"{first_bad:,}; if the whole file is in another encoding, give --encoding"
    )
    return Text(content, encoding, drops_bad_lines=True)


@dataclass
class _Survey:
    """How the lines of a file fare as UTF-8."""

    lines: int = 0
    bad_lines: int = 0
    good_wide_lines: int = 0  # Valid, and not only ASCII.

    @classmethod
    def of(cls, content: Content) -> "_Survey":
        survey = cls()
        for block in Text(content, "utf-8").blocks():
            good, bad_lines = _BAD_LINE.subn("", block)
            survey.lines += bad_lines + sum(map(bool, good.split("\n")))
            survey.bad_lines += bad_lines
            survey.good_wide_lines += len(_WIDE_LINE.findall(good))
        return survey

    @property
    def has_few_bad_lines(self) -> bool:
        few = max(_FEW_LINES, _FEW_LINES_SHARE * self.lines)
        return self.bad_lines <= few and 2 * self.bad_lines < self.lines


def _is_valid(content: Content, encoding: str) -> bool:
    decoder = codecs.getincrementaldecoder(encoding)()
    try:
        for chunk in content.chunks():
            decoder.decode(chunk)
        decoder.decode(b"", final=True)
    except UnicodeError:
        return False
    return True


def _is_mostly_ascii(content: Content) -> bool:
    """By its letters: counts beside Russian words must not tip the balance."""
    surplus = sum(
        len(chunk.translate(None, _NOT_ASCII_LETTERS)) - len(chunk.translate(None, _ASCII))
        for chunk in content.chunks()
    )
    return surplus > 0


def _first_bad_line(content: Content, encoding: str) -> int:
    decoder = codecs.getincrementaldecoder(encoding)("replace")
    newlines = io.IncrementalNewlineDecoder(decoder, translate=True)
    line = 1
    with suppress(UnicodeError):  # UTF-16 without its mark fails whatever the error handler.
        for chunk in content.chunks():
            good, bad, _ = newlines.decode(chunk).partition("\ufffd")
            line += good.count("\n")
            if bad:
                break
    return line


def _wrong_encoding(line: int, encoding: str) -> WordFileError:
    return WordFileError(
        f"line {line:,} is not valid {encoding.upper()}; name the file's encoding with --encoding"
    )
