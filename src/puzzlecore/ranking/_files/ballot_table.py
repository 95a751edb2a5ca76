"""Tables with a ballot on each row: choices best first, or a rank or a score under each name."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from puzzlecore._arguments import quoted
from puzzlecore._files.delimited import Row, most
from puzzlecore._files.numerals import is_run
from puzzlecore.ranking._column_names import is_incidental, is_total, is_weight, named_place
from puzzlecore.ranking._files.cell_numbers import GAPS, is_absent, is_number
from puzzlecore.ranking._files.election import Election
from puzzlecore.ranking._files.graded_ballots import Grades, graded_columns, is_grade
from puzzlecore.ranking._files.matrix_options import MatrixReading
from puzzlecore.ranking._files.sampled_table import MOST_TITLES, SampledTable, label_of
from puzzlecore.ranking._row_labels import Labels

_NO_CHOICE = {*GAPS, "skipped", "undervote", "overvote"}  # Those words are in official records.
_COUNTED = re.compile(r"(\d{1,15})\s*:(.*)")
_TIE_MARKS = re.compile(r"\s*[=,;|/]\s*")

# What a row gives: labels best first, with a set for a tie.
BallotOf = Callable[[Row], Iterable[Any]]


def shows_ballots(table: SampledTable) -> bool:
    """By a header of places, by cells such as "1st", or by lines such as "A > B"."""
    if _is_grid(table) or table.find_header(_has_places):
        return True
    return table.width == 1 and _joining_mark(table, 0) == ">"


def read_ballots(table: SampledTable) -> MatrixReading:
    cells = table.options.cells
    if cells == "choices" or (cells is None and not _is_grid(table)):
        table.find_header(_has_places)
    table.skip_titles()
    cells = cells or _shown_cells(table)
    _settle_header(table, cells)
    columns, weights = _columns(table)
    numbers = table.numbers(weights)
    if cells == "choices":
        labels, ballot_of = Labels(), _choices(table, columns, weights)
    else:
        columns = graded_columns(table, columns)
        table.note_unused(columns + weights)
        names = map(table.header.cell, columns) if table.header else map(str, range(len(columns)))
        labels = Labels([label_of(name, table.file) for name in names], "header")
        grades = Grades(table, columns, list(labels.rows), are_ranks=cells == "ranks")
        ballot_of = grades.ballot
    election = Election(table.file, labels)
    is_signed = table.width == 1 and _joining_mark(table, 0) == ">"
    for row in table.rows():
        weight = table.number(numbers, row, weights[0]) if weights else 1
        if is_signed and (count := _COUNTED.fullmatch(row.cell(0))):
            weight, row = int(count[1]), Row(row.line, [count[2]])
        election.add(row.line, ballot_of(row), weight)
    numbers.finish()
    if cells == "choices":
        _refuse_ties_in_cells(labels)
    else:
        grades.finish()
    return election.reading(table.options.unlisted)


def _has_places(names: list[str]) -> bool:
    return {1, 2} <= set(map(named_place, names))


def _is_grid(table: SampledTable) -> bool:
    """Whether the rows themselves have places such as "1st", as a form's grid gives them."""
    rows = table.sample[: 2 * MOST_TITLES]
    placed = sum(any(named_place(cell) == 1 for cell in row.cells) for row in rows)
    return (
        placed > 1
        and 2 * placed > len(rows) - 3
        and any(_has_places(row.cells) for row in rows[1:])
    )


def _shown_cells(table: SampledTable) -> str:
    """What the cells hold, where they leave no doubt."""
    columns = range(table.width - (table.options.weight_column is not None))
    if table.header and table.options.usecols is None:
        places = [at for at in columns if named_place(table.header.cell(at)) is not None]
        is_numeric = most(is_number(cell) for at in places for cell in table.column(at)[:100])
        if places and not is_numeric:
            return "choices"
    if _is_grid(table):
        return "ranks"
    samples = [table.column(column)[-100:] for column in columns]
    numeric = [cells for cells in samples if 2 * sum(map(is_grade, cells)) >= len(cells) > 0]
    if len(numeric) > 1:
        raise table.error(
            table.sample[-1],
            "numbers on a ballot may be labels, best first (--cells choices), ranks where 1 "
            "is best (--cells ranks), or scores where high is best (--cells scores); give one",
        )
    return "choices"


