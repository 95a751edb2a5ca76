"""Lines to rows: fields between separators, with CSV's quotes, or between spaces."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

SPACE = "space"  # The separator that stands for runs of white space.
COMMENT = re.compile(r"(?<!\S)#.*")
RECORD_LIMIT = 1 << 20  # In characters, for a row whose quoted cells hold line breaks.
_SAMPLE_LINES = 4000  # Spread out, so that a long preface does not decide the separator.
_COMMENT_LINE = re.compile(r" *#(?![,;\t|]|(N/A|[A-Z/0]+[!?]))")  # Not a column # or a cell #N/A.
_QUOTED = re.compile(r'(?<![^\s,;|:=])"(?>[^"]*(?:""[^"]*)*)"(?= *(?![^\n\t,;|:=]))')
_SPACED_CELL = re.compile(r'"([^"\s][^"]*)"(?!\S)|((?:\d[\xa0\u202f](?=\d)|\S)+)')
_NUMBER_LAST = re.compile(r"\s[-+]?\d+(,\d+|(,\d\d\d?)+(\.\d+)?)$")


class Row(NamedTuple):
    line: int  # From 1: the line on which it starts, or its number in a sheet.
    cells: list[str]  # With no padding.

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def filled(self) -> list[str]:
        return list(filter(None, self.cells))


def most(answers: Iterable[object]) -> bool:
    return sum(1 if answer else -1 for answer in answers) > 0


def likely_separator(head: str, suffix: str, marks: str) -> str | None:
    """A tab, else the most regular of the marks, else SPACE; None if most lines are one field.

    The earlier mark wins a tie.
    """
    lines = _QUOTED.sub('"quoted"', head).split("\n")  # No mark in quotes is a separator.
    lines = [line.strip(" ") for line in lines if line.strip() and not _COMMENT_LINE.match(line)]
    lines = [re.sub(" #.*", "", line).strip() for line in lines[:: 1 + len(lines) // _SAMPLE_LINES]]
    by_name = {".csv": ",", ".tsv": "\t"}.get(suffix)
    if most("\t" in line for line in lines):
        return "\t"
    regular_lines = {  # How many have the usual number of fields.
        mark: max(Counter(line.count(mark) for line in lines if mark in line).values())
        for mark in marks
        if most(mark in line and (by_name or not _is_punctuation(mark, line)) for line in lines)
    }
    if regular_lines or most(line == '"quoted"' for line in lines):
        return max(regular_lines, key=regular_lines.__getitem__, default=",")
    has_numbers = most(re.search(r"^[\d.,]+\s|\s[\d.,]+$", line) for line in lines)
    is_spaced = most(len(line.split(None, 1)) > 1 for line in lines)
    return SPACE if has_numbers or (is_spaced and not by_name) else by_name


def _is_punctuation(mark: str, line: str) -> bool:
    """Whether the line's first such mark belongs to a sentence or to a number."""
    before, _, after = line.partition(mark)
    return " " in before.strip() and (after.startswith(" ") or bool(_NUMBER_LAST.search(line)))


def split_rows(lines: Iterator[tuple[int, str]], separator: str, notes: list[str]) -> Iterator[Row]:
    """A row for each record, blank ones too. A line that starts with # is a comment."""
    again: list[tuple[int, str]] = []  # What a stray quote swallowed, last line first.
    plain_until = 0  # Up to this line, quotes are no more than characters.
    while numbered := (again.pop() if again else next(lines, None)):
        number, line = numbered
        if "#" in line and _COMMENT_LINE.match(line):
            continue
        if separator == SPACE:
            is_plain = line.isascii() and '"' not in line
            cells = line.split() if is_plain else list(map("".join, _SPACED_CELL.findall(line)))
        elif '"' not in line:
            cells = list(map(str.strip, line.split(separator)))
        elif number <= plain_until:
            cells = [cell.strip().strip('"') for cell in line.split(separator)]
        elif not (cells := _record(taken := [numbered], lines, separator)):
            if not plain_until:
                notes.append(f"line {number:,} has the first stray quote, which opens no cell")
            again, plain_until = taken[::-1], max(number, taken[-1][0] - 1)
            continue
        yield Row(number, cells)


def _record(taken: list[tuple[int, str]], lines: Iterator[tuple[int, str]], mark: str) -> list[str]:
    """The cells of the record that starts on the taken line, or none if it has a stray quote."""

    def continued() -> Iterator[str]:
        yield taken[0][1] + "\n"
        length = 0
        for numbered in lines:
            taken.append(numbered)
            if (length := length + len(numbered[1]) + 1) > RECORD_LIMIT:
                raise ValueError(f"line {taken[0][0]:,}: a row is longer than the limit of 1 MiB")
            yield numbered[1] + "\n"

    try:
        cells = next(csv.reader(continued(), delimiter=mark, skipinitialspace=True, strict=True))
    except csv.Error as error:
        if "limit" in str(error) and _is_closed(taken, lines, mark):
            limit = f"the limit of {csv.field_size_limit():,} characters"
            raise ValueError(f"line {taken[0][0]:,}: a cell is longer than {limit}") from None
        return []
    # In a TSV a quote is as often a character, so no cell may look like rows.
    broken = (cell for cell in cells if "\n" in cell)
    is_stray = mark == "\t" and taken[1:] and any("\t" in cell or not cells[1:] for cell in broken)
    return [] if is_stray else list(map(str.strip, cells))


def _is_closed(taken: list[tuple[int, str]], lines: Iterator[tuple[int, str]], mark: str) -> bool:
    """Whether the next quote ends a cell, which shows that the one before it was not stray."""
    if (are_rows := most(mark in line for _, line in taken)) and mark == "\t":
        return False
    ahead = islice(lines, RECORD_LIMIT)
    while '"' not in (last := taken[-1][1].replace('""', "")) and (numbered := next(ahead, None)):
        taken.append(numbered)
    is_end = re.match(rf'[^"]*" *($|{re.escape(mark)})', last)
    return bool(is_end) or not taken[1:] or (len(taken) > RECORD_LIMIT and not are_rows)
