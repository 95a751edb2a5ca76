"""xlsx, xls and ods: the rows of one sheet, which this module prints in a process of its own.

python-calamine allocates the whole rectangle that a sheet's cells span, and aborts if it cannot:
two cells far apart are enough. Only another process can be held to a limit, and outlived.
"""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from typing import Any

from puzzlecore._arguments import quoted
from puzzlecore._files.delimited import Row
from puzzlecore._files.numerals import Stored

_CELL_LIMIT = 30_000_000  # Counted from A1.
_TEXT_LIMIT = 512 << 20
_ROW_COST = 50  # A row takes as long to read as so many characters.


def sheet_rows(data: bytes, wanted: str | int | None, notes: list[str]) -> Iterator[Row]:
    """The rows from A1 on. Blank ones have no cells."""
    command = [sys.executable, "-P", "-m", __name__, json.dumps(wanted)]
    env = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    if (reader := subprocess.run(command, input=data, capture_output=True, env=env)).returncode:
        said = reader.stderr.decode(errors="replace").strip()
        if re.search("memory allocation|MemoryError|capacity overflow|Cell limit", said):
            raise ValueError("the sheet is past the limit on cells or on memory; save it as CSV")
        cause = said.rpartition("\n")[2].partition(": ")[2][:100]
        raise ValueError(f"this is no readable spreadsheet ({cause}); save it as CSV or as text")
    parser = json.JSONDecoder(parse_float=lambda number: Stored(number.removesuffix(".0")))
    lines = (parser.decode(line.decode()) for line in BytesIO(reader.stdout))
    name, names = next(lines)
    listed = ", ".join(map(quoted, names[:10]))
    if name is None:
        raise ValueError(f"there is no such sheet; give --sheet one of {listed or 'the hidden'}")
    if wanted is None and len(names) > 1:
        notes.append(f"read only the sheet {quoted(name)}; --sheet picks one of {listed}")
    last = 0
    for number, *cells in lines:
        yield from (Row(blank, []) for blank in range(last + 1, number))
        yield Row(number, [cell if type(cell) is Stored else str(cell).strip() for cell in cells])
        last = number


def _print_sheet(data: bytes, wanted: str | int | None) -> None:
    """JSON lines: its name and those of the visible sheets, then each filled row, numbered."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    if sys.platform == "linux":  # Other systems have no such limit, or do not enforce it.
        import resource

        memory = min((400 << 20) + 100 * len(data), 1 << 30)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # A lower limit stays.
            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    book = CalamineWorkbook.from_filelike(BytesIO(data))
    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    chosen = names = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
    if wanted is not None:  # A name comes before a number, as for a sheet called 2024.
        chosen = [each.name for each in sheets if each.name.casefold() == str(wanted).casefold()]
        chosen = chosen[:1] or (names[wanted - 1 : wanted] if isinstance(wanted, int) else [])
    sheet: Any = next((each for each in map(book.get_sheet_by_name, chosen) if each.start), None)
    print(json.dumps([sheet.name if sheet else next(iter(chosen), None), names]))
    if sheet and (sheet.end[0] + 1) * (sheet.end[1] + 1) > _CELL_LIMIT:
        raise MemoryError
    room, encoder = min((8 << 20) + 200 * len(data), _TEXT_LIMIT), json.JSONEncoder(default=str)
    for number, row in enumerate(sheet.iter_rows(preserve_errors=True) if sheet else [], 1):
        if row.count("") < len(row):
            line = encoder.encode([number, *[""] * sheet.start[1], *row])
            if (room := room - sys.stdout.write(line + "\n") - _ROW_COST) < 0:
                raise MemoryError


if __name__ == "__main__":
    _print_sheet(sys.stdin.buffer.read(), json.loads(sys.argv[1]))
