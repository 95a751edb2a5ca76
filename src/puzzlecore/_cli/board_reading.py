"""Put rows together into boards, with one reader for each form."""

import io
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count, groupby, islice, pairwise
from operator import eq
from typing import NamedTuple

from puzzlecore._arguments import quoted
from puzzlecore._cli.board_rows import Row, form_of, rows_in
from puzzlecore._cli.board_text import fault, records, size_of
from puzzlecore.queens._board import Board, unchecked_board

_MOST_RUNS = 1000  # Lines such as 1302. In a longer list, that could be one column.
_NO_INDEX = -1


class Reading(NamedTuple):
    board: Board
    line: int
    from_one: bool  # The text numbered the columns from 1. The board counts from 0 all the same.


def read_boards(
    stream: io.BufferedReader, skip: Callable[[int], None] = lambda line: None
) -> Iterator[Reading]:
    """Each board in turn. `skip` gets the lines of prose; anything else is a ValueError."""
    rows = _without_headings(rows_in(records(stream)))
    lone: list[Row] = []  # Only the rest of the text can tell whether such a number is a board.
    boards, n, has_prose = 0, None, False
    for (form, _), group in groupby(rows, _run_of):
        start = list(islice(group, 2))
        if form == "prose":
            has_prose = True
            for row in chain(start, group):
                skip(row.line)
        elif form == "number" and len(start) == 1:
            lone += start
        elif form in _READERS:
            for reading in _READERS[form](chain(start, group)):
                boards, n = boards + 1, len(reading.board)
                yield reading
    for line, _, (word,), _ in lone:
        is_run = len(word) > 3 and (len(word) == n if n else len(set(word)) == len(word))
        is_whole_text = not (boards or has_prose or len(lone) > 1)
        if is_run or (is_whole_text and (len(word) > 3 or word in ("0", "1"))):
            boards, n = boards + 1, len(word)
            yield _columns(line, list(word))
        elif boards and int(word) not in (boards, n):
            raise fault(line, f"{word} stands alone, and is neither a board nor their number")
        else:
            skip(line)
    if not boards:
        raise ValueError("the input holds no board")


def _run_of(row: Row) -> tuple[str, int]:
    """Only a grid may have rules between its rows."""
    return row.form, 0 if row.form in ("grid", "bits") else row.rules_above


def _without_headings(rows: Iterable[Row]) -> Iterator[Row]:
    """Turn the numbers above or below a table's columns into prose, and drop its index."""
    index, above = _NO_INDEX, "end"
    for row, below in pairwise(chain(rows, [Row(0, "end", [])])):
        if row.form != "prose" and len(row.cells) > 1 and row.cells[0] == str(index):
            index, cells = index + 1, row.cells[1:]
            row = row._replace(form="grid" if row.form == "grid" else form_of(cells), cells=cells)
        elif row.cells and (row.form == "prose" or _counts_up(row.cells)):
            has_index = len(below.cells) == len(row.cells) + 1 and below.cells[0] in ("0", "1")
            index = int(below.cells[0]) if has_index else _NO_INDEX
            if has_index or (len(row.cells) > 3 and {above, below.form} & {"grid", "bits"}):
                row = row._replace(form="prose")
        else:
            index = _NO_INDEX
        above = row.form
        yield row


def _counts_up(cells: list[str]) -> bool:
    return cells[0] in ("0", "1") and all(map(eq, cells, map(str, count(int(cells[0])))))


def _columns(line: int, cells: list[str]) -> Reading:
    n, columns = size_of(line, cells), list(map(int, cells))
    most = max(columns, default=-1)
    from_one = most == n and 0 not in columns
    if most >= n + from_one:
        limits = f"whose columns are either 0 to {n - 1} or 1 to {n}"
        raise fault(line, f"column {quoted(most)} is off the {n}x{n} board, {limits}")
    return Reading(
        unchecked_board([c - 1 for c in columns] if from_one else columns), line, from_one
    )


def _whole_boards(rows: Iterator[Row]) -> Iterator[Reading]:
    return (_columns(row.line, row.cells) for row in rows)


