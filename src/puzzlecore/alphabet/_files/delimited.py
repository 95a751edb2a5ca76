"""Tables in text: CSV, TSV, Anki's exports, and fields between spaces."""

import csv
import html
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from puzzlecore.alphabet._files.header import Row, most
from puzzlecore.alphabet._files.table import Table
from puzzlecore.alphabet._files.text import COMMENT, Text
from puzzlecore.alphabet._files.weights import is_numeric
from puzzlecore.alphabet._lists.collect import Batch
from puzzlecore.alphabet._lists.spelling import is_word

_SAMPLE_LINES = 4000  # Spread out, so that a long preface does not decide the form.
_DELIMITERS = ";,|:="  # The earlier wins a tie: beside semicolons, a comma is a decimal mark.
_COMMENT_LINE = re.compile(r" *+#(?![,;\t|])")  # A column may be called #.
_QUOTED = re.compile(r'(?<![^\s,;|:=])"(?:[^"]|"")*+"(?= *+(?![^\n\t,;|:=]))')
_SPACES = re.compile(r"[^\S\n](?<!\d[\xa0\u202f](?=\d))[^\S\n]*")  # Not those inside a number.

_ANKI_SETTING = re.compile(r"^#(separator|html|columns|\w+ column):(.+)", re.MULTILINE)
_SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "colon": ":", "space": " "}
_SEPARATORS |= {mark: mark for mark in _SEPARATORS.values()}
_BREAK = re.compile(r"</?(?:br|div|p|li)\b[^<>]*+>|\[sound:[^\[\]]*+\]", re.IGNORECASE)
_TAG = re.compile(r"<[^<>]*+>|(?<=&#\d{9})\d+")  # And digits that overflow `unescape`.


def read(text: Text) -> Iterator[Batch] | None:
    lines = _QUOTED.sub('"quoted"', text.head).split("\n")  # No mark in quotes is a delimiter.
    lines = [line for line in map(str.strip, lines) if line and line[0] != "#"]
    lines = [COMMENT.sub("", line).strip() for line in lines[:: 1 + len(lines) // _SAMPLE_LINES]]
    by_name = {".csv": ",", ".tsv": "\t"}.get(text.content.suffix)
    spaced = list(map(_SPACES.split, lines))
    pairs = (at for at in (1, 0) if most(len(row) == 2 and is_numeric(row[at]) for row in spaced))
    number_at = next(pairs, None)
    delimiter = _delimiter(lines, by_name) or (by_name if number_at is None else None)
    if not delimiter and most(len(row) > 1 for row in spaced):
        table = Table(_spaced_rows(text, number_at), is_spaced=True)
    elif delimiter or text.options.need_a_table:
        rows = _rows(text, delimiter or "\t", is_tsv=delimiter in ("\t", None))
        table = Table(rows, decimal_mark="," if delimiter == ";" else ".")
    else:
        return None
    return table.batches(text.options, text.notes)


def read_anki(text: Text) -> Iterator[Batch] | None:
    """An export by Anki: a table below lines such as `#separator:tab` and `#deck column:2`."""
    settings = dict(_ANKI_SETTING.findall(text.head))
    if settings.keys().isdisjoint(["separator", "html"]):
        return None
    separator = _SEPARATORS.get(settings.get("separator", "").lower(), "\t")
    not_fields = {number.strip() for name, number in settings.items() if name.endswith(" column")}
    has_html = settings.get("html", "").strip().lower() == "true"

    def field(number: int, cell: str) -> str:
        cell = html.unescape(_TAG.sub("", _BREAK.sub(" ", cell))).strip() if has_html else cell
        return "" if str(number) in not_fields else cell

    records = _rows(text, separator, is_tsv=False)
    rows = (Row(line, [field(*each) for each in enumerate(cells, 1)]) for line, cells in records)
    names = settings["columns"].split(separator) if "columns" in settings else []
    return Table(rows, names).batches(text.options, text.notes)


def _delimiter(lines: list[str], by_name: str | None) -> str | None:
    if most("\t" in line for line in lines):
        return "\t"
    regular_lines = {  # How many have the usual number of fields.
        mark: max(Counter(line.count(mark) for line in lines if mark in line).values())
        for mark in _DELIMITERS
        if most(_separates(mark, line, by_name) for line in lines)
    }
    for_one_column = "," if most(line == '"quoted"' for line in lines) else None
    return max(regular_lines, key=regular_lines.__getitem__, default=for_one_column)


def _separates(mark: str, line: str, by_name: str | None) -> bool:
    """Whether the mark separates fields, and is not the punctuation of definitions or numbers."""
    first, *others = line.split(mark)
    if not others or by_name or " " not in first.strip():
        return bool(others)
    return not others[0].startswith(" ") and any(is_word(cell.strip('"')) for cell in others)


def _spaced_rows(text: Text, number_at: int | None) -> Iterator[Row]:
    """Beside a column of numbers, a phrase is one field."""
    split = str.rsplit if number_at == 1 else str.split
    blocks = (_SPACES.sub(" ", COMMENT.sub("", block)) for block in text.blocks())
    for number, line in enumerate(chain.from_iterable(block.split("\n") for block in blocks), 1):
        cells = split(line.strip(), " ", -1 if number_at is None else 1)
        # Where the number comes first, a line that lacks it still has its word.
        yield Row(number, ["", *cells] if number_at == 0 and not cells[1:] else cells)


def _rows(text: Text, delimiter: str, is_tsv: bool) -> Iterator[Row]:
    """The records of one CSV reader, in which a stray quote swallows no rows."""
    lines = enumerate(chain.from_iterable(block.split("\n") for block in text.blocks()), 1)
    taken: list[tuple[int, str]] = []  # For the record that is being read.
    again: list[tuple[int, str]] = []  # The line at which a stray quote ended.

    def uncommented() -> Iterator[str]:
        for number, line in chain(again, lines):
            if taken or not ("#" in line and _COMMENT_LINE.match(line)):
                taken.append((number, line))
                yield line + "\n"

    while True:
        reader = csv.reader(uncommented(), delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                # In a TSV a quote is as often a character, so no cell may look like rows.
                broken = (cell for cell in cells if "\n" in cell)
                if is_tsv and taken[1:] and any("\t" in cell or not cells[1:] for cell in broken):
                    raise csv.Error
                yield Row(taken[0][0], list(map(str.strip, cells)))
                taken.clear()
            return
        except csv.Error:
            text.note_once(taken[0][0], "has the first stray quote, which opens no cell")
            again = [taken.pop()] if taken[1:] else []
            for number, line in taken:
                if not _COMMENT_LINE.match(line):
                    yield Row(number, [cell.strip().strip('"') for cell in line.split(delimiter)])
            taken.clear()