def _settle_header(table: SampledTable, cells: str) -> None:
    if table.header is not None or not table.sample:
        return
    top = table.sample[0].filled()
    if cells != "choices":
        names = [cell for cell in top if not is_absent(cell) and not is_grade(cell)]
        # The first cell may be a voter's name, and the others candidates' numbers.
        is_indexed = not table.sample[0].cell(0) and is_run(row.cell(0) for row in table.sample[1:])
        is_header = len(names) > 1 or is_indexed or not any(map(table.recurs, top[1:]))
        is_header = is_header and bool(table.sample[1:])
        return table.settle_header(is_header, is_sure=len(names) > 1)
    below = {part for row in table.sample[1:] for cell in row.cells for part in _parts(cell)}
    is_ballot = not below or any(part in below for cell in top for part in _parts(cell))
    is_named = any(is_incidental(cell) or is_weight(cell) for cell in top if len(cell) > 1)
    return table.settle_header(not is_ballot, is_sure=is_ballot or is_named)


def _parts(cell: str) -> list[str]:
    return list(filter(None, map(str.strip, re.split("[>=;]", cell))))


def _columns(table: SampledTable) -> tuple[list[int], list[int]]:
    """Those that may be part of a ballot, and that of the weights if there is one."""
    columns = list(range(table.width))
    weights = [columns.pop()] if table.options.weight_column is not None else []
    if table.options.usecols is not None or table.header is None:
        return columns, weights
    name = table.header.cell
    # A candidate may be called N.
    if not weights and (named := [at for at in columns if is_weight(name(at)) and name(at)[1:]]):
        weights = named[:1]
        table.file.notes.append(f"each ballot counts as {table.name_of(named[0])} says")
    return [
        column
        for column in columns
        if column not in weights and not (is_incidental(name(column)) or is_total(name(column)))
    ], weights


def _joining_mark(table: SampledTable, column: int) -> str | None:
    """The mark between the choices where one cell holds a whole ballot."""
    cells = table.column(column)
    return next(
        (mark for mark in ">;" if 3 * sum(mark in cell for cell in cells) > len(cells)), None
    )


def _choices(table: SampledTable, columns: list[int], weights: list[int]) -> BallotOf:
    is_open_ended = not weights and table.options.usecols is None and table.header is None
    if table.options.usecols is None:
        columns = _choice_columns(table, columns)
    table.note_unused(columns + weights)
    mark = _joining_mark(table, columns[0]) if len(columns) == 1 else None
    if len(columns) == 1 and mark is None:
        raise ValueError(
            f"each ballot has one cell, under {table.name_of(columns[0])}; "
            "name the --separator between the choices, or pick them with --usecols"
        )

    def tie(choice: str) -> set[str]:
        names = map(str.strip, choice.split("=") if mark == ">" else [choice])
        return {label_of(name, table.file) for name in names if name}

    def ballot(row: Row) -> list[Any]:
        if mark is not None:
            return [tie(choice) for choice in row.cell(columns[0]).split(mark)]
        if len(row.cells) > table.width and not is_open_ended:
            raise table.error(row, "a row has more cells than those above")
        cells = row.cells if is_open_ended else map(row.cell, columns)
        return [label_of(cell, table.file) for cell in cells if cell not in _NO_CHOICE]

    return ballot


def _choice_columns(table: SampledTable, columns: list[int]) -> list[int]:
    places = {at: named_place(table.header.cell(at)) for at in columns} if table.header else {}
    placed = sorted((place, at) for at, place in places.items() if place is not None)
    if len({place for place, _ in placed}) < len(placed):
        raise ValueError("the header has several rankings; pick one with --usecols")
    if len(placed) > 1:
        return [column for _, column in placed]
    names = {column: set(table.column(column)) for column in columns}
    spread = Counter(name for column in columns for name in names[column])
    for column in columns if len(columns) > 1 else []:
        is_apart = all(spread[name] == 1 for name in names[column])
        is_count = all(map(is_number, names[column])) and not all(map(is_number, spread))
        if is_apart and (len(names[column]) > 1 or (names[column] and is_count)):
            raise ValueError(
                f"{table.name_of(column)} shares no name with the other columns, so it may hold "
                "no choices; see --usecols, --weight-column and --separator"
            )
    if not columns:
        raise ValueError("no column holds choices; pick them with --usecols")
    return columns


def _refuse_ties_in_cells(labels: Labels) -> None:
    for label in map(str, labels.rows):
        parts = _TIE_MARKS.split(label.strip("{}"))
        if len(parts) > 1 and all(part in labels.rows for part in parts):
            raise ValueError(
                f"{quoted(label)} is several labels in one cell; name the --separator, "
                "or write ballots with ties as lines like A > B = C"
            )
