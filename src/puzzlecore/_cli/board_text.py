"""The lines of a file of boards or of a puzzle, and which of them are prose, rules or squares."""

import io
import json
import re
from collections.abc import Iterator, Sized

from puzzlecore.queens._board import LARGEST_BOARD

_LONGEST_RECORD = 16 * LARGEST_BOARD  # In characters.

PLAIN = re.compile(r"[][0-9, \n]*+|[Q. \n]*+")  # What long listings hold. It needs no tidying.
_CONTROLS = re.compile(r"\x1b\[[0-9;]{0,40}m|\x1a$")
_CELL_ERROR = r"[A-Z/0]{1,8}[!?]|N/A"  # A spreadsheet's #REF! must not hide the rest of its line.
_STRING_OR_REMARK = re.compile(rf'("[^"]*")|(?:#(?!{_CELL_ERROR}|[0-9]+ ?:)|^%|//|```).*')
_STRING = re.compile(r'"[^"]*"')
_TIDY = {
    **{0xFEE0 + code: chr(code) for code in range(ord("!"), ord("~") + 1)},  # Full-width forms.
    **dict.fromkeys(range(0x2500, 0x2580), "+"),  # Box drawing.
    **str.maketrans("│┃║─━═–—−·•♕♛👑×", "|||------..QQQx"),
    **str.maketrans("\xa0\u2007\u2009\u202f\u3000", " " * 5, "\ufeff\u200b\ufe0e\ufe0f"),
    ord("…"): "...",
}
_MARKS = str.maketrans("qX_-*oO□■⬜⬛", "Qx..#######", "\"'")
_ROW_NUMBER = r"[ |]*+(0|[1-9][0-9]{0,8}) *+[,;\t]?"
_NUMBER_AGAIN = r"(?(1)\1|[1-9][0-9]*)[ |]*"
_GRID_ROW = re.compile(rf"(?:{_ROW_NUMBER})?([Qx.#0 ,;|\t]*+)(?:{_NUMBER_AGAIN})?")
_BORDER = re.compile("[,;|\t]")
RULE = re.compile(r"(?=.*(?:[-=_~*]{2}|[+|]-[+|]))[-=_~*+|: ]+")

_LABEL = re.compile(r"(?=.{0,8}\w)[^[]{1,80}[:=]|Out\[\d+\]:|[A-Za-z][\w ]{2,40}(?=\[)")
_ITEM_NUMBER = re.compile(r"^[0-9]{1,9}[.\]] (?! *\d+\.)")
_BOARD_LABEL = re.compile(r"(?i)(?:board|solution|answer|queen|q)\W*\d*\W*")
_VARIABLE = re.compile(r"(?i)(?:row|queens?|q|x)[ _[]*([0-9]+)\]? *[:=] *([0-9]+);?")  # x[0] = 1
_WORD = r"(?![qxo]{2}|q[a-z]\d)[^\W\d_]{2}"
_PROSE = re.compile(rf"{_WORD}|\bq1\W+q2|a\W+b\W+c\W|^\d+ ?x ?\d+$", re.IGNORECASE)
# What looks like cells, or like a queen among squares, is read or refused, and never skipped.
_MISSING = "(?i:nan|n/?a|null|none|inf|#[a-z/0]+[!?]?)"
_CELL = rf"(?:\d+(?:\.\d*)?(?:e\+\d+)?|Q?[a-p]\d\d?|[Qx._#-]|{_MISSING})"
_THREE_CELLS = rf'(?<![\w.])(?:{_CELL}[][ ,;|\t"]+){{2}}{_CELL}(?![\w.])'
_DATA = re.compile(rf"{_THREE_CELLS}|[._]Q(?![A-Za-z])|Q[._]{{2}}|[Qq]\d*/")
_FIRST_CELL = re.compile(rf'"?(?:\d+"?[,;\t]|{_MISSING}"?(?:[,;\t]|$))')
_ONE_QUANTITY = re.compile(r"\b(?:\d{1,3}(?:,\d{3}){1,6}|(\d+) x \1)\b")  # 14,200 or 8 x 8


def fault(line: int, cause: str) -> ValueError:
    return ValueError(f"line {line:,}: {cause}")


def size_of(line: int, queens: Sized) -> int:
    if len(queens) > LARGEST_BOARD:
        raise fault(line, f"a board holds at most {LARGEST_BOARD:,} queens")
    return len(queens)


def records(stream: io.BufferedReader) -> Iterator[tuple[int, str]]:
    """Each line that says something, joined to the next ones while a bracket is open."""
    # Boards start with ASCII as JSON does, so wide text gives itself away by the same zero bytes.
    text = io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)[:4]), errors="replace")
    parts: list[str] = []
    first = depth = length = 0
    try:
        for number, line in enumerate(iter(lambda: text.readline(_LONGEST_RECORD + 1), ""), 1):
            first, length = (first, length + len(line)) if parts else (number, len(line))
            if length > _LONGEST_RECORD:
                raise fault(first, f"too long for a board of up to {LARGEST_BOARD:,} queens")
            if "\0" in line:
                raise fault(number, "this is not text")
            if line := _tidied(line).strip(" \n"):
                parts.append(line)
                bare = _STRING.sub("", line) if '"' in line else line
                depth += sum(map(bare.count, "[({")) - sum(map(bare.count, "])}"))
                if depth <= 0:
                    yield first, " ".join(parts)
                    parts, depth = [], 0
    finally:
        if not stream.closed:
            text.detach()
    if parts:
        raise fault(first, "a bracket is never closed")


def _tidied(line: str) -> str:
    if PLAIN.fullmatch(line):
        return line
    line = _CONTROLS.sub("", line).translate(_TIDY).replace("[Q]", " Q ").strip(" \n")
    is_shaded = "#" in line and (cells := squares(line)) and ("Q" in cells or cells[0] in "x.")
    return line if is_shaded else _STRING_OR_REMARK.sub(r"\1", line)


def without_prose(text: str) -> str | None:
    """What follows a label such as `Solution 1:`, or None for a title, a count or a statistic."""
    if found := _VARIABLE.fullmatch(text):
        return f"{found[1]} {found[2]}"
    label = found[0] if (found := _LABEL.match(text)) and not _DATA.search(found[0]) else ""
    rest = (text[len(label) :] if label else _ITEM_NUMBER.sub("", text)).strip(" ")
    is_named = _BOARD_LABEL.fullmatch(label) and re.match(r"\[|\d{4}", rest)
    is_prose = _PROSE.search(rest[:200]) or (label and not is_named)
    is_data = is_prose and (
        _FIRST_CELL.match(text) or _DATA.search(_ONE_QUANTITY.sub("0", rest[:200]))
    )
    return None if is_prose and not is_data else rest


def squares(text: str) -> list[str]:
    """A row of a grid, after its number if it has one; nothing if the text is no such row.

    Q is a queen, x is crossed out, a dot or a blank is open, and # or 0 is shaded.
    """
    if not (found := _GRID_ROW.fullmatch(text.translate(_MARKS))):
        return []
    number, row = found.groups()[:2]
    cells = re.findall("[Qx.#0]", row)
    if {"Q", "x"}.issuperset(cells) and _BORDER.search(row):  # Then blank cells are the open ones.
        inside = _BORDER.split(row.strip(" ").removeprefix("|").removesuffix("|"))
        cells = [mark for cell in inside for mark in cell.replace(" ", "") or " "]
    return [number, *cells] if number else cells
