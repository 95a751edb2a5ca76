"""Read boards. A line, or the inside of a pair of brackets, is a row; like rows make a board."""

import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby, islice, pairwise
from typing import Literal, NamedTuple, TypeVar

from puzzlecore._arguments import quoted
from puzzlecore.queens._board import LARGEST_BOARD, Board, unchecked_board
from puzzlecore.queens._files.board_text import PLAIN, RULE, fault, records, squares, without_prose


class Reading(NamedTuple):
    board: Board
    line: int
    from_one: bool  # The text numbered the columns from 1. The board counts from 0 all the same.


class _Row(NamedTuple):
    line: int
    form: Literal["board", "grid", "bits", "number", "pair", "square", "prose", "end"]
    cells: list[str]  # Prose has some only if they name a table's columns, after its index.


_T = TypeVar("_T")
_END = _Row(0, "end", [])
_MOST_RUNS = 1000  # Lines such as 1302. In a longer list, that could be one column.
_PUNCTUATION = str.maketrans("({)}'“”‘’", '[[]]"""""')
_SEPARATORS = str.maketrans(',;|\t"', "     ")
_REWRITES = {
    r"np\.(?:u?int|float)\d{1,2}\[([0-9.]{1,32})\]": r"\1",
    r"(?:Board|(?:np\.)?array)(?=\[)|dtype=\w{1,8}|array1d(\[)[0-9.]{4,20},": r"\1",
    r"(?i)^(?:row|queens?|[qrx])[ _[]*([0-9]+)\]? *[:=] *([0-9]+);?$": r"\1 \2",  # x[0] = 1
    r'"((?: ?[Qqx._#□■-]){2,}+) ?"': r"[\1]",  # A row of a grid as a string.
    r"\b[Ff]alse\b": "0",
    r"\b[Tt]rue\b": "1",
}
_INDEX_HEADER = re.compile(r'(?i)"*(?:id|index|no|solution)?"*,')
_COLUMN_VECTOR = re.compile(r"\[(?: *+\[ *+[0-9.]++ *+\],?){3,}+ *\]")
_WHOLE_NUMBERS = re.compile("(?: *+[0-9]{1,32}+(?![0-9]))*+ *")
_DECIMAL = re.compile(r"[0-9]{1,32}(?:\.[0-9]{0,32})?(?:[eE]\+?[0-9]{1,3})?")
_SQUARE = re.compile("Q?([a-zA-Z])([1-9][0-9]?)")
_FEN = re.compile("((?:(?!0)[Qq0-9]{1,99}+/){2,98}(?!0)[Qq0-9]{1,99})(?: [wb](?: .*)?)?")


def read_boards(stream: io.BufferedReader, skip: Callable[[int], None]) -> Iterator[Reading]:
    """Each board in turn. `skip` gets the lines of prose; anything else is a ValueError."""
    readings = _boards(_without_asides(_rows(stream), skip))
    if (first := next(readings, None)) is None:
        raise ValueError("the input holds no board")
    return chain([first], readings)


def _rows(stream: io.BufferedReader) -> Iterator[_Row]:
    since_rule = 0
    for line, text in records(stream):
        rest = text if PLAIN.fullmatch(text) else without_prose(_unwrapped(line, text))
        if RULE.fullmatch(text):  # A frame parts nothing, and nor does a rule under every row.
            yield from [_END] if since_rule > 1 and not re.search("[+|]", text) else []
            since_rule = 0
        elif rest is None:
            yield _Row(line, "prose", text.split(",")[1:] if _INDEX_HEADER.match(text) else [])
        elif rest.strip(',;|\t" '):
            since_rule += 1
            yield from _bracketed(line, rest) if "[" in rest else _unbracketed(line, rest)


def _unwrapped(line: int, text: str) -> str:
    """Drop the syntax of JSON, Python, NumPy and MiniZinc, and make all brackets square."""
    if re.match(r"[\[ ]*\{", text) and ":" in text:
        try:
            text = json.dumps(json.loads(text, object_hook=_boards_of), ensure_ascii=False)
        except (ValueError, RecursionError):
            raise fault(line, "this is not valid JSON") from None
        if "null" in text:
            raise fault(line, 'the JSON has no list of columns under the key "board"')
    if "[|" in text:
        text = text.replace("[|", "[[").replace("|]", "]]").replace("|", "][")
    text = text.translate(_PUNCTUATION)
    for pattern, replacement in _REWRITES.items():
        text = re.sub(pattern, replacement, text)
    return text


def _boards_of(record: dict[str, object]) -> object:
    others = filter(None, map(record.get, ("boards", "solution", "solutions", "queens", "q")))
    return next(([each] for each in (record.get("board"), *others) if isinstance(each, list)), None)


def _bracketed(line: int, text: str) -> Iterator[_Row]:
    """The innermost brackets hold rows, and any other bracket ends a board."""
    if rest := re.sub(r"\[[^][]*\]", "", text).translate(_SEPARATORS).strip("[] ."):
        raise fault(line, f"{quoted(rest)} stands outside the brackets of a board")
    text = _COLUMN_VECTOR.sub(lambda found: f"[{re.sub('[][]', ' ', found[0])}]", text)
    for found in re.finditer(r"\[([^][]*)\]|[][]", text):
        for row in [_END] if found[1] is None else _unbracketed(line, found[1]):
            yield row._replace(form="board") if row.form == "number" else row


