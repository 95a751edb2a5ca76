"""Ballots that give each candidate a *grade* in its own column: a rank or a score."""

import re
from itertools import groupby
from typing import Any

from puzzlecore._arguments import quoted
from puzzlecore._files.delimited import Row, most
from puzzlecore._files.numerals import is_run
from puzzlecore.ranking._column_names import named_place
from puzzlecore.ranking._files.cell_numbers import is_absent, is_number
from puzzlecore.ranking._files.sampled_table import SampledTable
from puzzlecore.ranking._row_labels import check_rows

_EXPLAINED = re.compile(r"#?(\d\d?)(?:\.|(?: ?[-–=:(] ?| )[^\W\d].*)?")  # As in "1 (best)".
_COUNT = re.compile("count|vote(r?s)|ballots|freq(uency)?", re.IGNORECASE)


def is_grade(cell: str) -> bool:
    return is_number(cell) or bool(_EXPLAINED.fullmatch(cell)) or named_place(cell) is not None


def graded_columns(table: SampledTable, columns: list[int]) -> list[int]:
    """Those of candidates. One with no cells is a candidate whom no one ranked."""
    if table.options.usecols is not None:
        return columns

    def is_graded(column: int) -> bool:
        cells = [cell for cell in table.column(column) if not is_absent(cell)]
        return not cells or any(map(is_grade, cells))

    columns = list(filter(is_graded, columns))
    first = table.column(columns[0]) if columns else []
    if len(first) > max(4, len(columns)) and is_run(first):
        raise ValueError(
            f"{table.name_of(columns[0])} seems to number the voters; "
            "pick the candidates' columns with --usecols"
        )
    if len(columns) < 2:
        raise ValueError("fewer than two columns hold numbers; see --cells and --separator")
    _refuse_lost_candidates(table, columns)
    return columns


def _refuse_lost_candidates(table: SampledTable, columns: list[int]) -> None:
    """What is ranked may be called Time or Weight, like a column that ranks nothing."""
    if table.header is None:
        return
    check_rows(len(columns))
    grades = {cell for column in columns for cell in table.column(column)}
    for column in range(table.width - (table.options.weight_column is not None)):
        name, cells = table.header.cell(column), table.column(column)
        if column in columns or not name or _COUNT.fullmatch(name) or is_run(cells):
            continue
        if most(cell in grades and is_grade(cell) for cell in cells):
            raise ValueError(
                f"{quoted(name)} may be one of the candidates, or not; "
                "pick them with --usecols, and give any --weight-column"
            )


class Grades:
    """Makes a ballot of the ranks or scores under the candidates' names."""

    def __init__(
        self, table: SampledTable, columns: list[int], labels: list[Any], *, are_ranks: bool
    ) -> None:
        self._table, self._columns, self._labels = table, columns, labels
        self._are_ranks, self._numbers = are_ranks, table.numbers(columns)
        self._zeros: set[int] = set()  # The numbers of zeros that ballots have had.

    def ballot(self, row: Row) -> list[set[Any]]:
        table = self._table
        if len(row.cells) > table.width:
            raise table.error(row, "a row has more cells than those above")
        graded = [
            (self._grade(row, column), at)
            for at, column in enumerate(self._columns)
            if not is_absent(row.cell(column))
        ]
        graded.sort(reverse=not self._are_ranks)
        if self._are_ranks and graded:
            self._check_ranks(row, graded)
        ties = groupby(graded, lambda pair: pair[0])
        return [{self._labels[at] for _, at in tie} for _, tie in ties]

    def _grade(self, row: Row, column: int) -> float:
        cell = row.cell(column)
        if not is_number(cell):
            if (place := named_place(cell)) is not None:
                if not self._are_ranks:
                    raise self._table.error(row, f"{quoted(cell)} is a rank; give --cells ranks")
                return place
            if explained := _EXPLAINED.fullmatch(cell):
                return int(explained[1])
        return self._table.number(self._numbers, row, column)

    def _check_ranks(self, row: Row, graded: list[tuple[float, int]]) -> None:
        table, (worst, at) = self._table, graded[-1]
        self._zeros.add(sum(rank == 0 for rank, _ in graded))
        if graded[0][0] < 0 or self._zeros not in ({0}, {1}):
            problem = "a rank below 1 may be the best or none at all; leave such a cell blank"
            raise table.error(row, problem)
        if worst > len(self._columns) and table.options.usecols is None:
            raise table.error(
                row,
                f"{table.name_of(self._columns[at])} has the rank {worst:g} among "
                f"{len(self._columns):,}; pick the candidates with --usecols, or see --cells",
            )

    def finish(self) -> None:
        self._numbers.finish()
