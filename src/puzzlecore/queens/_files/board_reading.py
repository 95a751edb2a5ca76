"""Read boards. A line, or the inside of a pair of brackets, is a row; like rows make a board."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby, islice, pairwise, takewhile
from typing import Literal, NamedTuple, TypeVar

from puzzlecore._arguments import counted, quoted
from puzzlecore._files.numerals import is_run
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
    form: Literal["board", "bits", "number", "pair", "grid", "square", "prose", "end"]
    cells: list[str]  # Prose has some only if they name a table's columns, after its index.
    listing: FoundBoards | None = None  # Then the row stands for all of its lines.


_T = TypeVar("_T")
_END = _Row(0, "end", [])
_MOST_RUNS = 1000  # Lines such as 1302. In a longer list, that could be one column.
_FEWEST_LISTED = 5  # So many solutions in a row can be nothing else, such as a header.
_LISTED = re.compile(r'(\{"board": )?(\[)?0(?:, 0|[ ,\t]0){3,254}(?(2)\])(?(1)\})')  # 0: a number.
_PUNCTUATION = str.maketrans("({)}'“”‘’", '[[]]"""""')
_SEPARATORS = str.maketrans(',;|\t"', "     ")
_DECIMAL = r"(?<![\w.])[0-9]{1,32}(?=[.eE])(?:\.[0-9]{0,32})?(?:[eE]\+?[0-9]{1,3})?(?![\w.])"
_REWRITES: dict[str, str | Callable[[re.Match[str]], str]] = {
    # The number of an item in a list, as in 1. or 1) or (1), but not NumPy's 1. 3. 0. 2.
    r'^(?:#?\d+(?:[].] +(?!\d+\.)|\t(?=\d+ \d)|[ ,;\t]+(?="?\[))|#\d+ ?:|\[\d+\] +(?=\d))': "",
    r"np\.(?:u?int|float)\d{1,2}\[([0-9.]{1,32})\]": r"\1",
    r"(?:Board|(?:np\.)?array)(?=\[)|dtype=\w{1,8}|array1d(\[)[0-9.]{4,20},": r"\1",
    r"(?i)^(?:row|queens?|[qrx])[ _[]*([0-9]+)\]? *[:=] *([0-9]+);?$": r"\1 \2",  # x[0] = 1
    r'"( ?[Qqx._#□■-] ?[Qqx._#□■-][ Qqx._#□■-]*+)"': r"[\1]",  # A row of a grid as a string.
    _DECIMAL: lambda found: f"{float(found[0]):.16g}",  # 3.0, 3. or 3.000e+00
}
# Where the names start in a table's header: after the index in a CSV, at once in a printout.
_CORNER = re.compile(r'(?i)"*(?:id|index|no|solution)?"*,|(?=row +col|\w+0 +\w+1\b|\w+1 +\w+2\b)')
_COLUMN_VECTOR = re.compile(r"\[(?>(?: *+\[ *+[0-9]++ *+\],?){3,}) *\]")
_NOT_NUMBERS = re.compile("[^0-9 ]|[0-9]{33}")
_SQUARE = re.compile("Q?([a-zA-Z])([1-9][0-9]?)")
_FEN = re.compile("((?:(?!0)[Qq0-9]{1,99}+/){2,98}(?!0)[Qq0-9]{1,99})(?: [wb](?: .*)?)?")


def readings(source: Source) -> Iterator[FoundBoards]:
    """The boards in turn. Prose is passed over, with a note; anything else is a ValueError."""
    is_table = source.is_spreadsheet or re.search(r'(?m)^"?[01]"? *[,;\t]', source.head[:4096])
    found = _boards(_without_asides(_rows(source), source.notes))
    if not (first := next(found, None)):
        raise ValueError("the input holds no board")
    may_be_header, is_noted = len(first.columns) > 1 and is_run(first.columns), False
    for each in chain([first], found):
        if may_be_header and each is not first and each.boards == 1:
            may_be_header = not attacks(each.columns, 1)  # Else the verdict is the same either way.
        if each.from_one and not is_noted:
            n, is_noted = len(each.columns) // each.boards, True
            source.notes += [f"read the columns as numbered 1 to {n}; the report counts from 0"]
        yield each
    if may_be_header and each is not first:
        advice = "if it is a header, put # first"
        if is_table:
            raise fault(first.line, f"this may be a header, or the one wrong board; {advice}")
        source.notes.append(f"line {first.line} is judged as a board; {advice}")


