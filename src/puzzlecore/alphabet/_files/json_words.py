"""JSON and JSON lines: a list of words, of objects or of rows, or an object from word to weight."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import Any

from puzzlecore._arguments import quoted
from puzzlecore._errors import WordFileError
from puzzlecore.alphabet._collect import Batch, batches_of
from puzzlecore.alphabet._files.header import WORD_NAMES, Row, name_of
from puzzlecore.alphabet._files.lists import check_lengths
from puzzlecore.alphabet._files.options import Options
from puzzlecore.alphabet._files.table import HEAD_ROWS, Table, table_batches, word_columns
from puzzlecore.alphabet._files.text import Text
from puzzlecore.alphabet._files.weights import Number

DEPTH_LIMIT = 100
_MOST_KEYS = 100  # The commonest keys of a list of objects are its columns.
_LINES_SUFFIXES = (".jsonl", ".ndjson")

# Comments and code fences come along when JSON is copied from a page.
_BETWEEN_VALUES = re.compile(r"(?:\s*+(?://|#|```).*+)*+\s*+")
_OPENING = re.compile(r"""[\[{]\s*+(["'\[\]{}]|\d+\s*,)""")
_LAST_COMMA = re.compile(r",(?=\s*+[\]}][\s`]*+\Z)")
_NEXT_BRACKET = re.compile(r'(?:"(?:[^"\\\n]++|\\.)*+"?|[^\[\]{}"]++)*+(?:([\[{])|.|\Z)')


class _Object(tuple[tuple[str, Any], ...]):
    """An object's pairs, so that a repeated key is not lost."""


def is_json(text: Text) -> bool:
    start = _skip(text.head, 0)
    if text.content.suffix in (".json", *_LINES_SUFFIXES):
        return text.head.startswith(("[", "{"), start)
    return _OPENING.match(text.head, start) is not None


def batches(text: Text, options: Options, notes: list[str]) -> Iterator[Batch]:
    source = text.whole("JSON")
    value: Any = _parse(source, notes)
    if len(value) == 1 and (type(value[0]) is list or text.content.suffix not in _LINES_SUFFIXES):
        value = value[0]
    while isinstance(value, _Object) and any(_is_nested(inner) for _, inner in value):
        value, options = _unwrapped(value, options, notes)
    kinds = set(map(type, value))
    if kinds == {_Object}:
        table = _of_objects(value, options)
    elif kinds == {list}:
        table = Table(_rows(value))
    elif kinds & {list, _Object}:
        raise WordFileError("a JSON list must hold only words, only objects or only lists")
    elif kinds == {tuple} and options.need_a_table:
        table, options = Table(_rows(value), []), options._replace(column=options.column or 1)
    elif value and options.need_a_table:
        raise WordFileError("a column, a header or weights need JSON objects, not a list of words")
    else:
        entries = [_cell(item[0] if kinds == {tuple} else item) for item in value]
        check_lengths(entries)
        return batches_of(entries)
    return table_batches(table._replace(place=partial(_place, source)), options, notes)


def _skip(source: str, at: int) -> int:
    between = _BETWEEN_VALUES.match(source, at)
    return between.end() if between else at


def _parse(source: str, notes: list[str]) -> list[Any]:
    """All the values in the source, of which JSON lines have many."""
    values, at, depth = [], _skip(source, 0), 0
    for bracket in _NEXT_BRACKET.finditer(source, at):
        if (depth := depth + 1 if bracket[1] else max(depth - 1, 0)) > DEPTH_LIMIT:
            raise WordFileError(f"the JSON is nested too deeply: the limit is {DEPTH_LIMIT} levels")
    source, has_last_comma = _LAST_COMMA.subn(" ", source)
    if has_last_comma:
        notes.append("passed over the comma after the last item, which JSON does not allow")
    decoder = json.JSONDecoder(object_pairs_hook=_Object, parse_int=Number, parse_float=Number)
    try:
        while at < len(source):
            value, end = decoder.raw_decode(source, at)
            values.append(value)
            at = _skip(source, end)
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
        raise WordFileError(
            f"line {error.lineno:,}, column {error.colno:,} is not valid JSON: {cause}; "
            "if it is source code, end its name in .js or .py"
        ) from None
    return values


def _is_nested(value: Any) -> bool:
    return isinstance(value, list | _Object)


def _unwrapped(wrapper: _Object, options: Options, notes: list[str]) -> tuple[Any, Options]:
    """The one list in an object, or the one that `column` names."""
    nested = [(key, value) for key, value in wrapper if _is_nested(value)]
    named = [pair for pair in nested if name_of(pair[0]) == name_of(str(options.column or "\0"))]
    choices = named or [pair for pair in nested if type(pair[1]) is list] or nested
    if len(choices) > 1:
        raise WordFileError(
            f"the JSON has words nested under several keys, such as {quoted(choices[0][0])} and "
            f"{quoted(choices[1][0])}; choose one with --column"
        )
    notes.append(f"read only what the JSON has under {quoted(choices[0][0])}")
    return choices[0][1], options._replace(column=None) if named else options


def _of_objects(objects: list[_Object], options: Options) -> Table:
    counts = Counter(key for pairs in objects[:HEAD_ROWS] for key, _ in pairs)
    keys = list(filter(dict(counts.most_common(_MOST_KEYS)).__contains__, counts))
    rows = _rows([record.get(key, "") for key in keys] for record in map(dict, objects))
    head = list(islice(rows, HEAD_ROWS))
    is_chosen = options.column or options.split or set(map(name_of, keys)) & set(WORD_NAMES)
    # Keys have no order, so the first of several is no likelier than the others.
    if not is_chosen and len(columns := word_columns(head)) > 1:
        examples = " or ".join(quoted(keys[column - 1]) for column in columns[:2])
        raise WordFileError(f"several keys hold words; give --column one, such as {examples}")
    return Table(chain(head, rows), keys)


def _rows(items: Iterable[Iterable[Any]]) -> Iterator[Row]:
    return (Row(number, list(map(_cell, item))) for number, item in enumerate(items, 1))


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value if isinstance(value, Number) else value.strip()
    # Brackets keep null, true and NaN from passing for words.
    return "<nested>" if _is_nested(value) else f"<{json.dumps(value)}>"


def _place(source: str, item: int, entry: str) -> str:
    """`json` keeps no positions, but an entry that stands once can be found again."""
    for written in (json.dumps(entry, ensure_ascii=False), json.dumps(entry)):
        if entry and source.count(written) == 1:
            line = source.count("\n", 0, source.index(written)) + 1
            return f"line {line:,}, item {item:,}"
    return f"item {item:,}"
