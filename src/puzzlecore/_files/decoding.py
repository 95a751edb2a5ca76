"""Bytes to text. No code page is ever guessed, since a wrong one gives other words in silence."""

import codecs
import io
import json
import re
from collections.abc import Iterator
from itertools import chain

from puzzlecore._arguments import quoted

_NOT_TEXT = {
    rb"%PDF-|\{\\rtf": "a PDF or an RTF document; save it as plain text",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "an image, which is not text",
    rb"SQLite format 3\0|PAR1\x15|\x93NUMPY": "an SQLite, Parquet or NumPy file; save it as CSV",
    rb"(?s).{257}ustar(\0|  \0)|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": "an archive; unpack it",
    rb"\x1f\x8b|PK\x03\x04|\xfd7zXZ|BZh\d1AY&SY|\xd0\xcf\x11": "compressed twice; unpack it first",
}
_MARKUP = re.compile(r"(?ai)\s*+<(!doctype|html|\?xml|\w++[^<>]*+>[^\S\n]*\n\s*<)")
_CONTROLS = re.compile("[\0-\x08\x0e-\x19\x1c-\x1f]")
_MOST_CONTROLS = 0.02  # Random bytes have four times this share; text has a stray one at most.
_UNDECODED = "\ufdd0"  # Unicode keeps it for a program's own use; a file may really hold U+FFFD.
codecs.register_error("puzzlecore", lambda error: (_UNDECODED, error.end))


def codec_name(encoding: str) -> str:
    try:
        b"\xff".decode(encoding, "replace")
        return codecs.lookup(encoding).name
    except (LookupError, ValueError):
        advice = "give --encoding a name such as cp1251"
        raise ValueError(f"{quoted(encoding)} is not a known encoding; {advice}") from None


def decoded(chunks: Iterator[bytes], encoding: str | None, notes: list[str]) -> Iterator[str]:
    """The text in pieces, with LF for every line end.

    With `encoding`, bytes that do not decode become U+FFFD, with a note. Without, they are an
    error.
    """
    start = next(chunks, b"")
    for signature, description in _NOT_TEXT.items():
        if re.match(signature, start):
            raise ValueError(f"this seems to be {description}")
    codec = encoding or _unicode_form(start)
    decoder = codecs.getincrementaldecoder(codec)("puzzlecore")
    newlines, line, is_whole = io.IncrementalNewlineDecoder(decoder, translate=True), 1, True
    for chunk in chain([start], chunks, [b""]):
        try:
            piece = newlines.decode(chunk, final=not chunk).replace("\ufeff", "")
        except UnicodeError:  # Such as UTF-16 with no mark of its byte order.
            raise ValueError(f"this is not {codec}; try another --encoding") from None
        if chunk is start and _MARKUP.match(piece):
            raise ValueError("this seems to be HTML or XML; save it as plain text")
        if chunk is start and len(_CONTROLS.findall(piece)) > max(1, _MOST_CONTROLS * len(piece)):
            raise ValueError("this seems to be binary data; save it as text, or give --encoding")
        if is_whole and (at := piece.find(_UNDECODED)) >= 0:
            is_whole, first = False, line + piece.count("\n", 0, at)
            fault = f"line {first:,} is the first that is not valid {codec.removesuffix('-sig')}"
            if not encoding:
                raise ValueError(f"{fault}; {_advice(chunk + next(chunks, b''), codec)}")
            notes.append(f"{fault}; such entries are skipped")
        yield piece.replace(_UNDECODED, "\ufffd")
        line += piece.count("\n")


def _unicode_form(start: bytes) -> str:
    if b"\0" not in start or re.match(rb"\0*[\t-~]\0|\xff\xfe|\0*\xfe\xff", start):
        return json.detect_encoding(start)  # By a BOM, or by the zero bytes of wide ASCII.
    return likely if (likely := _likely(start)).startswith(("utf-16", "utf-32")) else "utf-8"


def _likely(data: bytes) -> str:
    import chardet

    return (chardet.detect(data)["encoding"] or "utf-8").lower()


def _advice(data: bytes, codec: str) -> str:
    advice = f"--encoding {codec.removesuffix('-sig')} skips the damaged entries"
    if (likely := _likely(data)).startswith(("utf", "ascii")):
        return advice
    words = (word for word in data.decode(likely, "replace").split() if not word.isascii())
    examples = " and ".join(map(quoted, list(dict.fromkeys(words))[:2]))
    return f"give its encoding, such as --encoding {likely}, which reads {examples}; {advice}"