def _grids(rows: Iterator[Row]) -> Iterator[Reading]:
    start = list(islice(rows, 3))
    rows = chain(start, rows)
    numbers = [int(row.cells[0]) for row in start if row.cells[0].isdigit()]
    numbered = [b - a for a, b in pairwise(numbers)] in ([1, 1], [-1, -1])
    is_drawn = len(start) > 1 and any(row.cells.count("1") == 1 for row in start[:2])
    if start[0].form == "bits" and not (numbered or (is_drawn and max(numbers) <= 1)):
        yield from _whole_boards(rows)
        return
    for first in rows:
        n, columns, rules = size_of(first.line, first.cells[numbered:]), [], set()
        if n <= 1 and len(start) > 1:
            raise fault(first.line, "this row is one square wide; write a . for each empty square")
        for row in chain([first], islice(rows, n - 1)):
            marks = ["Q" if cell == "1" else cell for cell in row.cells[numbered:]]
            if len(marks) != n:
                raise fault(row.line, f"this row's width is {len(marks):,}, the first row's {n:,}")
            if (queens := marks.count("Q")) != 1:
                raise fault(row.line, f"this row has {queens:,} queens (Q or 1), and not one")
            columns.append(marks.index("Q"))
            rules.add(row.rules_above)
        if len(columns) < n:
            raise fault(first.line, f"this grid is {n:,} wide but {len(columns):,} high")
        if 1 < len(rules) < n:
            raise fault(first.line, "a rule cuts this grid short")
        yield Reading(unchecked_board(columns), first.line, from_one=False)


def _paragraphs(rows: Iterator[Row]) -> list[tuple[int, list[str]]]:
    """The cells of each board. Blank lines part boards only if those are then all of one size."""
    parts: list[tuple[int, list[str]]] = []
    line = -1
    for taken, row in enumerate(rows, 1):
        if row.line > line + 1:
            parts.append((row.line, []))
        line = row.line
        parts[-1][1].extend(row.cells)
        size_of(parts[0][0], range(taken))
    if len({len(cells) for _, cells in parts}) == 1 and len(parts[0][1]) >= 4 * len(row.cells):
        return parts
    return [(parts[0][0], [cell for _, cells in parts for cell in cells])]


def _numbers(rows: Iterator[Row]) -> Iterator[Reading]:
    start = list(islice(rows, _MOST_RUNS + 1))
    if len(start) <= _MOST_RUNS and all(len(row.cells[0]) > 3 for row in start):
        runs = [
            row._replace(form=form_of(cells := list(row.cells[0])), cells=cells) for row in start
        ]
        return (_grids if all(run.form == "bits" for run in runs) else _whole_boards)(iter(runs))
    return (_columns(*part) for part in _paragraphs(chain(start, rows)))


def _pairs(rows: Iterator[Row]) -> Iterator[Reading]:
    for line, cells in _paragraphs(rows):
        if len(cells) == 2:
            yield _columns(line, cells)
        else:
            pairs = sorted(zip(map(int, cells[::2]), map(int, cells[1::2]), strict=True))
            yield _placed(line, pairs, origin=min(pairs[0][0], 1))


def _chess_squares(rows: Iterator[Row]) -> Iterator[Reading]:
    """As on a diagram, the last rank is at the top."""
    for line, cells in _paragraphs(rows):
        ranks = [len(cells) // 2 - int(rank) for rank in cells[1::2]]
        files = [ord(file.lower()) - ord("a") for file in cells[::2]]
        yield _placed(line, sorted(zip(ranks, files, strict=True)), origin=0)


def _placed(line: int, pairs: list[tuple[int, int]], origin: int) -> Reading:
    n = size_of(line, pairs)
    if any(row != expected for expected, (row, _) in enumerate(pairs, origin)):
        raise fault(line, "these squares do not name each row once")
    if any(not 0 <= column - origin < n for _, column in pairs):
        raise fault(line, "one of these squares is off the board")
    return Reading(unchecked_board(column - origin for _, column in pairs), line, origin == 1)


_READERS: dict[str, Callable[[Iterator[Row]], Iterator[Reading]]] = {
    "board": _whole_boards,
    "grid": _grids,
    "bits": _grids,
    "number": _numbers,
    "pair": _pairs,
    "square": _chess_squares,
}
