"""Read boards as people write them, and as `queens list` and `queens solve` print them.

Text becomes rows, a row being a line or the inside of a pair of brackets. The shape of a row then
says whether it is a whole board, or a part of one along with its neighbours.
"""

import enum
import io
import itertools
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from puzzlecore._arguments import quoted, whole_number
from puzzlecore.queens._board import LARGEST_BOARD, Board, unchecked_board
from puzzlecore.queens._constraints import Square
from puzzlecore.queens._search.stream import LARGEST_SEARCH

_LONGEST_RECORD = 16 * LARGEST_BOARD  # In characters.
_LONGEST_NUMBER = 32
_MOST_RUNS = 1000  # Lines such as 1302. In a longer list, that could be one column.

_COLOURS = re.compile(r"\x1b\[[0-9;]{0,40}m")
_CELL_ERROR = r"[A-Z/0]{1,8}[!?]|N/A"  # A spreadsheet's #REF! must not hide the rest of its line.
_STRING_OR_REMARK = re.compile(rf'(?P<string>"[^"]*")|(?:#(?!{_CELL_ERROR})|//|```).*|\+[-+=]*\+')
_NEEDS_NO_TIDYING = re.compile(r"[][0-9, \n]*")
_NAME = re.compile(r"[^\W\d][\w ]{0,40}[:=]")
_WRAPPERS = re.compile(r"(?:Board|(?:np\.)?array)(?=\()|dtype=\w{1,8}")
_NUMPY_SCALAR = re.compile(r"np\.u?int\d{1,2}\((\d{1,32})\)")
_INNERMOST = re.compile(r"\[([^][]*)\]")
_QUOTED = re.compile(r'"([^"]*)"')
_GRID_ROW = re.compile(r"[Q.]+")
_WHOLE_NUMBERS = re.compile(r"[0-9 ]*")
_RUN_OF_DIGITS = re.compile(r"[0-9]{4,}")
_DECIMAL = re.compile(r"[0-9]+(?:\.[0-9]+)?(?:[eE]\+?[0-9]+)?")
_CELL_BORDER = re.compile(r"[,;|]")
_EMPTY_CELL = re.compile(r'[,;|][ "]*[,;|]')

_LOOK_ALIKES = {
    **{0xFEE0 + code: chr(code) for code in range(ord("!"), ord("~") + 1)},  # Full-width forms.
    **str.maketrans("\xa0\u2007\u2009\u202f\u3000", " " * 5, "\ufeff\u200b\ufe0e\ufe0f"),
    ord("…"): "...",
}
_PUNCTUATION = str.maketrans("({)}'“”‘’", '[[]]"""""')
_SEPARATORS = str.maketrans(',;|\t"', "     ")
_SQUARES = str.maketrans("q♕♛_-·•–—−□■#", "QQQ" + "." * 10, " ")


class Reading(NamedTuple):
    board: Board
    line: int
    from_one: bool  # The text numbered the columns from 1. The board counts from 0 all the same.


class _Shape(enum.Enum):
    BOARD = enum.auto()
    GRID_ROW = enum.auto()
    BITS = enum.auto()  # Only 0 and 1: a row of a grid, unless it stands alone.
    SINGLE = enum.auto()
    PAIR = enum.auto()


class _Row(NamedTuple):
    line: int
    shape: _Shape
    numbers: list[int]  # For a row of a grid, 1 is a queen and 0 an empty square.
    word: str = ""  # A single number as it was written.


def read_boards(stream: io.BufferedReader) -> Iterator[Reading]:
    """Each board in turn. Whatever is not a board is a ValueError that names its line."""
    readings = _boards(row for line, text in _records(stream) for row in _rows(line, text))
    first = next(readings, None)
    if first is None:
        raise ValueError("the input holds no board")
    yield first
    yield from readings


def open_input(name: str) -> io.BufferedReader:
    if name == "-" and sys.stdin is None:
        raise ValueError("standard input is closed; name a file")
    return open(0, "rb", closefd=False) if name == "-" else open(name, "rb")


def read_puzzle(stream: io.BufferedReader, n: int) -> tuple[list[Square], list[Square]]:
    """The fixed and the blocked squares of a grid of n rows."""
    whole_number("with --puzzle, n", n, 0, LARGEST_SEARCH)
    rows: list[str] = []
    line = 1
    for line, text in _records(stream):
        row = text.translate(_SEPARATORS).translate(_SQUARES).replace("X", "x")
        if strange := row.strip("Qx."):
            raise _fault(line, f"{quoted(strange)} is not a square of a puzzle: Q, x or .")
        if len(row) != n:
            raise _fault(line, f"this row has {len(row):,} squares, and N is {n}")
        if len(rows) == n:
            raise _fault(line, f"the puzzle has more than {n} rows")
        rows.append(row)
    if len(rows) < n:
        raise _fault(line, f"the puzzle ends after {len(rows)} of its {n} rows")
    squares = list(itertools.product(range(n), repeat=2))
    fixed, blocked = ([(r, c) for r, c in squares if rows[r][c] == mark] for mark in "Qx")
    return fixed, blocked


