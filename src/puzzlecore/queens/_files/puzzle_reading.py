"""Read a puzzle: a grid in which Q is a fixed queen, x a blocked square and . an open one."""

import io
import re
from collections.abc import Iterator
from itertools import islice

from puzzlecore._arguments import counted, quoted, whole_number
from puzzlecore.queens._constraints import Square
from puzzlecore.queens._files.board_text import RULE, fault, records, squares, without_prose
from puzzlecore.queens._search.stream import LARGEST_SEARCH

_MOST_ROWS = 100_000  # A spreadsheet may add empty ones.


def read_puzzle(stream: io.BufferedReader, n: int) -> tuple[list[Square], list[Square]]:
    """The fixed and the blocked squares of a grid of n rows."""
    whole_number("n", n, 0, LARGEST_SEARCH)
    rows = list(islice(_rows(stream, n), _MOST_ROWS))
    # A row of blank cells is open, unless dots do that job or the grid is over.
    has_dots = any("." in row for _, row in rows)
    rows = [each for at, each in enumerate(rows) if each[1].strip() or not (has_dots or at >= n)]
    for line, row in rows[:n]:
        if len(row) != n:
            raise fault(line, f"this row has {counted(len(row), 'square')}, but N is {n}")
    if len(rows) > n:
        raise fault(rows[n][0], f"this is row {n + 1} of the puzzle, but N is {n}")
    if n and not rows:
        raise ValueError("the input holds no grid of Q, x and .")
    if len(rows) < n:
        raise fault(rows[-1][0], f"the puzzle ends after {counted(len(rows), 'row')}, but N is {n}")
    marks = {(r, c): mark for r, (_, row) in enumerate(rows) for c, mark in enumerate(row)}
    return [s for s in marks if marks[s] == "Q"], [s for s in marks if marks[s] == "x"]


def _rows(stream: io.BufferedReader, n: int) -> Iterator[tuple[int, str]]:
    """Titles, rules and the numbers of rows and columns are passed over."""
    rulers = [[str(column + first) for column in range(n)] for first in (0, 1)]
    for line, text in records(stream):
        rest = without_prose(text)
        if RULE.fullmatch(text) and not re.fullmatch(f"[-_]{{{n}}}", text):
            continue
        if re.findall(r"\w+", text) in [[str(n)], *rulers]:
            continue
        if rest is None and not re.search(r"\.\W?\.", text):  # That would be a mistyped row.
            continue
        row = squares(rest or "")
        if not re.fullmatch("[Qx. ]+", row):
            raise fault(line, f"{quoted(text)} is not a row of Q, x and .")
        yield line, row