def _unbracketed(line: int, text: str) -> list[_Row]:
    spaced = text.translate(_SEPARATORS)
    words = _limited(spaced.split(maxsplit=LARGEST_BOARD))
    if not _WHOLE_NUMBERS.fullmatch(spaced):
        # Spreadsheets and NumPy write 3 as 3.0, as 3. or as 3.000e+00.
        others = [w for w in words if not (_DECIMAL.fullmatch(w) and float(w).is_integer())]
        if others and all(map(_SQUARE.fullmatch, words)):  # Ranks count back from the last row.
            named = _SQUARE.findall(text.upper())
            return [_Row(line, "square", [f"-{r}", str(ord(f) - ord("A"))]) for f, r in named]
        if others and (cells := squares(text)):
            return [_Row(line, "grid", _limited(cells))]
        if fen := _FEN.fullmatch(text):
            ranks = re.sub("[0-9]{1,2}", lambda gap: "." * int(gap[0]), fen[1].upper()).split("/")
            return [_END, *(_Row(line, "grid", list(rank)) for rank in ranks), _END]
        if others:
            strange = next((word for word in others if not squares(word)), others[0])
            raise fault(line, f"{quoted(strange)} is neither a column nor squares such as Q and .")
        words = [str(int(float(word))) for word in words]
    if len(words) > 1 and re.search(r'[,;|][ "]*[,;|]', text.strip(',;|" \t')):
        raise fault(line, "a cell in the middle of this row is empty")
    return [_numbers(line, words)]


def _numbers(line: int, cells: list[str]) -> _Row:
    if len(cells) in (1, 2):
        return _Row(line, "number" if len(cells) == 1 else "pair", cells)
    return _Row(line, "bits" if cells and {"0", "1"}.issuperset(cells) else "board", cells)


def _without_asides(rows: Iterable[_Row], skip: Callable[[int], None]) -> Iterator[_Row]:
    """Pass over prose, a count on its own line, and the numbers along the edges of a table."""
    above, indexed_width = _END, None
    for row, below in pairwise(chain(rows, [_END])):
        width, beside = len(row.cells), {above.form, below.form}
        if row.form == "bits" and below.cells[:1] == ["2"] and below.cells.count("0") > 2:
            indexed_width = width  # The first of some numbered rows of bits.
        if width == indexed_width and row.form not in ("prose", "grid"):
            yield (above := _numbers(row.line, row.cells[1:]))
            continue
        places = enumerate(row.cells, 1 if row.cells[:1] == ["1"] else 0)
        is_header = width > 0 and (row.form == "prose" or all(str(i) == c for i, c in places))
        has_index = is_header and len(below.cells) == width + 1 and below.cells[0] in ("0", "1")
        is_ruler = is_header and width > 3 and beside & {"grid", "bits"}
        is_alone = row.form == "number" and "number" not in beside and beside != {"end"}
        is_count = is_alone and (len(row.cells[0]) < 4 or len(above.cells) > 9)  # Unlike 1302.
        if is_aside := row.form == "prose" or has_index or is_ruler or is_count:
            skip(row.line)
        yield _END if is_aside else row
        above, indexed_width = above if row is _END else row, width + 1 if has_index else None


def _boards(rows: Iterable[_Row]) -> Iterator[Reading]:
    for form, group in groupby(rows, lambda row: row.form):
        start = list(islice(group, _MOST_RUNS + 1 if form == "number" else 2))
        alike, ones = chain(start, group), [row.cells.count("1") for row in start]  # noqa: B031
        if form == "grid" or (form == "bits" and len(start) > 1 and 1 in ones):
            yield from _grids(alike)
        elif form == "square" or (form == "pair" and len(start) > 1):
            yield from _pairs(alike)
        elif form != "number":
            yield from (_board(row.line, row.cells) for row in alike if row is not _END)
        elif len(start) <= _MOST_RUNS and all(len(row.cells[0]) > 3 for row in start):
            yield from _boards(_numbers(row.line, list(row.cells[0])) for row in start)
        else:
            yield _board(start[0].line, _limited(row.cells[0] for row in alike))


def _grids(rows: Iterator[_Row]) -> Iterator[Reading]:
    for first in rows:
        n, columns = len(first.cells), []
        if n == 1 and next(rows, None):
            raise fault(first.line, "this row is one square wide; write a . for each empty square")
        for line, _, cells in chain([first], islice(rows, n - 1)):
            if len(cells) != n:
                raise fault(line, f"this row's width is {len(cells):,}, the first row's {n:,}")
            if len(queens := [at for at, mark in enumerate(cells) if mark in "Q1"]) != 1:
                raise fault(line, f"this row has {len(queens):,} queens (Q or 1), and not one")
            columns += queens
        if len(columns) < n:
            raise fault(first.line, f"this grid is {n:,} wide but {len(columns):,} high")
        yield _board(first.line, columns)


def _pairs(rows: Iterator[_Row]) -> Iterator[Reading]:
    pairs = _limited((int(row.cells[0]), int(row.cells[1]), row.line) for row in rows)
    n = len({row for row, _, _ in pairs})
    for start in range(0, len(pairs), n):
        named, columns, lines = zip(*sorted(pairs[start : start + n]), strict=True)
        if named[0] not in (0, 1, -n) or named != tuple(range(named[0], named[0] + n)):
            raise fault(min(lines), "these squares do not name each row once")
        yield _board(min(lines), columns, origin=max(named[0], 0))


def _board(line: int, cells: Iterable[str | int], origin: int | None = None) -> Reading:
    n = len(columns := list(map(int, cells)))
    origin = int(n in columns and 0 not in columns) if origin is None else origin
    if off := [column for column in columns if not 0 <= column - origin < n]:
        raise fault(line, f"column {quoted(off[0])} is off the {n}x{n} board")
    return Reading(unchecked_board(column - origin for column in columns), line, origin == 1)


def _limited(queens: Iterable[_T]) -> list[_T]:
    if len(listed := list(islice(queens, LARGEST_BOARD + 1))) > LARGEST_BOARD:
        raise ValueError(f"the input holds a board of more than {LARGEST_BOARD:,} queens")
    return listed
