"""The lines of a file of boards or of a puzzle, and which of them are prose, rules or squares."""

import re
from collections.abc import Iterator

from puzzlecore._files.source import Source
from puzzlecore.queens._board import LARGEST_BOARD

LONGEST_RECORD = 16 * LARGEST_BOARD
PLAIN = re.compile(r"[0-9, ]*+|\[[][0-9, ]*+|[Q. ]*+")  # What long listings hold: tidy already.
RULE = re.compile(r"(?=.*(?:[-=_~*]{2}|[+|]-[+|]))[-=_~*+|: ]+")
_CONTROLS = re.compile(r"\x1b\[[0-9;]{0,40}m|[\x1a\u200b\ufe0e\ufe0f]")
_LOOK_ALIKES: dict[int, str | int] = {
    **{0xFEE0 + code: chr(code) for code in range(ord("!"), ord("~") + 1)},  # Full-width forms.
    **dict.fromkeys(range(0x2500, 0x2580), "+"),  # Box drawing.
    **str.maketrans("│┃║─━═–—−·•♕♛👑×\xa0\u2007\u2009\u202f\u3000", "|||------..QQQx     "),
    ord("…"): "...",
}
_CELL_ERROR = r"[A-Z/0]{1,8}[!?]|N/A"  # A spreadsheet's #REF! must not hide the rest of its line.
_STRING_OR_REMARK = re.compile(rf"""("[^"]*"|'[^' ]*')|(?:#(?!{_CELL_ERROR}|\d+ ?:)|^%|//|```).*""")

_LABEL = re.compile(r"(?=.{0,8}\w)[^[]{1,80}[:=]|Out\[\d+\]:|[A-Z][\w ]{2,40}(?=\[)")
_NAMED_BOARD = re.compile(r"(?i)(?:board|solution|answer|result|queen|q|x)[ #\d]*+[:=] *(\[|\d{4})")
_WORDS = re.compile(r"(?i)(?![qxo]{2}|q[a-z]\d)[^\W\d_]{2}|\bq1\W+q2|a\W+b\W+c\W|^\d+ ?x ?\d+$")
# What looks like cells, or like a queen among squares, is read or refused, and never skipped.
_MISSING = "(?i:nan|n/?a|null|none|inf|#[a-z/0]+[!?]?)"
_CELL = rf"(?<![\w.])(?:\d++(?!,\d\d\d)(?:\.\d*)?|Q?[a-p]\d\d?|[Q._#-]|{_MISSING})(?![\w.])"
_CELLS = rf'{_CELL}(?:[][ ,;|\t"x]++{_CELL}){{2}}|^\d+[,;\t]|^{_MISSING}(?![\w ])'
_DATA = re.compile(rf"{_CELLS}|[._#-] ?Q\b|\bQ(?: ?[._#-]){{2}}|[Qq]\d*/\d*[Qq]")

_MARKS = str.maketrans("qX_-*oO□■⬜⬛", "Qx..#######", "\"'")
_ROW_NUMBER = r"[ |]*+([1-9][0-9]{0,8}|0(?![ ,;|\tQ]*0)) *+[,;\t]?"  # It may come again at the end.
_GRID_ROW = re.compile(rf"(?:{_ROW_NUMBER})?([Qx.#0 ,;|\t]*+)(?:(?(1)\1|[1-9][0-9]*)[ |]*)?")


def fault(line: int, cause: str) -> ValueError:
    return ValueError(f"line {line:,}: {cause}")


def blocks(source: Source) -> Iterator[tuple[int, str]]:
    """Runs of whole lines, each with the number of its first. A table's cells get commas."""
    if source.is_spreadsheet or source.options.separator:
        point = source.options.decimal or "."
        for line, cells in source.rows():
            yield line, ",".join(cell.replace(point, ".") for cell in cells)
        return
    line, values = 1, 0
    for block in source.blocks(LONGEST_RECORD):
        if source.content.size:  # A stream has none. Four commas cost as much as a bracket.
            values += block.count("[") + block.count("(") + block.count(",") // 4
            source.check_count(line + values, "lines and values")
        start, _, rest = block.partition("\n\n")
        middle, _, end = rest.rpartition("\n\n")  # Only the middle is sure to hold whole grids.
        for part in (start, "", middle, "", end) if middle else [block]:
            yield line, part
            line += part.count("\n") + 1


def tidied(text: str) -> str:
    """A line in plain marks, without its colours, padding or remark."""
    if not PLAIN.fullmatch(text):
        text = _CONTROLS.sub("", text).translate(_LOOK_ALIKES).replace("[Q]", " Q ").strip(" ")
        is_shaded = "#" in text and re.search("Q|^[x.]", squares(text))
        text = text if is_shaded else _STRING_OR_REMARK.sub(r"\1", text)
    return text.strip(" ")


def without_prose(text: str) -> str | None:
    """What follows a label such as `Solution 1:`, or None for a title, a count or a statistic."""
    label = found[0] if (found := _LABEL.match(text)) and not _DATA.search(found[0]) else ""
    rest = text.removeprefix(label).strip(" ")
    is_prose = _WORDS.search(rest[:200]) or (label and not _NAMED_BOARD.match(text))
    return None if is_prose and not _DATA.search(text, len(label), 200) else rest


def squares(text: str) -> str:
    """A row of a grid, if the text is one: Q, x if crossed out, . or blank, # or 0 if shaded."""
    row = found[2] if (found := _GRID_ROW.fullmatch(text.translate(_MARKS))) else ""
    cells = re.split("[,;|\t]", row.strip(" ").removeprefix("|").removesuffix("|"))
    blank = " " if len(cells) > 1 and not re.search("[.#0]", row) else ""
    return "".join(cell.replace(" ", "") or blank for cell in cells)
