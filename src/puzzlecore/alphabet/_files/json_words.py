"""Words in JSON: a list of words, of objects or of rows, or an object from word to weight."""

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from puzzlecore._arguments import quoted
from puzzlecore._files.delimited import Row, most
from puzzlecore._files.json_text import BETWEEN_VALUES, json_values
from puzzlecore._files.numerals import Stored, is_numeric
from puzzlecore._files.source import Source
from puzzlecore.alphabet._files.header import name_of
from puzzlecore.alphabet._files.word_table import HEAD_ROWS, LINE_LIMIT, Layout, WordTable
from puzzlecore.alphabet._lists.collect import EntryBatch, batches_of

_MOST_KEYS = 100  # The first keys of a list of objects are its columns.
_MOST_DETAILS = 100  # Keys and values beside the words. More may be words too.
_LINES_SUFFIXES = (".jsonl", ".ndjson")
_OPENING = re.compile(BETWEEN_VALUES.pattern + r"""[\[{]\s*+(["'\[\]{}]|\d+\s*,)?""")


def read(source: Source, layout: Layout) -> Iterator[EntryBatch] | None:
    opening = _OPENING.match(source.head)
    if not (opening and (opening[1] or source.suffix in (".json", *_LINES_SUFFIXES))):
        return None
    value: Any = list(json_values(text := source.whole("JSON"), source))
    if len(value) == 1 and (type(value[0]) is list or source.suffix not in _LINES_SUFFIXES):
        value, layout = _unwrapped(value[0], layout, source.notes)
    kinds, keys = set(map(type, value)), None
    if type(value) is tuple and (layout.needs_a_table or most(type(x) is Stored for _, x in value)):
        keys, layout = [], layout._replace(column=layout.column or 1)
    elif type(value) is tuple or kinds.isdisjoint([list, tuple]):
        layout.refuse_table("a list of words in JSON")
        entries = [_cell(item[0] if type(item) is tuple else item) for item in value]
        if len(longest := max(entries, key=len, default="")) > LINE_LIMIT:
            raise ValueError(f"the entry {quoted(longest)} is longer than the limit of 64 KiB")
        return batches_of(entries)
    elif kinds == {tuple}:
        keys = list({key: 0 for pairs in value[:HEAD_ROWS] for key, _ in pairs})[:_MOST_KEYS]
        source.check_count(len(keys) * len(value), "cells")
        value = ([record.get(key, "") for key in keys] for record in map(dict, value))
    elif kinds != {list}:
        raise ValueError("a JSON list must hold only words, only objects or only lists")
    rows = (Row(number, list(map(_cell, item))) for number, item in enumerate(value, 1))
    return WordTable(source, layout, None, keys, partial(_place, text)).batches(rows)


def _unwrapped(value: Any, layout: Layout, notes: list[str]) -> tuple[Any, Layout]:
    """Go down to the only part that may hold words, or to the one that `column` names."""
    given = layout.column
    while type(value) is tuple and (parts := [p for p in value if type(p[1]) in (list, tuple)]):
        named = [part for part in parts if name_of(part[0]) == name_of(str(layout.column or "\0"))]
        (key, inner), *others = named or [part for part in parts if type(part[1]) is list] or parts
        if not named and (others or _size([p for p in value if p[0] != key]) > _MOST_DETAILS):
            if layout.column == 1:
                break
            key = quoted(max(parts, key=_size)[0])
            flags = f"give --column 1 if keys such as {key} are the words, or else --column {key}"
            advice = flags if layout.column == given else "save the words as a list of their own"
            raise ValueError(f"the JSON has several parts; {advice}")
        notes.append(f"read only what the JSON has under {quoted(key)}")
        value, layout = inner, layout._replace(column=None) if named else layout
    if type(value) is tuple and not layout.needs_a_table:  # From rank to word, it is a list.
        ranked = [item for key, item in value if key.isdecimal() and not is_numeric(_cell(item))]
        value = ranked if 2 * len(ranked) > len(value) else value
    return value, layout


def _size(value: Any) -> int:
    return sum(map(_size, value)) if type(value) in (list, tuple) else 1


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value if isinstance(value, Stored) else value.strip()
    # Brackets keep null, true and NaN from passing for words.
    return "<nested>" if isinstance(value, list | tuple) else f"<{json.dumps(value)}>"


def _place(text: str, item: int, entry: str) -> str:
    """`json` keeps no positions, but an entry that stands once can be found again."""
    before, *after = text.split(json.dumps(entry, ensure_ascii=False), 2)
    line = before.count("\n") + 1
    return f"line {line:,}, item {item:,}" if entry and len(after) == 1 else f"item {item:,}"
