"""JSON and JSON lines, as people copy them from pages."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from typing import Any

from puzzlecore._files.numerals import Stored
from puzzlecore._files.source import Source

DEPTH_LIMIT = 100
BETWEEN_VALUES = re.compile(r"\s*+(?>(?:(?://|#|```).*+\s*+)*)")  # Comments and code fences.
_LAST_COMMA = re.compile(r",(?=\s*+[\]}][\s`]*+\Z)")
_NOT_BRACKETS = re.compile(r'"[^"\n]*+"?|[^][{}"]++')


def json_values(text: str, source: Source) -> Iterator[Any]:
    """Each value. An object is a tuple of pairs, so that a repeated key is not lost."""
    source.check_count(sum(map(text.count, ",[{\n")), "values")
    brackets = _NOT_BRACKETS.sub("", text.replace("\\\\", "").replace('\\"', ""))
    if max(accumulate(1 if each in "[{" else -1 for each in brackets), default=0) > DEPTH_LIMIT:
        raise ValueError(f"the JSON is nested too deeply: the limit is {DEPTH_LIMIT} levels")
    text, has_last_comma = _LAST_COMMA.subn(" ", text)
    if has_last_comma:
        source.notes.append("passed over the comma after the last item, which JSON does not allow")
    number, at = lru_cache(Stored), 0
    decoder = json.JSONDecoder(object_pairs_hook=tuple, parse_int=number, parse_float=number)
    try:
        while (gap := BETWEEN_VALUES.match(text, at)) and gap.end() < len(text):
            value, at = decoder.raw_decode(text, gap.end())
            yield value
    except RecursionError:
        raise ValueError("the JSON is nested too deeply") from None
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
        problem = f"line {error.lineno:,}, column {error.colno:,} is not valid JSON: {cause}"
        raise ValueError(f"{problem}; if it is code, end its name in .js or .py") from None