def _records(source: Source) -> Iterator[tuple[int, str | _Row]]:
    """Each line, joined to the next ones while a bracket is open, or a whole listing."""
    parts, start, depth, length = list[str](), 0, 0, 0
    for first, block in board_text.blocks(source):
        if not parts and (listing := _listing(first, block)):
            yield first, listing
            continue
        for line, text in enumerate(map(board_text.tidied, block.split("\n")), first):
            start = start if parts else line
            if (length := length + len(text) + 1) > board_text.LONGEST_RECORD:
                raise fault(start, f"too long for a board of up to {LARGEST_BOARD:,} queens")
            parts += [text] if text else []
            bare = re.sub('"[^"]*"', "", text) if '"' in text else text
            depth += sum(map(bare.count, "[({")) - sum(map(bare.count, "])}")) if text else 0
            if depth <= 0:
                yield start, " ".join(parts)
                parts, depth, length = [], 0, 0
    if parts:
        raise fault(start, "a bracket is never closed")


def _listing(line: int, block: str) -> _Row | None:
    """The quick way through a long listing: a block whose lines are alike, and all solutions."""
    form, step = re.sub("[0-9]+", "0", block[:2000].partition("\n")[0]), 1
    block += "\n"
    if re.fullmatch(r"[Q.]( [Q.]){3,63}", form) and not block.strip("Q. \n"):  # As `list` draws.
        n = len(form.split())
        for column in range(n):
            block = block.replace(f"{'. ' * column}Q{' .' * (n - 1 - column)}\n", f"{column} ")
        block, form, step = f"{block}\n".replace(" \n", "\n"), " ".join("0" * n), n + 1
    boards = block.count("\n")
    for from_one in (False, True) if boards >= _FEWEST_LISTED and _LISTED.fullmatch(form) else ():
        if columns := listed_solutions(block.encode(), f"{form}\n".encode(), from_one):
            listing = FoundBoards(line, columns, boards, from_one, step)
            return _Row(line, "grid" if step > 1 else "board", re.findall("0", form), listing)
    return None


def _rows(source: Source) -> Iterator[_Row]:
    since_rule = 0
    for line, text in _records(source):
        if isinstance(text, _Row):
            since_rule += _FEWEST_LISTED
            yield text
        elif RULE.fullmatch(text):  # A frame parts nothing, and nor does a rule under every row.
            yield from [_END] if since_rule > 1 and not re.search("[+|]", text) else []
            since_rule = 0
        elif (rest := text if PLAIN.fullmatch(text) else without_prose(_plain(line, text))) is None:
            names = text[corner.end() :] if (corner := _CORNER.match(text)) else ""
            yield _Row(line, "prose", re.findall("[^,]+" if "," in text else r"\S+", names))
        elif rest.strip(',;|\t" '):
            since_rule += 1
            yield from _bracketed(line, rest) if "[" in rest else _unbracketed(line, rest)


