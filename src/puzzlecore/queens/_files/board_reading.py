"""Read boards. A line, or the inside of a pair of brackets, is a row; like rows make a board."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice, takewhile, tee
from typing import Any, Literal, NamedTuple, TypeVar

from puzzlecore._arguments import counted, quoted
from puzzlecore._files.source import Source
from puzzlecore.queens._attacks import attacks, listed_solutions
from puzzlecore.queens._board import LARGEST_BOARD
from puzzlecore.queens._files import board_text
from puzzlecore.queens._files.board_text import PLAIN, RULE, fault, squares, without_prose


class FoundBoards(NamedTuple):
    """One board, or many solutions from a listing."""

    line: int
    columns: Sequence[int]  # From 0, board after board.
    boards: int = 1
    from_one: bool = False  # Whether the text numbered the columns from 1.
    step: int = 1  # The lines from one board to the next.


class _Row(NamedTuple):
    line: int
    form: Literal[
        "board", "grid", "bits", "number", "pair", "square", "prose", "listing", "grids", "end"
    ]
    cells: list[str]  # Prose has some only if they name a table's columns, after its index.
    listing: Any = None


_T = TypeVar("_T")
_END = _Row(0, "end", [])
_MOST_RUNS = 1000  # Lines such as 1302. In a longer list, that could be one column.
_PUNCTUATION = str.maketrans("({)}'“”‘’", '[[]]"""""')
_SEPARATORS = str.maketrans(',;|\t"', "     ")
_LISTED = re.compile(r'(?:\{"board": )?\[?0(?:,? 0|,0|\t0){3,254}\]?\}?')  # With 0 for each number.
_FEWEST_LISTED = 5  # So many solutions in a row can be nothing else, such as a header.
_REWRITES = {
    # The number of an item in a list, as in 1. or 1) or (1), but not NumPy's 1. 3. 0. 2.
    r'^(?:#?\d+(?:[].] +(?!\d+\.)|\t(?=\d+ \d)|[ ,;\t]+(?="?\[))|#\d+ ?:|\[\d+\] +(?=\d))': "",
    r"np\.(?:u?int|float)\d{1,2}\[([0-9.]{1,32})\]": r"\1",
    r"(?:Board|(?:np\.)?array)(?=\[)|dtype=\w{1,8}|array1d(\[)[0-9.]{4,20},": r"\1",
    r"(?i)^(?:row|queens?|[qrx])[ _[]*([0-9]+)\]? *[:=] *([0-9]+);?$": r"\1 \2",  # x[0] = 1
    r'"( ?[Qqx._#□■-] ?[Qqx._#□■-][ Qqx._#□■-]*+)"': r"[\1]",  # A row of a grid as a string.
}
_INDEX_HEADER = re.compile(r'(?i)"*(?:id|index|no|solution)?"*,')
_COLUMN_VECTOR = re.compile(r"\[(?>(?: *+\[ *+[0-9.]++ *+\],?){3,}) *\]")
_DECIMAL = re.compile(r"[0-9]{1,32}(?:\.[0-9]{0,32})?(?:[eE]\+?[0-9]{1,3})?")
_SQUARE = re.compile("Q?([a-zA-Z])([1-9][0-9]?)")
_FEN = re.compile("((?:(?!0)[Qq0-9]{1,99}+/){2,98}(?!0)[Qq0-9]{1,99})(?: [wb](?: .*)?)?")


def readings(source: Source) -> Iterator[FoundBoards]:
    """The boards in turn. Prose is passed over, with a note; anything else is a ValueError."""
    is_noted, index, heading = False, -1, 0  # The line of a first board such as 0,1,2,3.
    is_table = source.is_spreadsheet or re.search(r'(?m)^"?[01]"? *[,;\t]', source.head[:4096])
    for index, reading in enumerate(_boards(_without_asides(_rows(source), source))):
        n = len(reading.columns) // reading.boards
        if index == 0 and n > 1 and all(at == column for at, column in enumerate(reading.columns)):
            heading = reading.line
        elif heading and reading.boards == 1 and attacks(reading.columns, 1):
            heading = 0  # The verdict is the same either way.
        if reading.from_one and not is_noted:
            source.notes.append(f"read the columns as numbered 1 to {n}; the report counts from 0")
            is_noted = True
        yield reading
    if index < 0:
        raise ValueError("the input holds no board")
    if heading and index and is_table:
        problem = "this may be a header above solutions, or the one board that is no solution"
        raise fault(heading, f"{problem}; if it is a header, put # first")
    if heading and index:
        source.notes.append(f"line {heading} is judged as a board; if it is a header, put # first")


