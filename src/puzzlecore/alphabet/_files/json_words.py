"""JSON: a list of words, or an object from word to weight."""

import json
import re
from collections.abc import Iterator
from typing import Any, cast

from puzzlecore._arguments import quoted
from puzzlecore._errors import WordFileError
from puzzlecore.alphabet._collect import BATCH_SIZE, Batch
from puzzlecore.alphabet._files.text import LINE_LIMIT, Text
from puzzlecore.alphabet._files.weights import exact_weight, parse_weight

# Comments and code fences come along when JSON is copied from a page.
_PREAMBLE = re.compile(r"(?:\s*+(?://|#|```).*+)*+\s*+")
_OPENING = re.compile(r"""[\[{]\s*+(["'\[\]{}]|\d+\s*,)""")
_LAST_COMMA = re.compile(r",(?=\s*+[\]}][\s`]*+\Z)")
_FORMS = "JSON must be a list of words, or an object from word to weight"


class _Number(str):
    """A number as it was written, so that none is rounded."""


class _Object(list[tuple[str, Any]]):
    """An object's pairs, so that a repeated key is not lost."""


def is_json(text: Text) -> bool:
    head = next(text.pieces())
    start = _start(head)
    if text.content.suffix == ".json":
        return head.startswith(("[", "{"), start)
    return _OPENING.match(head, start) is not None


def json_batches(text: Text, weighted: bool) -> Iterator[Batch]:
    source = "".join(text.pieces())
    value = _parse(source)
    is_object = isinstance(value, _Object)
    if weighted and value and not is_object:
        raise WordFileError("--weights needs a JSON object from word to weight, not a list")
    for first in range(0, len(value), BATCH_SIZE):
        items = value[first : first + BATCH_SIZE]
        if any(isinstance(item[1] if is_object else item, list) for item in items):
            raise WordFileError(f"{_FORMS}, with nothing nested inside")
        entries = [item[0] if is_object else _as_written(item) for item in items]
        if len(longest := max(entries, key=len)) > LINE_LIMIT:
            raise WordFileError(f"the entry {quoted(longest)} is longer than the limit of 64 KiB")
        weights = [_weight(source, *item) for item in items] if weighted else None
        yield Batch([entry.strip() for entry in entries], weights)


def _start(source: str, at: int = 0) -> int:
    preamble = _PREAMBLE.match(source, at)
    return preamble.end() if preamble else at


def _parse(source: str) -> list[Any]:
    decoder = json.JSONDecoder(
        object_pairs_hook=_Object, parse_int=_Number, parse_float=_Number, parse_constant=_Number
    )
    try:
        value, end = decoder.raw_decode(_LAST_COMMA.sub(" ", source), _start(source))
        if (after := _start(source, end)) < len(source):
            raise json.JSONDecodeError("More follows its end", source, after)
    except RecursionError:
        raise WordFileError(f"the JSON is nested too deeply; {_FORMS}") from None
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
        raise WordFileError(
            f"line {error.lineno:,}, column {error.colno:,} is not valid JSON: {cause}"
        ) from None
    return cast(list[Any], value)


def _as_written(item: str | bool | None) -> str:
    if type(item) is str:
        return item
    # Brackets keep null, true and NaN from passing for words.
    return f"<{item if isinstance(item, str) else json.dumps(item)}>"


def _weight(source: str, word: str, value: str | bool | None) -> int:
    written = value.strip() if isinstance(value, str) else json.dumps(value)
    try:
        return exact_weight(written) if isinstance(value, _Number) else parse_weight(written)
    except ValueError as error:
        problem = f"the weight {quoted(written)} of {quoted(word)} {error}"
    keys = "|".join(re.escape(json.dumps(word, ensure_ascii=escaped)) for escaped in (False, True))
    if found := re.search(rf'({keys})\s*:\s*"?{re.escape(written)}', source):
        line = source.count("\n", 0, found.start()) + 1
        problem = f"line {line:,}: {problem}"
    raise WordFileError(problem)
