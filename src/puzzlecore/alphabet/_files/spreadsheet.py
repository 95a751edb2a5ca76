"""xlsx, xls and ods: the first sheet, as python-calamine reads it in a process of its own.

calamine allocates the whole rectangle that a sheet's cells span, and aborts if it cannot: two
cells far apart are enough. Only another process can be held to a limit, and outlived.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

from puzzlecore._arguments import quoted
from puzzlecore._errors import WordFileError
from puzzlecore.alphabet._files.header import Row
from puzzlecore.alphabet._files.table import Table
from puzzlecore.alphabet._files.unpack import Content, check_size
from puzzlecore.alphabet._files.weights import Number


def table(content: Content, notes: list[str]) -> Table:
    check_size(content.size, "a spreadsheet")
    reader = subprocess.run(
        [sys.executable, "-P", Path(__file__).with_name("print_sheet.py")],
        input=b"".join(content.chunks()),
        capture_output=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
    )
    if reader.returncode:
        said = reader.stderr.decode(errors="replace").strip()
        if re.search("memory allocation|MemoryError|capacity overflow|Cell limit", said):
            raise WordFileError("the sheet spans more cells than fit the limit of 1 GiB of memory")
        cause = said.rpartition("\n")[2].partition(": ")[2][:100]
        raise WordFileError(f"this is no readable spreadsheet ({cause}); save it as CSV or as text")
    parser = json.JSONDecoder(parse_float=lambda number: Number(number.removesuffix(".0")))
    lines = (parser.decode(line[0].decode()) for line in re.finditer(b".+", reader.stdout))
    name, sheets = next(lines)
    if sheets > 1:
        notes.append(f"read only {quoted(name)}, the first of {sheets:,} sheets")
    return Table((Row(*line) for line in lines), place=lambda row, _: f"row {row:,}")
