"""Print the first sheet of the workbook on standard input as JSON lines, within a memory limit."""

import io
import json
import sys


def _written(cell: object) -> float | str:
    """Whole numbers are text, as a header may have them; only fractions are floats."""
    if isinstance(cell, float) and cell % 1 > 0:
        return cell
    return f"{cell:.0f}" if isinstance(cell, float) else str(cell).strip()


def main(memory_limit: int) -> None:
    from python_calamine import CalamineWorkbook

    if sys.platform == "linux":  # Other systems have no such limit, or do not enforce it.
        import resource

        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        if not 0 <= hard < memory_limit:
            resource.setrlimit(resource.RLIMIT_DATA, (memory_limit, hard))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    sheet = book.get_sheet_by_index(0)
    print(json.dumps([sheet.name, len(book.sheet_names)]))
    if sheet.start is None:
        return
    margin = [""] * sheet.start[1]
    for number, row in enumerate(sheet.iter_rows(), 1):
        if row.count("") < len(row):
            cells = [_written(cell) for cell in row]
            print(json.dumps([number, margin + cells]))


if __name__ == "__main__":
    main(int(sys.argv[1]))
