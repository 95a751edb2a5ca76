"""Read a puzzle: a grid in which Q is a fixed queen, x a blocked square and . an open one."""

import re
from collections.abc import Iterator
from itertools import islice

from puzzlecore._arguments import counted, quoted
from puzzlecore._files.numerals import is_run
from puzzlecore._files.source import Source
from puzzlecore.queens._constraints import Square
from puzzlecore.queens._files.board_text import RULE, blocks, fault, squares, tidied, without_prose

_MOST_ROWS = 100_000  # A spreadsheet may add empty ones.


def puzzle_squares(source: Source, n: int) -> tuple[list[Square], list[Square]]:
    """The fixed and the blocked squares of a grid of n rows."""
    rows = list(islice(_rows(source, n), _MOST_ROWS))
    if n and not any(row for _, row in rows):
        raise ValueError("the input holds no grid of Q, x and .")
    if has_dots := any("." in row for _, row in rows):  # Then a blank row is only a gap.
        rows = [(line, row) for line, row in rows if row.strip()]
    elif source.is_spreadsheet:  # It goes on with blank cells for ever.
        rows += [(0, " " * 2 * n)] * n
    top = _start("".join(row.strip()[:1] or row[:1] or "-" for _, row in rows), n, "rows")
    grid = rows[top : top + n]
    columns = zip(*(row for _, row in grid), strict=False)
    left = _start("".join(map(max, columns)), n, "columns")
    for line, row in grid:
        if not row:
            raise fault(line, f"this text stands among the {n:,} rows of the grid")
        if has_dots and " " in row[:n] and len(row) > n:  # Any of its blanks may be a margin.
            raise fault(line, "put a . in each open square of this row, as in the others")
        if len(row) < left + n or row[left + n :].strip():
            width = counted(len(row.rstrip() or row), "square")
            raise fault(line, f"this row has {width}, but N is {n}")
    if len(grid) < n:
        raise fault(grid[-1][0], f"the puzzle ends after {counted(len(grid), 'row')}, but N is {n}")
    if past := [line for line, row in rows[top + n :] if row.strip()]:
        raise fault(past[0], f"this is past row {n} of the puzzle, but N is {n}")
    marks = {(r, c): mark for r, (_, row) in enumerate(grid) for c, mark in enumerate(row[left:])}
    return [s for s in marks if marks[s] == "Q"], [s for s in marks if marks[s] == "x"]


def _start(outline: str, n: int, lines: str) -> int:
    """Where the grid starts. The outline has a mark for each row or column, a blank, or - for text.

    If no n of them in a row hold all the marks and no text, the caller finds the faulty line.
    """
    marked = [at for at, mark in enumerate(outline) if mark not in " -"]
    starts = range(max(0, marked[-1] - n + 1), marked[0] + 1) if marked else range(len(outline))
    fitting = [at for at in starts if at + n <= len(outline) and "-" not in outline[at : at + n]]
    if marked and len(fitting) > 1:
        problem = f"the input has spare blank {lines} at both ends, so the grid has no clear start"
        raise ValueError(f"{problem}; delete them, or put a . in each open square")
    return (fitting or marked or [0])[0]


def _rows(source: Source, n: int) -> Iterator[tuple[int, str]]:
    """Each row's line and squares. A title has no squares, and a rule or a ruler is no row."""
    is_first = True  # Only then may a lone n be the size.
    for first, block in blocks(source):
        for line, text in enumerate(map(tidied, block.split("\n")), first):
            text += ",," * source.is_spreadsheet  # So that even a blank row has cells.
            rest, words = without_prose(text), re.findall(r"\w+", text)
            is_rule = RULE.fullmatch(text) and not re.fullmatch(f"[-_]{{{n}}}", text)
            is_ruler = len(words) == n and is_run(words)
            if not text or is_rule or is_ruler or (is_first and words == [str(n)]):
                continue
            if rest is None and not re.search(r"\.\W?\.", text):  # That would be a mistyped row.
                yield line, ""
                continue
            row = squares(re.sub(r"^0(?=[,;\t])", "1", rest or ""))  # This 0 is no shaded square.
            if not re.fullmatch("[Qx. ]+", row):
                raise fault(line, f"{quoted(text)} is not a row of Q, x and .")
            row += " " * 2 * n if source.is_spreadsheet and "." not in row else ""
            is_first = False
            is_numbered = words and words[0].isdecimal()  # Then its blank cells are no margin.
            yield line, row.replace(" ", ".", row.count(" ", 0, n)) if is_numbered else row
