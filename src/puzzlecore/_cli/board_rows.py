"""Recognise the rows of boards. A row is a line, or the inside of a pair of brackets."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from puzzlecore._arguments import quoted
from puzzlecore._cli.board_text import (
    PLAIN,
    RULE,
    fault,
    size_of,
    squares,
    without_prose,
)
from puzzlecore.queens._board import LARGEST_BOARD

_KEYS = ("board", "solution", "queens", "q")  # In JSON. The plural holds one board or more.
_WRAPPERS = re.compile(r"(?:Board|(?:np\.)?array)(?=\()|dtype=\w{1,8}|array1d(\()[0-9.]{4,20},")
_NUMPY_SCALAR = re.compile(r"np\.(?:u?int|float)\d{1,2}\(([0-9.]{1,32})\)")
_PUNCTUATION = str.maketrans("({)}'“”‘’", '[[]]"""""')
_SEPARATORS = str.maketrans(',;|\t"', "     ")
_INDEX_HEADER = re.compile(r'"*(?:id|index|no|solution)?"*,', re.IGNORECASE)
_WHOLE_NUMBERS = re.compile("(?: *+[0-9]{1,32}+(?![0-9]))*+ *")
_DECIMAL = re.compile(r"[0-9]{1,32}(?:\.[0-9]{0,32})?(?:[eE]\+?[0-9]{1,3})?")
_SQUARE = re.compile("Q?([a-zA-Z])([0-9]{1,2})")
_RANK = "(?:[Qq]|[1-9][0-9]?+){1,99}+"
_FEN = re.compile(f"({_RANK}(?:/{_RANK}){{2,98}})(?: [wb](?: .*)?)?")


# A "board" is whole. A row of the next five forms joins its like, up to one of any other form.
Form = Literal["board", "grid", "bits", "number", "pair", "square", "prose", "end"]


class Row(NamedTuple):
    line: int
    form: Form
    cells: list[str]  # Prose has some only if they may name a table's columns, after its index.
    rules_above: int = 0


def rows_in(records: Iterable[tuple[int, str]]) -> Iterator[Row]:
    rules = 0
    for line, text in records:
        if RULE.fullmatch(text):
            rules += "+" not in text and "|" not in text  # Those frame a grid, and part nothing.
            continue
        rest = text if PLAIN.fullmatch(text) else without_prose(_unwrapped(line, text))
        if rest is None:
            yield Row(line, "prose", text.split(",")[1:] if _INDEX_HEADER.match(text) else [])
        elif rest.strip(',;|\t" '):
            for row in (_bracketed if "[" in rest else _unbracketed)(line, rest):
                yield row._replace(rules_above=rules) if rules else row


def _unwrapped(line: int, text: str) -> str:
    """Drop the syntax of JSON, Python, NumPy and MiniZinc, and make all brackets square."""
    if re.match(r"[\[ ]*\{", text) and ":" in text:
        text = _boards_in_json(line, text)
    if "[|" in text:
        text = text.replace("[|", "[[").replace("|]", "]]").replace("|", "][")
    text = re.sub(r"\b[Ff]alse\b", "0", re.sub(r"\b[Tt]rue\b", "1", text))
    return _WRAPPERS.sub(r"\1", _NUMPY_SCALAR.sub(r"\1", text)).translate(_PUNCTUATION)


def _boards_in_json(line: int, text: str) -> str:
    try:
        value, boards = json.loads(text), []
        for record in value if isinstance(value, list) else [value]:
            items = record.items() if isinstance(record, dict) else ()
            named = [
                each
                for key, each in items
                if key in _KEYS or (key.removesuffix("s") in _KEYS and each)
            ]
            boards.append([each for each in named if isinstance(each, list)])
        if all(boards):
            return json.dumps(boards, ensure_ascii=False)
    except (ValueError, RecursionError):
        raise fault(line, "this is not valid JSON") from None
    raise fault(line, 'the JSON has no list under the key "board"')


def _bracketed(line: int, text: str) -> Iterator[Row]:
    """Rows join only their siblings, unless each has a line to itself."""
    if rest := re.sub(r"\[[^][]*\]", "", text).translate(_SEPARATORS).strip("[] ."):
        raise fault(line, f"{quoted(rest)} stands outside the brackets of a board")
    end = Row(line, "end", [])
    ends = [end] if text.count("[") > 1 else []
    for siblings in re.findall(r"(?:\[[^][]*\][^][]*)++", text):
        yield from ends
        for inside in re.findall(r"\[([^][]*)\]", siblings):
            strings = re.findall(r'"([^"]*)"', inside) if '"' in inside else []
            if strings and all(len(each) > 1 and "Q" in squares(each) for each in strings):
                yield from [end, *(Row(line, "grid", squares(each)) for each in strings), end]
            else:
                for row in _unbracketed(line, inside):
                    yield row._replace(form="board") if row.form == "number" else row
    yield from ends


def _unbracketed(line: int, text: str) -> list[Row]:
    spaced, end = text.translate(_SEPARATORS), Row(line, "end", [])
    words = spaced.split(maxsplit=LARGEST_BOARD)
    size_of(line, words)
    if not _WHOLE_NUMBERS.fullmatch(spaced):
        if "Q" in text and (cells := squares(text)):
            return [Row(line, "grid", cells)]
        if fen := _FEN.fullmatch(text):
            ranks = re.sub("[0-9]{1,2}", lambda gap: "." * int(gap[0]), fen[1].upper()).split("/")
            return [end, *(Row(line, "grid", list(rank)) for rank in ranks), end]
        if words and all(map(_SQUARE.fullmatch, words)):
            named = [Row(line, "square", list(each)) for each in _SQUARE.findall(text)]
            return named if len(named) == 1 else [end, *named, end]
        # Spreadsheets and NumPy write 3 as 3.0, as 3. or as 3.000e+00.
        others = [w for w in words if not (_DECIMAL.fullmatch(w) and float(w).is_integer())]
        if others and (cells := squares(text)):
            return [Row(line, "grid", cells)]
        if others:
            strange = next((word for word in others if not squares(word)), others[0])
            raise fault(line, f"{quoted(strange)} is neither a column nor squares such as Q and .")
        words = [str(int(float(word))) for word in words]
    if len(words) > 1 and re.search(r'[,;|][ "]*[,;|]', text.strip(',;|" \t')):
        raise fault(line, "a cell in the middle of this row is empty")
    return [Row(line, form_of(words), words)]


def form_of(numbers: list[str]) -> Form:
    if len(numbers) in (1, 2):
        return "number" if len(numbers) == 1 else "pair"
    return "bits" if numbers and {"0", "1"}.issuperset(numbers[1:]) else "board"