def _rows(source: Source) -> Iterator[_Row]:
    records, since_rule = board_text.JoinedLines(), 0
    for first, block in board_text.blocks_of(source):
        if not records.parts and (listing := _listing(first, block)):
            cells = [*map(str, listing.columns[: len(listing.columns) // listing.boards])]
            yield _Row(first, "grids" if listing.step > 1 else "listing", cells, listing)
            since_rule += listing.boards
            continue
        for line, text in records.of(first, block):
            rest = text if PLAIN.fullmatch(text) else without_prose(_unwrapped(line, text))
            if RULE.fullmatch(text):  # A frame parts nothing, and nor does a rule under every row.
                yield from [_END] if since_rule > 1 and not re.search("[+|]", text) else []
                since_rule = 0
            elif rest is None:
                yield _Row(line, "prose", text.split(",")[1:] if _INDEX_HEADER.match(text) else [])
            elif rest.strip(',;|\t" '):
                since_rule += 1
                yield from _bracketed(line, rest) if "[" in rest else _unbracketed(line, rest)
    records.finish()


def _listing(line: int, block: str) -> FoundBoards | None:
    """The quick way through a long listing: a block whose lines are alike, and all solutions."""
    first, step = block[:2000].partition("\n")[0], 1
    if re.fullmatch(r"[Q.]( [Q.]){3,63}", first) and not block.strip("Q. \n"):  # As `list` draws.
        block, step = f"{block}\n", (n := len(first) // 2 + 1) + 1
        for column in range(n):
            block = block.replace(f"{'. ' * column}Q{' .' * (n - 1 - column)}\n", f"{column} ")
        block = block.replace(" \n", "\n").removesuffix(" ")
        if len((first := block.partition("\n")[0]).split()) != n:
            return None
    form = re.sub("[0-9]+", "0", first)
    boards = block.count("\n") + 1
    is_closed = ("[" in form, "{" in form) == ("]" in form, "}" in form)
    if boards < _FEWEST_LISTED or not (_LISTED.fullmatch(form) and is_closed):
        return None
    from_one = "0" not in re.findall("[0-9]+", first)
    columns = listed_solutions(f"{block}\n".encode(), f"{form}\n".encode(), from_one)
    return FoundBoards(line, columns, boards, from_one, step) if columns else None


def _unwrapped(line: int, text: str) -> str:
    """Drop the syntax of JSON, Python, NumPy and MiniZinc, and make all brackets square."""
    if re.match(r"[\[ ]*\{", text) and ":" in text:
        try:
            text = json.dumps(json.loads(text, object_hook=_boards_of), ensure_ascii=False)
        except (ValueError, RecursionError):
            raise fault(line, "this is not valid JSON") from None
        if "null" in text:
            raise fault(line, 'the JSON has no list of columns under the key "board"')
    if re.search(r"\{ *\}", text):
        raise fault(line, "{} holds no board")
    if "[|" in text:
        text = text.replace("[|", "[[").replace("|]", "]]").replace("|", "][")
    text = text.translate(_PUNCTUATION)
    for pattern, replacement in _REWRITES.items():
        text = re.sub(pattern, replacement, text)
    if re.search(r"[1-9][][ ,;|\t]+(?i:true|false)", text):  # A flag beside columns is no column.
        return text
    return re.sub(r"(?i)\btrue\b", "1", re.sub(r"(?i)\bfalse\b", "0", text))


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
    if re.search("[^0-9 ]", spaced) or max(map(len, words), default=0) > 32:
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


def _without_asides(rows: Iterable[_Row], source: Source) -> Iterator[_Row]:
    """Pass over prose, a count on its own line, and the numbers along the edges of a table."""
    above, indexed_width, skipped, first_skipped = _END, None, 0, 0
    copies = tee(chain(rows, [_END, _END]), 3)
    for row, below, third in zip(
        *(islice(each, at, None) for at, each in enumerate(copies)), strict=False
    ):
        width, beside = len(row.cells), {above.form, below.form}
        if width not in (indexed_width, len(above.cells)) and _are_numbered([row, below, third]):
            indexed_width, note = width, "the first number of each row was read as its index"
            source.notes += [] if note in source.notes else [note]
        if width == indexed_width and row.form not in ("prose", "grid", "listing", "grids"):
            yield (above := _numbers(row.line, row.cells[1:]))
            continue
        places = enumerate(row.cells, 1 if row.cells[:1] == ["1"] else 0)
        is_header = width > 0 and (row.form == "prose" or all(str(i) == c for i, c in places))
        has_index = is_header and len(below.cells) == width + 1 and below.cells[0] in ("0", "1")
        is_ruler = is_header and width > 3 and beside & {"grid", "grids", "bits"}
        is_alone = row.form == "number" and "number" not in beside and beside != {"end"}
        is_count = is_alone and (len(row.cells[0]) < 4 or len(above.cells) > 9)  # Unlike 1302.
        if is_aside := row.form == "prose" or has_index or is_ruler or is_count:
            skipped, first_skipped = skipped + 1, first_skipped or row.line
        yield _END if is_aside else row
        above = above if row is _END else row
        indexed_width = width + 1 if has_index else indexed_width if row is _END else None
    if skipped:
        lines = counted(skipped, "line")
        source.notes.append(
            f"passed over {lines} with no board, starting at line {first_skipped:,}"
        )


def _are_numbered(rows: list[_Row]) -> bool:
    """Whether the rows' first numbers count up, and the rest make better boards without them."""
    width = len(rows[0].cells)
    alike = takewhile(lambda row: row.form in ("board", "bits") and len(row.cells) == width, rows)
    table = [list(map(int, row.cells)) for row in alike] if 3 < width < 10_000 else []
    if len(table) < 2 or any(row[0] != at for at, row in enumerate(table, table[0][0])):
        return False

    def fits(row: list[int]) -> bool:
        return sum(row) == 1 or (
            min(row) < 2 and len(set(row)) == len(row) == max(row) - min(row) + 1
        )

    return sum(fits(row[1:]) - fits(row) for row in table) > 0


def _boards(rows: Iterable[_Row]) -> Iterator[FoundBoards]:
    for form, group in groupby(rows, lambda row: row.form):
        start = list(islice(group, _MOST_RUNS + 1 if form == "number" else 2))
        alike, ones = chain(start, group), [row.cells.count("1") for row in start]  # noqa: B031
        if form in ("listing", "grids"):
            yield from (row.listing for row in alike)
        elif form == "grid" or (form == "bits" and len(start) > 1 and 1 in ones):
            yield from _grids(alike)
        elif form == "square" or (form == "pair" and len(start) > 1):
            yield from _pairs(alike)
        elif form != "number":
            yield from (_board(row.line, row.cells) for row in alike if row is not _END)
        elif len(start) <= _MOST_RUNS and all(len(row.cells[0]) > 3 for row in start):
            yield from _boards(_numbers(row.line, list(row.cells[0])) for row in start)
        else:
            yield _column(start[0].line, _limited(int(row.cells[0]) for row in alike))


def _column(line: int, numbers: list[int]) -> FoundBoards:
    """A board with one number on each line, unless the first may be the size of the rest."""
    n, *rest = numbers
    fits = n == len(rest) > 3 and sorted(rest) in (list(range(n)), list(range(1, n + 1)))
    if fits and attacks(numbers, 1) and not attacks(_board(line, rest).columns, 1):
        raise fault(line, f"{n} may be the size of the board below; if so, put # before it")
    return _board(line, numbers)


def _grids(rows: Iterator[_Row]) -> Iterator[FoundBoards]:
    for first in rows:
        n, columns = len(first.cells), []
        if n == 1 and next(rows, None):
            raise fault(first.line, "this row is one square wide; write a . for each empty square")
        for line, _, cells, _ in chain([first], islice(rows, n - 1)):
            if len(cells) != n:
                raise fault(line, f"this row's width is {len(cells):,}, the first row's {n:,}")
            if len(queens := [at for at, mark in enumerate(cells) if mark in "Q1"]) != 1:
                raise fault(line, f"this row has {len(queens):,} queens (Q or 1), and not one")
            columns += queens
        if len(columns) < n:
            raise fault(first.line, f"this grid is {n:,} wide but {len(columns):,} high")
        yield _board(first.line, columns)


def _pairs(rows: Iterator[_Row]) -> Iterator[FoundBoards]:
    pairs = _limited((int(row.cells[0]), int(row.cells[1]), row.line) for row in rows)
    n = len({row for row, _, _ in pairs})
    for start in range(0, len(pairs), n):
        named, columns, lines = zip(*sorted(pairs[start : start + n]), strict=True)
        if named[0] not in (0, 1, -n) or named != tuple(range(named[0], named[0] + n)):
            raise fault(min(lines), "these squares do not name each row once")
        yield _board(min(lines), columns, origin=max(named[0], 0))


def _board(line: int, cells: Iterable[str | int], origin: int | None = None) -> FoundBoards:
    n = len(columns := list(map(int, cells)))
    origin = int(n in columns and 0 not in columns) if origin is None else origin
    if off := [column for column in columns if not 0 <= column - origin < n]:
        raise fault(line, f"column {quoted(off[0])} is off the {n}x{n} board")
    return FoundBoards(line, [column - origin for column in columns], 1, origin == 1)


def _limited(queens: Iterable[_T]) -> list[_T]:
    if len(listed := list(islice(queens, LARGEST_BOARD + 1))) > LARGEST_BOARD:
        raise ValueError(f"the input holds a board of more than {LARGEST_BOARD:,} queens")
    return listed
