"""Read a puzzle: a grid in which Q is a fixed queen, x a blocked square and . an open one."""

import re
from collections.abc import Iterator
from itertools import islice

from puzzlecore._arguments import counted, quoted
from puzzlecore._files.source import Source
from puzzlecore.queens._constraints import Square
from puzzlecore.queens._files import board_text
from puzzlecore.queens._files.board_text import RULE, fault, squares, without_prose

_MOST_ROWS = 100_000  # A spreadsheet may add empty ones.


def puzzle_squares(source: Source, n: int) -> tuple[list[Square], list[Square]]:
    """The fixed and the blocked squares of a grid of n rows."""
    found = list(islice(_rows(source, n), _MOST_ROWS))
    if n and not found:
        raise ValueError("the input holds no grid of Q, x and .")
    # A blank cell is open, unless dots do that job. A sheet goes on with blank cells for ever.
    has_dots = any("." in row for _, row, _ in found)
    spare = n if source.is_spreadsheet and not has_dots else 0
    found = [each for each in found if each[1].strip() or not has_dots] + [(0, "", False)] * spare
    filled = [at for at, (_, row, is_numbered) in enumerate(found) if row.strip() or is_numbered]
    top = _start(filled, len(found), n, "rows")
    rows = [(line, row.ljust(len(row) + spare)) for line, row, _ in found[top : top + n]]
    columns = sorted(at for _, row in rows for at, mark in enumerate(row) if mark != " ")
    width = min((len(row) for _, row in rows), default=0) if not spare else 2 * n
    left = 0 if has_dots or any(each[2] for each in found) else _start(columns, width, n, "columns")
    for line, row in rows:
        if len(row) < n or row[left + n :].strip():
            raise fault(
                line, f"this row has {counted(len(row.rstrip() or row), 'square')}, but N is {n}"
            )
    if len(rows) < n:
        raise fault(rows[-1][0], f"the puzzle ends after {counted(len(rows), 'row')}, but N is {n}")
    if filled and filled[-1] >= top + n:
        line = found[next(at for at in filled if at >= top + n)][0]
        raise fault(line, f"this is past row {n} of the puzzle, but N is {n}")
    marks = {(r, c): mark for r, (_, row) in enumerate(rows) for c, mark in enumerate(row[left:])}
    return [s for s in marks if marks[s] == "Q"], [s for s in marks if marks[s] == "x"]


def _start(filled: list[int], length: int, n: int, lines: str) -> int:
    """Where n of the rows, or of the columns, start if they are to hold all the filled ones."""
    earliest, latest = (
        (max(0, filled[-1] - n + 1), min(filled[0], length - n)) if filled else (0, 0)
    )
    if earliest < latest:
        problem = f"the input has spare blank {lines} at both ends, so the grid has no clear start"
        raise ValueError(f"{problem}; delete them, or put a . in each open square")
    return max(0, min(earliest, latest))


def _rows(source: Source, n: int) -> Iterator[tuple[int, str, bool]]:
    """Each row's line, its squares, and whether it is numbered. Titles and rules are skipped."""
    rulers = [[str(column + first) for column in range(n)] for first in (0, 1)]
    records, above, break_line = board_text.JoinedLines(), "", 0  # `above` has each mark so far.
    for first, block in board_text.blocks_of(source):
        for line, text in records.of(first, block + ",," * source.is_spreadsheet):
            rest, words = without_prose(text), re.findall(r"\w+", text)
            if RULE.fullmatch(text) and not re.fullmatch(f"[-_]{{{n}}}", text):
                continue
            if words in rulers or (words == [str(n)] and not above):
                continue
            if rest is None and not re.search(r"\.\W?\.", text):  # That would be a mistyped row.
                break_line = line if above.strip() else 0
                continue
            row = squares(re.sub(r"^0(?=[,;\t])", "1", rest or ""))  # This 0 is no shaded square.
            if not re.fullmatch("[Qx. ]+", row):
                raise fault(line, f"{quoted(text)} is not a row of Q, x and .")
            if break_line and row.strip() and " " in above:  # Blank rows may belong to the text.
                raise fault(break_line, "this text stands between the rows of the grid")
            above = "".join({*above, *row})
            yield line, row, bool(words) and words[0].isdecimal()
    records.finish()
