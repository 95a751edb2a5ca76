"""LOLIB's form: an optional title, n, and n² numbers with any line breaks."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from puzzlecore._arguments import counted, quoted
from puzzlecore._files.delimited import SPACE
from puzzlecore._files.source import Source
from puzzlecore.ranking._files.cell_numbers import CellNumbers, is_number
from puzzlecore.ranking._files.matrix_options import MatrixOptions, MatrixReading
from puzzlecore.ranking._row_labels import MAX_ROWS, Labels, check_rows
from puzzlecore.ranking._squares import points_of_square

_SIZE = re.compile(r"\d{1,9}")
_NUMBERS = re.compile(r"[-+\d.eE\s]*")
_MOST_TITLES = 5
_LONGEST_LINE = 1 << 30
_WORDS_AT_ONCE = re.compile(r"(?s).{1,100000}\S*")  # All may be on one line.
_COMMENTS = re.compile(r"(?m)^ *#.*")


def lolib_start(file: Source, options: MatrixOptions) -> int | None:
    """How many lines stand above n, if the file has this form."""
    if options.usecols or options.header or file.options.separator not in (None, SPACE):
        return None
    lines = [
        (number, line)
        for number, line in enumerate(file.head.split("\n"))
        if number >= options.skiprows and line.strip()[:1] not in ("", "#")
    ]
    titles = next((at for at, (_, line) in enumerate(lines) if _NUMBERS.fullmatch(line)), None)
    if titles is None or titles > _MOST_TITLES:
        return None
    start, rows = lines[titles][0], [line.split() for _, line in lines[titles:]]
    if not _SIZE.fullmatch(rows[0][0]):
        return None
    count = sum(map(len, rows))
    if len(rows[0]) > 1:
        # With no line of its own, n shows only by the count, and in lines that are no table.
        is_table = len(rows) > 1 and len(set(map(len, rows))) == 1
        is_plain = all(_NUMBERS.fullmatch(line) for _, line in lines[titles:])
        fits = count == int(rows[0][0]) ** 2 + 1 or (len(rows) == 1 and count > MAX_ROWS + 1)
        return start if fits and is_plain and not is_table else None
    if count == int(rows[0][0]) ** 2 + 1:
        return start
    if len(rows) == 1 or not all(map(is_number, rows[1][1:2] + rows[-1][:1])):
        return None
    # A title may be a number, such as a year.
    if len(rows[1]) == 1 and _SIZE.fullmatch(rows[1][0]) and count == int(rows[1][0]) ** 2 + 2:
        return lines[titles + 1][0]
    return start


def read_lolib(file: Source, start: int) -> MatrixReading:
    size, cells = -1, np.empty(0)
    numbers, filled = CellNumbers(file, SPACE), 0
    for words in _words(file, start):
        if size < 0 and words:
            check_rows(size := int(words.pop(0)))
            cells = np.empty(size * size)
        if filled + len(words) > len(cells):
            raise ValueError(_miscount(size, "more"))
        cells[filled : filled + len(words)] = _values(words, numbers, filled, size)
        filled += len(words)
    if filled < len(cells):
        raise ValueError(_miscount(size, f"{filled:,}"))
    numbers.finish()
    labels = Labels(list(map(str, range(size))))
    points = points_of_square(cells.reshape(size, size), labels)
    return MatrixReading(labels, points, f"a matrix of {counted(size, 'row')}, labelled from 0")


def _words(file: Source, start: int) -> Iterator[list[str]]:
    for block in file.blocks(_LONGEST_LINE):
        if start:
            lines = block.split("\n", start)
            block, start = "".join(lines[start:]), max(0, start - len(lines))
        for part in _WORDS_AT_ONCE.finditer(_COMMENTS.sub("", block) if "#" in block else block):
            yield part[0].split()


def _values(words: list[str], numbers: CellNumbers, start: int, size: int) -> NDArray[np.float64]:
    if (values := numbers.plain(words)) is not None:
        return values
    values = np.zeros(len(words))
    for at, word in enumerate(words):
        row, column = divmod(start + at, size)
        try:
            values[at] = 0 if row == column else numbers.value(word)
        except ValueError as error:
            raise ValueError(f"{quoted(word)} in the cell [{row}, {column}] {error}") from None
    return values


def _miscount(size: int, found: str) -> str:
    return (
        f"the first number, {size:,}, calls for {size * size:,} more, as in LOLIB, but there are "
        f"{found}; if it is a title, give --skiprows, or else another --form"
    )