def _plain(line: int, text: str) -> str:
    """Drop the syntax of JSON, Python, NumPy and MiniZinc, and make all brackets square."""
    if re.match(r"[\[ ]*\{(?:.*:| *\})", text):
        try:
            text = json.dumps(json.loads(text, object_hook=_boards_of), ensure_ascii=False)
        except (ValueError, RecursionError):
            raise fault(line, "this is not valid JSON") from None
    if re.search(r"\{ *\}", text):
        raise fault(line, 'this holds no board; in JSON, that is a list under the key "board"')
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
    return next(([each] for each in (record.get("board"), *others) if isinstance(each, list)), {})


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
    if not _NOT_NUMBERS.search(spaced):
        if re.search(r'[,;|][ "]*[,;|]', text.strip(',;|" \t')):
            raise fault(line, "a cell in the middle of this row is empty")
        return [_numbers(line, words)]
    if words and all(map(_SQUARE.fullmatch, words)):  # Ranks count back from the last row.
        named = _SQUARE.findall(text.upper())
        return [_Row(line, "square", [f"-{r}", str(ord(f) - ord("A"))]) for f, r in named]
    if cells := squares(text):
        return [_Row(line, "grid", _limited(cells))]
    if fen := _FEN.fullmatch(text):
        ranks = re.sub("[0-9]{1,2}", lambda gap: "." * int(gap[0]), fen[1].upper()).split("/")
        return [_END, *(_Row(line, "grid", list(rank)) for rank in ranks), _END]
    strange = min(filter(_NOT_NUMBERS.search, words), key=lambda w: bool(squares(w)), default=text)
    raise fault(line, f"{quoted(strange)} is neither a column nor squares such as Q and .")


def _numbers(line: int, cells: list[str]) -> _Row:
    if len(cells) in (1, 2):
        return _Row(line, "number" if len(cells) == 1 else "pair", cells)
    return _Row(line, "bits" if cells and {"0", "1"}.issuperset(cells) else "board", cells)


def _without_asides(rows: Iterable[_Row], notes: list[str]) -> Iterator[_Row]:
    """Pass over prose, a count on its own line, and the numbers along the edges of a table."""
    above, indexed_width, is_wide, skipped, first_skipped = _END, None, False, 0, 0
    for (row, below), (_, third) in pairwise(pairwise(chain(rows, [_END, _END]))):
        width, beside = len(row.cells), {above.form, below.form}
        if width not in (indexed_width, len(above.cells)) and _are_numbered([row, below, third]):
            indexed_width, note = width, "the first number of each row was read as its index"
            notes += [] if note in notes else [note]
        if width == indexed_width and row.form not in ("prose", "grid") and not row.listing:
            yield (above := _numbers(row.line, row.cells[1:]))
            continue
        is_header = width > 0 and (row.form == "prose" or is_run(row.cells))
        has_index = is_header and len(below.cells) == width + 1 and below.cells[0] in ("0", "1")
        is_ruler = is_header and width > 3 and beside & {"grid", "bits"}
        is_alone = row.form == "number" and "number" not in beside and beside != {"end"}
        is_wide |= max(width, len(below.cells)) > 9  # Then 14200 is not a board like 1302.
        is_count = is_alone and (len(row.cells[0]) < 4 or is_wide)
        if is_aside := row.form == "prose" or has_index or is_ruler or is_count:
            skipped, first_skipped = skipped + 1, first_skipped or row.line
        yield _END if is_aside else row
        above = above if row is _END else row
        indexed_width = width + 1 if has_index else indexed_width if row is _END else None
    if skipped:
        lines = counted(skipped, "line")
        notes.append(f"passed over {lines} with no board, starting at line {first_skipped:,}")


def _are_numbered(rows: list[_Row]) -> bool:
    """Whether the rows' first numbers count up, and the rest make better boards without them."""
    width = len(rows[0].cells)
    alike = takewhile(lambda row: row.form in ("board", "bits") and len(row.cells) == width, rows)
    table = [list(map(int, row.cells)) for row in alike] if 3 < width < 10_000 else []
    if len(table) < 2 or any(row[0] != at for at, row in enumerate(table, table[0][0])):
        return False
    return sum(_is_likely(row[1:]) - _is_likely(row) for row in table) > 0


def _is_likely(numbers: list[int]) -> bool:
    """Whether they are bits with one queen, or name each column once."""
    return sum(numbers) == 1 or is_run(sorted(numbers))


def _boards(rows: Iterable[_Row]) -> Iterator[FoundBoards]:
    for (form, listing), group in groupby(rows, lambda row: (row.form, row.listing)):
        start = list(islice(group, _MOST_RUNS + 1 if form == "number" else 2))
        alike, ones = chain(start, group), [row.cells.count("1") for row in start]  # noqa: B031
        if listing:
            yield listing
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
    fits = n == len(rest) > 3 and is_run(sorted(rest))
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