def _boards(rows: Iterable[_Row]) -> Iterator[Reading]:
    for shape, group in itertools.groupby(rows, lambda row: row.shape):
        yield from _READERS[shape](group)


def _fault(line: int, cause: str) -> ValueError:
    return ValueError(f"line {line:,}: {cause}")


def _records(stream: io.BufferedReader) -> Iterator[tuple[int, str]]:
    """Each line that says something, joined to the next ones while a bracket is open."""
    # Boards start with ASCII as JSON does, so wide text gives itself away by the same zero bytes.
    text = io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)[:4]), errors="replace")
    parts: list[str] = []
    first = depth = length = 0
    try:
        for number, line in enumerate(iter(lambda: text.readline(_LONGEST_RECORD + 1), ""), 1):
            first, length = (first, length + len(line)) if parts else (number, len(line))
            if length > _LONGEST_RECORD:
                raise _fault(first, f"too long for a board of up to {LARGEST_BOARD:,} queens")
            if "\0" in line:
                raise _fault(number, "this is not text")
            if line := _without_remarks(line).strip():
                parts.append(line)
                bare = _QUOTED.sub("", line) if '"' in line else line
                depth += sum(map(bare.count, "[({")) - sum(map(bare.count, "])}"))
                if depth <= 0:
                    yield first, " ".join(parts)
                    parts, depth = [], 0
    finally:
        if not stream.closed:
            text.detach()
    if parts:
        raise _fault(first, "a bracket is never closed")


def _without_remarks(line: str) -> str:
    if _NEEDS_NO_TIDYING.fullmatch(line):
        return line
    line = _COLOURS.sub("", line).translate(_LOOK_ALIKES)
    if "#" in line and "Q" in (_squares(line.strip()) or ""):
        return line
    return _STRING_OR_REMARK.sub(lambda found: found["string"] or "", line)


def _without_wrapping(line: int, text: str) -> str:
    """Drop the names and syntax of JSON, Python and NumPy, and make all brackets square."""
    if _NEEDS_NO_TIDYING.fullmatch(text):
        return text
    if "{" in text and ":" in text:
        text = _boards_in_json(line, text)
    elif name := _NAME.match(text):
        text = text[name.end() :]
    return _WRAPPERS.sub("", _NUMPY_SCALAR.sub(r"\1", text)).translate(_PUNCTUATION)


def _rows(line: int, text: str) -> Iterator[_Row]:
    text = _without_wrapping(line, text)
    if "[" not in text:
        if text.translate(_SEPARATORS).strip():
            yield _row(line, text)
        return
    if rest := _INNERMOST.sub("", text).translate(_SEPARATORS).strip("[] ."):
        raise _fault(line, f"{quoted(rest)} stands outside the brackets of a board")
    for inside in _INNERMOST.findall(text):
        strings = _QUOTED.findall(inside)
        is_grid = strings and all(len(each) > 1 and _squares(each) for each in strings)
        for each in strings if is_grid else [inside]:
            yield _row(line, each)


def _boards_in_json(line: int, text: str) -> str:
    try:
        value = json.loads(text)
        records = value if isinstance(value, list) else [value]
        boards = [record.get("board") if isinstance(record, dict) else None for record in records]
        if all(isinstance(board, list) for board in boards):
            return json.dumps(boards, ensure_ascii=False)
    except (ValueError, RecursionError):
        raise _fault(line, "this is not valid JSON") from None
    raise _fault(line, 'the JSON has no list under the key "board"')


def _squares(text: str) -> str | None:
    """A row of a grid with Q and . alone, if the text is one."""
    squares = text.translate(_SEPARATORS).translate(_SQUARES)
    if squares == "Q":  # The empty squares can only be blank cells, as in | |Q| | |.
        cells = _CELL_BORDER.split(text.strip().removeprefix("|").removesuffix("|"))
        return "".join(cell.translate(_SEPARATORS).translate(_SQUARES) or "." for cell in cells)
    return squares if _GRID_ROW.fullmatch(squares) else None


def _row(line: int, text: str) -> _Row:
    spaced = text.translate(_SEPARATORS)
    plain = _WHOLE_NUMBERS.fullmatch(spaced)
    if not plain and (squares := _squares(text)):
        _refuse_too_many(line, len(squares))
        return _Row(line, _Shape.GRID_ROW, [square == "Q" for square in squares])
    words = spaced.split(maxsplit=LARGEST_BOARD)
    _refuse_too_many(line, len(words))
    if len(words) > 1 and _CELL_BORDER.search(text) and _EMPTY_CELL.search(text.strip(',;|" \t')):
        raise _fault(line, "a cell in the middle of this row is empty")
    if plain and max(map(len, words), default=0) <= _LONGEST_NUMBER:
        numbers = list(map(int, words))
    else:
        numbers = _numbers(line, words)
    if len(numbers) == 1:
        return _Row(line, _Shape.SINGLE, numbers, words[0])
    if len(numbers) == 2:
        return _Row(line, _Shape.PAIR, numbers)
    return _Row(line, _Shape.BITS if numbers and max(numbers) <= 1 else _Shape.BOARD, numbers)


