"""xlsx, xls and ods: the rows of one sheet, which `sheet_process.py` prints."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from puzzlecore._arguments import quoted
from puzzlecore._files.delimited import Row
from puzzlecore._files.numerals import Stored


def sheet_rows(data: bytes, wanted: str | int | None, notes: list[str]) -> Iterator[Row]:
    """The rows from A1 on. Blank ones have no cells."""
    reader = subprocess.run(
        [sys.executable, "-P", Path(__file__).with_name("sheet_process.py"), json.dumps(wanted)],
        input=data,
        capture_output=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
    )
    if reader.returncode:
        said = reader.stderr.decode(errors="replace").strip()
        if re.search("memory allocation|MemoryError|capacity overflow|Cell limit", said):
            raise ValueError("the sheet is past the limit on cells or on memory; save it as CSV")
        cause = said.rpartition("\n")[2].partition(": ")[2][:100]
        raise ValueError(f"this is no readable spreadsheet ({cause}); save it as CSV or as text")
    parser = json.JSONDecoder(parse_float=lambda number: Stored(number.removesuffix(".0")))
    lines = (parser.decode(line[0].decode()) for line in re.finditer(b".+", reader.stdout))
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
