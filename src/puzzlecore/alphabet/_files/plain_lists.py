"""Lists without columns: a word on each line, many on a line, or the strings in source code."""

import codecs
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice

from puzzlecore._arguments import quoted
from puzzlecore._files.delimited import COMMENT
from puzzlecore._files.source import Source
from puzzlecore.alphabet._files.header import TOP_ROWS, WORD_NAMES, are_known
from puzzlecore.alphabet._files.word_table import LINE_LIMIT, Layout
from puzzlecore.alphabet._lists.collect import EntryBatch, batches_of
from puzzlecore.alphabet._lists.spelling import is_word

_UNDERLINED = re.compile(r"\A\s*+(.++)\n *+(={3,}|-{3,}) *+$", re.MULTILINE)
_FILLED_LINE = re.compile(r"^[^\S\n]*+([^#\n]++)(?=(\n[^\S\n]*+\n)?)", re.MULTILINE)
_BETWEEN_TOKENS = re.compile(r"[\s,;،，、]+")
_WRAPPED = re.compile(r"""^(?:(["'])(.*)\1|#)$""", re.MULTILINE)  # In quotes, or a comment's mark.
_CODE_SUFFIXES = {".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx", ".py"}
_DECLARATION = re.compile(
    r"(?>(?:\s*+(?://|#).*+|\s*+/\*(?s:.*?)\*/)*)\s*+"
    r"(?:export default|(?:export |const |let |var |module\.)[^\n=]++=)\s*+[\[{]"
)
# A string that is never closed still matches, so that no text is scanned twice.
_COMMENT_OR_STRING = re.compile(
    r"""(?://|\#).* | /\*(?s:.*?)(?:\*/|\Z) | ("{3}|'{3}|`)(?P<long>(?s:.*?))(?:(?<!\\)\1|\Z)
    | (["'])(?P<short>.*?(?<!\\)(?:\\\\)*)(?:\3|$)""",
    re.VERBOSE | re.MULTILINE,
)
_ESCAPE = re.compile(r"\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|[nrt\\])")


def read_lines(source: Source) -> Iterator[EntryBatch]:
    lines = islice(_FILLED_LINE.finditer(_UNDERLINED.sub(r"\1 \2", source.head)), TOP_ROWS)
    top = [(line[1].strip(), bool(line[2])) for line in lines]
    first = next((text for text, _ in top if is_word(text)), "")
    stands_apart = len(top) > 2 and top[0] == (first, True) and not top[1][1]
    if stands_apart or first.lower() in WORD_NAMES:
        source.doubt(f"{quoted(first)} was read as a word; if it is a title, give --header")
    for index, block in enumerate(source.blocks(LINE_LIMIT)):
        if index == 0:  # Joined to its underline, a title of one word is skipped like any other.
            block = _UNDERLINED.sub(r"\1 \2", block)
        yield EntryBatch(COMMENT.sub("", block) if "#" in block else block)


def read_tokens(source: Source, layout: Layout) -> Iterator[EntryBatch] | None:
    """With `split`, or for a file of one line that is not the header of a table with no rows."""
    lines = [line[1].strip().lower() for line in islice(_FILLED_LINE.finditer(source.head), 2)]
    is_one_line = len(lines) == 1 and not are_known(re.findall(r"\w+", lines[0]))
    if layout.needs_a_table or not (layout.split or is_one_line):
        return None
    if not (layout.split or is_word(lines[0])):
        source.notes.append("the file is one line, so it was split; --column reads it as a table")
    # A comment's mark stays, since the comment may go on in the next piece.
    blocks = source.blocks(LINE_LIMIT, lambda s: _BETWEEN_TOKENS.sub("\n", COMMENT.sub("#", s)))
    return (EntryBatch(_WRAPPED.sub(r"\2", block)) for block in blocks)


def split_up(batch: EntryBatch) -> EntryBatch:
    return EntryBatch(_BETWEEN_TOKENS.sub("\n", batch.text()))


def read_code(source: Source, layout: Layout) -> Iterator[EntryBatch] | None:
    if source.suffix not in _CODE_SUFFIXES and not _DECLARATION.match(source.head):
        return None
    layout.refuse_table("source code")
    source.notes.append("source code: its quoted strings were read; --split takes their words")
    source.check_count(sum(map((text := source.whole("code")).count, "\"'`\n")), "strings")
    strings = filter(None, (it["short"] or it["long"] for it in _COMMENT_OR_STRING.finditer(text)))
    unescape = partial(_ESCAPE.sub, lambda escape: codecs.decode(escape[0], "unicode_escape"))
    return batches_of(map(unescape, strings))
