"""Tables in text: find what separates the fields, and split the lines into rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from enum import Enum
from itertools import chain

from puzzlecore.alphabet._files.header import Row, most
from puzzlecore.alphabet._files.options import Options
from puzzlecore.alphabet._files.table import Table
from puzzlecore.alphabet._files.text import COMMENT, Text
from puzzlecore.alphabet._files.weights import is_numeric
from puzzlecore.alphabet._spelling import is_word

_SAMPLE_LINES = 4000  # Spread out, so that a long preface does not decide the form.
_DELIMITERS = ";,|:="  # The earlier wins a tie: beside semicolons, a comma is a decimal mark.
_BY_SUFFIX = {".csv": ",", ".tsv": "\t"}
_COMMENT_LINE = re.compile(r" *+#(?![,;\t|])")  # A column may be called #.
_QUOTED = re.compile(r'(?<![^\s,;|:=])"(?:[^"]|"")*+"(?= *+(?![^\n\t,;|:=]))')
_SPACES = re.compile(r"[^\S\n](?<!\d[\xa0\u202f](?=\d))[^\S\n]*")  # Not those inside a number.


class Spaced(Enum):
    """Tables with only spaces between fields. Beside a number, a phrase is one field."""

    FIELDS = 0
    NUMBER_FIRST = 1
    NUMBER_LAST = 2


def sample(text: Text) -> list[str]:
    """Lines that hold something. A quoted cell stands as one word in quotes."""
    lines = _QUOTED.sub('"quoted"', text.head).split("\n")
    lines = [line for line in map(str.strip, lines) if line and line[0] != "#"]
    return [COMMENT.sub("", line).strip() for line in lines[:: 1 + len(lines) // _SAMPLE_LINES]]


def find_separator(lines: list[str], suffix: str, options: Options) -> str | Spaced | None:
    """What stands between the fields of most lines. None for one word a line."""
    by_name = _BY_SUFFIX.get(suffix)
    if most("\t" in line for line in lines):
        return "\t"
    regular_lines = {  # How many have the usual number of fields.
        mark: max(Counter(line.count(mark) for line in lines if mark in line).values())
        for mark in _DELIMITERS
        if most(_separates(mark, line, by_name) for line in lines)
    }
    if regular_lines:
        return max(regular_lines, key=regular_lines.__getitem__)
    spaced = list(map(_SPACES.split, lines))
    for form, column in ((Spaced.NUMBER_LAST, 1), (Spaced.NUMBER_FIRST, 0)):
        if most(len(fields) == 2 and is_numeric(fields[column]) for fields in spaced):
            return form
    if by_name or most(line == '"quoted"' for line in lines):
        return by_name or ","
    if most(len(fields) > 1 for fields in spaced):
        return Spaced.FIELDS
    return Spaced.NUMBER_LAST if options.weights else "\t" if options.need_a_table else None


def _separates(mark: str, line: str, by_name: str | None) -> bool:
    """Whether the mark separates fields, and is not the punctuation of definitions or numbers."""
    first, *others = line.split(mark)
    if not others or by_name or " " not in first.strip():
        return bool(others)
    return not others[0].startswith(" ") and any(is_word(cell.strip('"')) for cell in others)


def table(text: Text, separator: str | Spaced, notes: list[str]) -> Table:
    if isinstance(separator, Spaced):
        return Table(_spaced_rows(text, separator), is_spaced=True)
    rows = rows_of(text, separator, separator == "\t", notes)
    return Table(rows, decimal_mark="," if separator == ";" else ".")


def _spaced_rows(text: Text, form: Spaced) -> Iterator[Row]:
    split = str.rsplit if form is Spaced.NUMBER_LAST else str.split
    blocks = (_SPACES.sub(" ", COMMENT.sub("", block)) for block in text.blocks())
    for number, line in enumerate(chain.from_iterable(block.split("\n") for block in blocks), 1):
        cells = split(line.strip(), " ", -1 if form is Spaced.FIELDS else 1)
        # Where the number comes first, a line that lacks it still has its word.
        yield Row(number, ["", *cells] if form is Spaced.NUMBER_FIRST and not cells[1:] else cells)


def rows_of(text: Text, delimiter: str, is_tsv: bool, notes: list[str]) -> Iterator[Row]:
    """The records of one CSV reader, in which a stray quote swallows no rows."""
    lines = _Lines(text)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    has_note = False
    while True:
        try:
            if (cells := next(reader, None)) is None:
                return
            # In a TSV a quote is as often a character, so no cell may hold what looks like rows.
            if is_tsv and len(lines.taken) > 1 and _holds_rows(cells):
                raise csv.Error
        except csv.Error:
            number, line = lines.taken[0]
            cells = [cell.strip().strip('"') for cell in line.split(delimiter)]
            lines.again += reversed(lines.taken[1:])
            if not has_note:
                notes.append(f"line {number:,} has the first stray quote, which opens no cell")
                has_note = True
        yield Row(lines.taken[0][0], list(map(str.strip, cells)))
        lines.taken.clear()


def _holds_rows(cells: list[str]) -> bool:
    return any("\n" in cell and ("\t" in cell or len(cells) == 1) for cell in cells)


class _Lines(Iterator[str]):
    """Lines for a CSV reader, less the comments between its records."""

    def __init__(self, text: Text) -> None:
        self._lines = enumerate(text.lines(), 1)
        self.taken: list[tuple[int, str]] = []  # For the record that is being read.
        self.again: list[tuple[int, str]] = []  # Those that a stray quote ran over, last first.

    def __next__(self) -> str:
        if self.taken and self.again:  # A cell may not run over them again: that is quadratic.
            raise StopIteration
        while True:
            number, line = self.again.pop() if self.again else next(self._lines)
            if self.taken or not ("#" in line and _COMMENT_LINE.match(line)):
                self.taken.append((number, line))
                return line + "\n"
