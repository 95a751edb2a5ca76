"""Tell a table from a plain list, find what separates its fields, and split it into rows."""

import csv
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from itertools import chain, islice
from typing import NamedTuple, TypeAlias, TypeVar

from puzzlecore.alphabet._collect import Batch
from puzzlecore.alphabet._files.text import Text
from puzzlecore.alphabet._files.unpack import CHUNK_SIZE
from puzzlecore.alphabet._files.weights import is_numeric
from puzzlecore.alphabet._spelling import is_word

T = TypeVar("T")

_SAMPLE_LINES = 4000  # Spread over the file, so that a long preface does not decide its form.
_LINES_IN_A_ROW = 50  # A quote that is still open after this many lines is only a character.
_DELIMITERS = ";,|:="  # The earlier wins a tie: beside semicolons, a comma is a decimal mark.
_TABLE_SUFFIXES = {".csv": ",", ".tsv": "\t"}
_COMMENT = re.compile(r"(?<!\S)#.*")
_COMMENT_LINE = re.compile(r"^ *#(?![,;\t|]).*", re.MULTILINE)  # A column may be called #.
_UNDERLINED = re.compile(r"\A\s*+(.++)\n *+(={3,}|-{3,}) *+$", re.MULTILINE)
_QUOTED = re.compile(r'"[^"]*"')
_SPACES = re.compile(r"[^\S\n](?<!\d[\xa0\u202f](?=\d))[^\S\n]*")  # Not those inside a number.


class Spaced(Enum):
    """Tables with only spaces between fields. Beside a number, a phrase is one field."""

    FIELDS = 0
    NUMBER_FIRST = 1
    NUMBER_LAST = 2


Separator: TypeAlias = str | Spaced


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def plain_batches(text: Text) -> Iterator[Batch]:
    for index, block in enumerate(text.blocks()):
        if index == 0:  # Joined to its underline, a title of one word is skipped like any other.
            block = _UNDERLINED.sub(r"\1 \2", block)
        yield Batch(list(map(str.strip, _uncommented(block).split("\n"))))


def _uncommented(block: str) -> str:
    return _COMMENT.sub("", block) if "#" in block else block


def find_separator(text: Text) -> Separator | None:
    """What stands between the fields of most lines. None for one word a line."""
    lines = _sample(text)
    by_name = _TABLE_SUFFIXES.get(text.content.suffix)
    bare = [_QUOTED.sub("quoted", line) for line in lines]
    if most(bare, lambda line: "\t" in line):
        return "\t"
    delimiters = [mark for mark in _DELIMITERS if _is_delimiter(mark, bare, by_name is not None)]
    if delimiters:
        return max(delimiters, key=lambda mark: _regularity(mark, bare))
    spaced = [_SPACES.split(line) for line in bare]
    if most(spaced, lambda fields: len(fields) == 2 and is_numeric(fields[1])):
        return Spaced.NUMBER_LAST
    if most(spaced, lambda fields: len(fields) == 2 and is_numeric(fields[0])):
        return Spaced.NUMBER_FIRST
    if by_name is None and most(spaced, lambda fields: len(fields) > 1):
        return Spaced.FIELDS
    return by_name or ("," if most(lines, _QUOTED.fullmatch) else None)


def _sample(text: Text) -> list[str]:
    each = 1 + _SAMPLE_LINES * CHUNK_SIZE // max(text.content.size, CHUNK_SIZE)
    lines = (line for block in text.blocks() for line in block.split("\n", each)[:each])
    return [line for line in (_uncommented(line).strip() for line in lines) if line]


def most(items: list[T], test: Callable[[T], object]) -> bool:
    return 2 * sum(1 for item in items if test(item)) > len(items)


def _is_delimiter(mark: str, lines: list[str], named_as_table: bool) -> bool:
    """Whether the mark separates fields, and is not the punctuation of definitions or numbers."""

    def separates(line: str) -> bool:
        first, *others = line.split(mark)
        if not others:
            return False
        if named_as_table or " " not in first.strip():
            return True
        return not others[0].startswith(" ") and any(map(is_word, others))

    return most(lines, separates)


def _regularity(mark: str, lines: list[str]) -> int:
    """How many lines have the usual number of fields."""
    return max(Counter(line.count(mark) for line in lines if mark in line).values())


def rows_of(text: Text, separator: Separator) -> Iterator[Row]:
    """The rows that hold something, with no padding around their cells."""
    if isinstance(separator, Spaced):
        blocks = (_SPACES.sub(" ", _uncommented(block)) for block in text.blocks())
        rows = _split_at_spaces(_lines(blocks), separator)
    else:
        blocks = (_COMMENT_LINE.sub("", block) for block in text.blocks())
        rows = _split_at(_lines(blocks), separator)
    for line, cells in rows:
        cells = list(map(str.strip, cells))
        if any(cells):
            yield Row(line, cells)


def _lines(blocks: Iterable[str]) -> Iterator[str]:
    return chain.from_iterable(block.split("\n") for block in blocks)


def _split_at_spaces(lines: Iterator[str], form: Spaced) -> Iterator[tuple[int, list[str]]]:
    split = str.rsplit if form is Spaced.NUMBER_LAST else str.split
    most_splits = -1 if form is Spaced.FIELDS else 1
    for number, line in enumerate(map(str.strip, lines), 1):
        yield number, split(line, " ", most_splits)


def _split_at(lines: Iterator[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Split as CSV, but let no stray quote swallow the lines after it."""
    window = deque(islice(lines, _LINES_IN_A_ROW))
    number = 1
    while window:
        used, cells = 1, window[0].split(delimiter)
        if '"' in window[0]:
            ahead = (line + "\n" for line in window)
            reader = csv.reader(ahead, delimiter=delimiter, skipinitialspace=True, strict=True)
            try:
                cells = next(reader)
                used = reader.line_num
            except csv.Error:
                cells = [cell.strip().strip('"') for cell in cells]
        yield number, cells
        number += used
        for _ in range(used):
            window.popleft()
        window.extend(islice(lines, used))
