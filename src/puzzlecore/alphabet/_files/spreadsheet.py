"""xlsx, xls and ods: the first sheet, as python-calamine reads it in a process of its own.

calamine allocates the whole rectangle that a sheet's cells span, and aborts if it cannot: two
cells far apart are enough. Only another process can be held to a limit, and outlived.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from puzzlecore._arguments import quoted
from puzzlecore._errors import WordFileError
from puzzlecore.alphabet._files.header import Row
from puzzlecore.alphabet._files.table import Table
from puzzlecore.alphabet._files.unpack import Content
from puzzlecore.alphabet._files.weights import Number

MEMORY_LIMIT = 1 << 30


def table(content: Content, notes: list[str]) -> Table:
    content.check_parsed_limit("a spreadsheet")
    return Table(_rows(content, notes), place=lambda row, _: f"row {row:,}")


def _rows(content: Content, notes: list[str]) -> Iterator[Row]:
    with tempfile.TemporaryFile() as book, tempfile.TemporaryFile() as printed:
        book.writelines(content.chunks())
        book.seek(0)
        reader = subprocess.run(
            [sys.executable, "-P", Path(__file__).with_name("print_sheet.py"), str(MEMORY_LIMIT)],
            stdin=book,
            stdout=printed,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        )
        if reader.returncode:
            raise _failure(reader.stderr.decode(errors="replace"))
        printed.seek(0)
        name, sheets = json.loads(next(printed))
        if sheets > 1:
            notes.append(f"read only {quoted(name)}, the first of {sheets:,} sheets")
        for number, cells in map(json.loads, printed):
            yield Row(number, [c.strip() if isinstance(c, str) else Number.of(c) for c in cells])


def _failure(said: str) -> WordFileError:
    if re.search("memory allocation|MemoryError|capacity overflow|[Cc]ell limit", said):
        return WordFileError(
            "the sheet takes more than the limit of 1 GiB of memory; "
            "delete any cells far from the table, or save it as CSV"
        )
    cause = said.strip().rpartition("\n")[2].partition(": ")[2][:100]
    return WordFileError(
        f"this is no spreadsheet that can be read, or a damaged one ({cause}); save it as CSV"
    )
