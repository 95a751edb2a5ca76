"""JSON and JSON lines: a list of words, of objects or of rows, or an object from word to weight."""

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from puzzlecore._arguments import quoted
from puzzlecore._errors import WordFileError
from puzzlecore.alphabet._files.header import Row, name_of
from puzzlecore.alphabet._files.options import Options
from puzzlecore.alphabet._files.table import HEAD_ROWS, Table
from puzzlecore.alphabet._files.text import LINE_LIMIT, Text
from puzzlecore.alphabet._files.weights import Number
from puzzlecore.alphabet._lists.collect import Batch, batches_of

DEPTH_LIMIT = 100
_MOST_KEYS = 100  # The first keys of a list of objects are its columns.
_LINES_SUFFIXES = (".jsonl", ".ndjson")
# Comments and code fences come along when JSON is copied from a page.
_BETWEEN_VALUES = re.compile(r"(?:\s*+(?://|#|```).*+)*+\s*+")
_OPENING = re.compile(_BETWEEN_VALUES.pattern + r"""[\[{]\s*+(["'\[\]{}]|\d+\s*,)?""")
_LAST_COMMA = re.compile(r",(?=\s*+[\]}][\s`]*+\Z)")
_NEXT_BRACKET = re.compile(r'(?:"(?:[^"\\\n]++|\\.)*+"?|[^\[\]{}"]++)*+(?:([\[{])|.|\Z)')


def read(text: Text) -> Iterator[Batch] | None:
    opening, suffix = _OPENING.match(text.head), text.content.suffix
    if not (opening and (opening[1] or suffix in (".json", *_LINES_SUFFIXES))):
        return None
    source, options = text.whole("JSON"), text.options
    value: Any = list(_values(source, text.notes))
    if len(value) == 1 and (type(value[0]) is list or suffix not in _LINES_SUFFIXES):
        value = value[0]
    while type(value) is tuple and any(isinstance(inner, list | tuple) for _, inner in value):
        value, options = _unwrapped(value, options, text.notes)
    kinds, keys = set(map(type, value)), None
    if type(value) is tuple and options.need_a_table:
        keys, options = [], options._replace(column=1) if options.column is None else options
    elif type(value) is tuple or kinds.isdisjoint([list, tuple]):
        options.refuse_table("a list of words in JSON")
        entries = [_cell(item[0] if type(item) is tuple else item) for item in value]
        if len(longest := max(entries, key=len, default="")) > LINE_LIMIT:
            raise WordFileError(f"the entry {quoted(longest)} is longer than the limit of 64 KiB")
        return batches_of(entries)
    elif kinds == {tuple}:
        keys = list({key: 0 for pairs in value[:HEAD_ROWS] for key, _ in pairs})[:_MOST_KEYS]
        value = ([record.get(key, "") for key in keys] for record in map(dict, value))
    elif kinds != {list}:
        raise WordFileError("a JSON list must hold only words, only objects or only lists")
    rows = (Row(number, list(map(_cell, item))) for number, item in enumerate(value, 1))
    table = Table(rows, keys, has_keys=bool(keys), place=partial(_place, source))
    return table.batches(options, text.notes)


def _values(source: str, notes: list[str]) -> Iterator[Any]:
    """All the values in the source, of which JSON lines have many."""
    at = depth = 0
    for bracket in _NEXT_BRACKET.finditer(source):
        if (depth := depth + 1 if bracket[1] else max(depth - 1, 0)) > DEPTH_LIMIT:
            raise WordFileError(f"the JSON is nested too deeply: the limit is {DEPTH_LIMIT} levels")
    source, has_last_comma = _LAST_COMMA.subn(" ", source)
    if has_last_comma:
        notes.append("passed over the comma after the last item, which JSON does not allow")
    # An object becomes a tuple of pairs, so that a repeated key is not lost.
    decoder = json.JSONDecoder(object_pairs_hook=tuple, parse_int=Number, parse_float=Number)
    try:
        while (gap := _BETWEEN_VALUES.match(source, at)) and gap.end() < len(source):
            value, at = decoder.raw_decode(source, gap.end())
            yield value
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
        problem = f"line {error.lineno:,}, column {error.colno:,} is not valid JSON: {cause}"
        raise WordFileError(f"{problem}; if it is code, end its name in .js or .py") from None


def _unwrapped(wrapper: Any, options: Options, notes: list[str]) -> tuple[Any, Options]:
    """The one list in an object, or the one that `column` names."""
    nested = [(key, value) for key, value in wrapper if isinstance(value, list | tuple)]
    named = [pair for pair in nested if name_of(pair[0]) == name_of(str(options.column or "\0"))]
    (key, value), *others = named or [pair for pair in nested if type(pair[1]) is list] or nested
    if others:
        keys = f"{quoted(key)} or {quoted(others[0][0])}"
        raise WordFileError(f"several keys hold nested words; give --column one, such as {keys}")
    notes.append(f"read only what the JSON has under {quoted(key)}")
    return value, options._replace(column=None) if named else options


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value if isinstance(value, Number) else value.strip()
    # Brackets keep null, true and NaN from passing for words.
    return "<nested>" if isinstance(value, list | tuple) else f"<{json.dumps(value)}>"


def _place(source: str, item: int, entry: str) -> str:
    """`json` keeps no positions, but an entry that stands once can be found again."""
    before, *after = source.split(json.dumps(entry, ensure_ascii=False), 2)
    line = before.count("\n") + 1
    return f"line {line:,}, item {item:,}" if entry and len(after) == 1 else f"item {item:,}"
