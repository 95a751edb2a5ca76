"""Print a sheet of the workbook on standard input as JSON lines, within a limit on memory.

python-calamine allocates the whole rectangle that a sheet's cells span, and aborts if it cannot:
two cells far apart are enough. Only another process can be held to a limit, and outlived.
"""

import io
import json
import sys
from contextlib import suppress
from typing import Any

_CELL_LIMIT = 30_000_000  # Counted from A1.
_TEXT_LIMIT = 512 << 20
_ROW_COST = 50  # A row takes as long to read as so many characters.


def main(wanted: str | int | None) -> None:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    data = sys.stdin.buffer.read()
    if sys.platform == "linux":  # Other systems have no such limit, or do not enforce it.
        import resource

        memory = min((400 << 20) + 100 * len(data), 1 << 30)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # A lower limit stays.
            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    names = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
    chosen = names
    if wanted is not None:  # A name comes before a number, as for a sheet called 2024.
        chosen = [each.name for each in sheets if each.name.casefold() == str(wanted).casefold()]
        chosen = chosen[:1] or (names[wanted - 1 : wanted] if isinstance(wanted, int) else [])
    sheet = next((each for each in map(book.get_sheet_by_name, chosen) if each.start), None)
    print(json.dumps([sheet.name if sheet else next(iter(chosen), None), names]))
    if sheet and sheet.start and sheet.end:
        room, encode = min(_TEXT_LIMIT, (8 << 20) + 200 * len(data)), json.JSONEncoder(default=str)
        if (sheet.end[0] + 1) * (sheet.end[1] + 1) > _CELL_LIMIT:
            raise MemoryError
        rows: Any = sheet.iter_rows(preserve_errors=True)
        for number, row in enumerate(rows, 1):
            if row.count("") < len(row):
                line = encode.encode([number, *[""] * sheet.start[1], *row])
                if (room := room - sys.stdout.write(line + "\n") - _ROW_COST) < 0:
                    raise MemoryError


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
