"""Tell the form of a word file, and collect its words."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace

from puzzlecore._errors import WordFileError
from puzzlecore._files.delimited import COMMENT, SPACE, Row, most
from puzzlecore._files.numerals import is_numeric
from puzzlecore._files.source import File, ReadOptions, Source, opened
from puzzlecore.alphabet._files import hunspell, json_words, plain_lists
from puzzlecore.alphabet._files.word_table import LINE_LIMIT, Layout, WordTable
from puzzlecore.alphabet._lists.collect import Collected, EntryBatch, WordFilter, collect

_ANKI_HEADER = re.compile(
    r"(?im)^# *(separator|html|(?<=#)columns|(?:notetype|deck|tags|guid) column) *:(.+)"
)
_SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "colon": ":", "space": " "}
_BREAK = re.compile(r"(?i)</?(?:br|div|p|li)\b[^<>]*+>|\[sound:[^\[\]]*+\]|<style>[^<]*+")
_TAG = re.compile(r"<[^<>]*+>|(?<=&#\d{9})\d+")  # And digits that overflow `unescape`.


def read(file: File, options: ReadOptions, layout: Layout, wanted: WordFilter) -> Collected:
    """Whatever the file's bytes, the only error is a WordFileError."""
    with opened(file, options, WordFileError) as source:
        source.advice_on_long_lines = "; --split takes a line of many words at any length"
        batches = _entries(source, layout)
        words = collect(map(plain_lists.split_up, batches) if layout.split else batches, wanted)
    return replace(words, notes=(*words.notes, *source.notes))


def _entries(source: Source, layout: Layout) -> Iterator[EntryBatch]:
    if source.is_spreadsheet:
        return WordTable(source, layout).batches(source.rows())
    if source.options.separator:
        return _anki(source, layout) or _delimited(source, layout)
    return (  # A reader gives None for a text of another form.
        hunspell.read(source, layout)
        or plain_lists.read_code(source, layout)
        or json_words.read(source, layout)
        or _anki(source, layout)
        or plain_lists.read_tokens(source, layout)
        or _delimited(source, layout)
    )


def _delimited(source: Source, layout: Layout) -> Iterator[EntryBatch]:
    if not (separator := source.separator(";,|:=")) and not layout.needs_a_table:
        return plain_lists.read_lines(source)
    rows = _spaced(source) if separator == SPACE else source.rows(separator or "\t", LINE_LIMIT)
    return WordTable(source, layout, separator).batches(rows)


def _spaced(source: Source) -> Iterator[Row]:
    """Rows that may end in a comment. Beside a lone column of numbers, a phrase is one field."""
    sample = [re.sub("[\xa0\u202f]", "", line).split() for line in source.head.split("\n")]
    pairs = [cells if len(cells) == 2 else ["", ""] for cells in sample[:: 1 + len(sample) // 1000]]
    ends = [at for at in (1, 0) if most(is_numeric(pair[at]) for pair in pairs)]
    for line, cells in source.rows(SPACE, LINE_LIMIT):
        if "#" in (text := "\n".join(cells)) or "[\n]" in text:  # An empty tick box is one field.
            cells = COMMENT.split(text)[0].replace("[\n]", "[]").rstrip().split("\n")
        if ends and cells[2:]:
            cut = -1 if ends[0] else 1
            cells = [" ".join(cells[:cut]), " ".join(cells[cut:])]
        yield Row(line, ["", *cells] if ends == [0] and not cells[1:] else cells)


def _anki(source: Source, layout: Layout) -> Iterator[EntryBatch] | None:
    """An export by Anki: a table below lines such as `#separator:tab` and `#deck column:2`."""
    top = re.split(r"(?m)^[^#`\n]", source.head, maxsplit=1)[0]
    if not (headers := {key.lower(): value for key, value in _ANKI_HEADER.findall(top)}):
        return None
    named = headers.get("separator", "")
    named = _SEPARATORS.get(named.strip().lower(), named.strip() or named)
    mark = source.options.separator or (named if len(named) == 1 else source.separator())
    mark = "\t" if mark is None or (mark == SPACE and not source.options.separator) else mark
    source.notes.append(f"an Anki export, split at {mark!r}; if that is wrong, give --separator")
    not_fields = {number.strip() for key, number in headers.items() if key.endswith(" column")}
    has_html = headers.get("html", "").strip().lower() != "false"

    def fields(row: Row) -> Row:
        source.check_count(row.line * len(row.cells), "cells")
        cells = ("" if str(at) in not_fields else cell for at, cell in enumerate(row.cells, 1))
        return Row(row.line, [_without_html(cell) if has_html else cell for cell in cells])

    rows = map(fields, source.rows(mark, LINE_LIMIT))
    names = [name.strip('" ') for name in headers.get("columns", "").split(mark)]
    return WordTable(source, layout, mark, names if any(names) else []).batches(rows)


def _without_html(cell: str) -> str:
    return html.unescape(_TAG.sub("", _BREAK.sub(" ", cell))).strip()
