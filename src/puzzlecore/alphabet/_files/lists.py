"""Lists without columns: a word on each line, many on a line, or the strings in source code."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from puzzlecore._arguments import quoted
from puzzlecore._errors import WordFileError
from puzzlecore.alphabet._collect import Batch, batches_of
from puzzlecore.alphabet._files.header import are_known
from puzzlecore.alphabet._files.options import Options
from puzzlecore.alphabet._files.text import COMMENT, LINE_LIMIT, Text

_UNDERLINED = re.compile(r"\A\s*+(.++)\n *+(={3,}|-{3,}) *+$", re.MULTILINE)
_FILLED_LINE = re.compile(r"^[^\S\n]*+[^#\n].*", re.MULTILINE)
_BETWEEN_TOKENS = re.compile(r"[\s,;،，、]+")
_WRAPPED = re.compile(r"""^(?:(["'])(.*)\1|#)$""", re.MULTILINE)  # In quotes, or a comment's mark.

_CODE_SUFFIXES = {".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx", ".py"}
_DECLARATION = re.compile(
    r"(?:\s*+(?://|#).*+|\s*+/\*(?s:.*?)\*/)*+\s*+"
    r"(?:export default|(?:export |const |let |var |module\.)[^\n=]++=)\s*+[\[{]"
)
# A string that is never closed still matches, so that no text is scanned twice.
_STRING = r"""(?P<quote>{long})(?P<long>(?s:\\.|.)*?)(?:(?P=quote)|\Z)
    | "(?P<double>(?:[^"\\\n]|\\.)*+)"? | '(?P<single>(?:[^'\\\n]|\\.)*+)'?"""
_PYTHON = re.compile(r"\#.* |" + _STRING.format(long="'''" + '|"""'), re.VERBOSE)
_SCRIPT = re.compile(r"//.* | /\*(?s:.*?)(?:\*/|\Z) |" + _STRING.format(long="`"), re.VERBOSE)
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|([nrt])|.)")


def line_batches(text: Text) -> Iterator[Batch]:
    for index, block in enumerate(text.blocks()):
        if index == 0:  # Joined to its underline, a title of one word is skipped like any other.
            block = _UNDERLINED.sub(r"\1 \2", block)
        yield Batch(COMMENT.sub("", block) if "#" in block else block)


def is_one_line(text: Text) -> bool:
    """False for the header of a table with no rows."""
    lines = [line[0] for line in islice(_FILLED_LINE.finditer(text.head), 2)]
    return len(lines) == 1 and not are_known(re.findall(r"\w+", lines[0].lower()))


def split_up(batch: Batch) -> Batch:
    return Batch(_BETWEEN_TOKENS.sub("\n", batch.text()))


def token_batches(text: Text) -> Iterator[Batch]:
    unfinished = ""
    for piece in chain((piece for _, piece in text.pieces()), "\n"):
        # The mark stays, since its comment may go on in the next piece.
        lines = _BETWEEN_TOKENS.sub("\n", COMMENT.sub("#", unfinished + piece))
        block, _, unfinished = lines.rpartition("\n")
        check_lengths([block.partition("\n")[0], unfinished])
        yield Batch(_WRAPPED.sub(r"\2", block))


def check_lengths(entries: list[str]) -> None:
    if len(longest := max(entries, key=len, default="")) > LINE_LIMIT:
        raise WordFileError(f"the entry {quoted(longest)} is longer than the limit of 64 KiB")


def is_code(text: Text) -> bool:
    return text.content.suffix in _CODE_SUFFIXES or _DECLARATION.match(text.head) is not None


def code_batches(text: Text, options: Options, notes: list[str]) -> Iterator[Batch]:
    if options.need_a_table:
        raise WordFileError("source code has no columns, header or weights")
    notes.append("source code: its quoted strings were read; --split takes many words from each")
    found = (_PYTHON if text.content.suffix == ".py" else _SCRIPT).finditer(text.whole("code"))
    strings = (match["double"] or match["single"] or match["long"] for match in found)
    return batches_of(_ESCAPE.sub(_unescaped, string) for string in strings if string)


def _unescaped(escape: re.Match[str]) -> str:
    digits = escape[1] or escape[2]
    return chr(int(digits, 16)) if digits else " " if escape[3] else escape[0]
