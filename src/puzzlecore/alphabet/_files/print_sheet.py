"""Print the first sheet of the workbook on standard input as JSON lines, within a memory limit."""

import io
import json
import sys
from contextlib import suppress
from math import isfinite

MEMORY_LIMIT = 1 << 30

if __name__ == "__main__":
    from python_calamine import CalamineWorkbook

    if sys.platform == "linux":  # Other systems have no such limit, or do not enforce it.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # A lower limit stays.
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, MEMORY_LIMIT))
    book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    sheet = book.get_sheet_by_index(0)
    print(json.dumps([sheet.name, len(book.sheet_names)]))
    if sheet.start is not None:
        for number, row in enumerate(sheet.iter_rows(), 1):
            if row.count("") < len(row):
                cells = [x if isinstance(x, float) and isfinite(x) else str(x).strip() for x in row]
                print(json.dumps([number, [""] * sheet.start[1] + cells]))