def _refuse_too_many(line: int, queens: int) -> None:
    if queens > LARGEST_BOARD:
        raise _fault(line, f"a board holds at most {LARGEST_BOARD:,} queens")


def _numbers(line: int, words: list[str]) -> list[int]:
    others = [word for word in words if not _is_whole(word)]
    if strange := next((word for word in others if not _squares(word)), None):
        raise _fault(line, f"{quoted(strange)} is neither a column nor squares such as Q and .")
    if others:
        raise _fault(line, f"this row mixes numbers with squares, such as {quoted(others[0])}")
    return [int(float(word)) for word in words]


def _is_whole(word: str) -> bool:
    """Spreadsheets and NumPy write 3 as 3.0, or as 3.000e+00."""
    is_number = len(word) <= _LONGEST_NUMBER and _DECIMAL.fullmatch(word) is not None
    return is_number and float(word).is_integer()


def _reading(line: int, columns: list[int]) -> Reading:
    n = len(columns)
    least, most = min(columns, default=0), max(columns, default=-1)
    if most < n:
        return Reading(unchecked_board(columns), line, from_one=False)
    if least >= 1 and most == n:
        return Reading(unchecked_board(column - 1 for column in columns), line, from_one=True)
    raise _fault(
        line,
        f"column {quoted(most)} is off the {n}x{n} board, "
        f"whose columns are either 0 to {n - 1} or 1 to {n}",
    )


def _one_board_each(rows: Iterable[_Row]) -> Iterator[Reading]:
    return (_reading(row.line, row.numbers) for row in rows)


def _grids(rows: Iterator[_Row]) -> Iterator[Reading]:
    for first in rows:
        n = len(first.numbers)
        if n == 1 and next(rows, None):
            raise _fault(first.line, "this row is one square wide; write a . for each empty square")
        columns = []
        for line, _, squares, _ in itertools.chain([first], itertools.islice(rows, n - 1)):
            if len(squares) != n:
                raise _fault(line, f"this row's width is {len(squares):,}, the first row's {n:,}")
            if (queens := sum(squares)) != 1:
                raise _fault(line, f"this row has {queens:,} queens, and a board has one in each")
            columns.append(squares.index(1))
        if len(columns) < n:
            raise _fault(first.line, f"this grid is {n:,} wide but {len(columns):,} high")
        yield _reading(first.line, columns)


def _grids_of_bits(rows: Iterator[_Row]) -> Iterator[Reading]:
    start = list(itertools.islice(rows, 2))
    if len(start) == 2 and any(sum(row.numbers) == 1 for row in start):
        return _grids(itertools.chain(start, rows))
    return _one_board_each(itertools.chain(start, rows))


def _all_of(rows: Iterator[_Row]) -> tuple[int, list[list[int]]]:
    first = next(rows)
    numbers = [first.numbers, *(row.numbers for row in itertools.islice(rows, LARGEST_BOARD))]
    _refuse_too_many(first.line, len(numbers))
    return first.line, numbers


def _single_numbers(rows: Iterator[_Row]) -> Iterator[Reading]:
    start = list(itertools.islice(rows, _MOST_RUNS + 1))
    rows = itertools.chain(start, rows)
    if len(start) <= _MOST_RUNS and all(_RUN_OF_DIGITS.fullmatch(row.word) for row in start):
        return _boards(_row(row.line, " ".join(row.word)) for row in rows)
    line, numbers = _all_of(rows)
    return iter([_reading(line, [column for (column,) in numbers])])


def _one_square_a_pair(rows: Iterator[_Row]) -> Iterator[Reading]:
    line, pairs = _all_of(rows)
    if len(pairs) == 1:
        yield _reading(line, pairs[0])
        return
    pairs.sort()
    origin = min(pairs[0][0], 1)
    if any(row != expected for expected, (row, _) in enumerate(pairs, origin)):
        raise _fault(line, "these (row, column) pairs do not name each row once")
    if any(not 0 <= column - origin < len(pairs) for _, column in pairs):
        raise _fault(line, "one of these (row, column) pairs is off the board")
    yield Reading(unchecked_board(column - origin for _, column in pairs), line, origin == 1)


_READERS: dict[_Shape, Callable[[Iterator[_Row]], Iterator[Reading]]] = {
    _Shape.BOARD: _one_board_each,
    _Shape.GRID_ROW: _grids,
    _Shape.BITS: _grids_of_bits,
    _Shape.SINGLE: _single_numbers,
    _Shape.PAIR: _one_square_a_pair,
}
