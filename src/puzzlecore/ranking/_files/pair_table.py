"""Tables with a pair of names on each row: edges, and the results of games."""

import ast
import re
from collections.abc import Iterator

from puzzlecore._arguments import counted, quoted
from puzzlecore._files.delimited import SPACE, Row, most
from puzzlecore.ranking._column_names import (
    edge_columns,
    is_incidental,
    is_weight,
    result_columns,
)
from puzzlecore.ranking._edges import tally_edges
from puzzlecore.ranking._files.cell_numbers import CellNumbers, is_absent, is_number
from puzzlecore.ranking._files.matrix_options import MatrixReading
from puzzlecore.ranking._files.sampled_table import SampledTable, label_of
from puzzlecore.ranking._row_labels import Labels

_ARROWS = ("->", "-->", "=>", "→", ">")
_BOTH_SCORES = re.compile(r"(\d{1,9}|\d?½|\d\.5) ?[-–:] ?(\d{1,9}|\d?½|\d\.5)")
_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}([ T].*)?")

Edge = tuple[str, str, float]


def has_attributes(table: SampledTable) -> bool:
    """Whether NetworkX wrote it, as in: a b {'weight': 2}."""
    return all(row.cell(2)[:1] == "{" and row.cells[-1][-1:] == "}" for row in table.sample)


def read_edges(table: SampledTable) -> MatrixReading:
    if table.sample and has_attributes(table):
        return _tallied(_attributed_edges(table), "edge")
    table.find_header(edge_columns)
    table.skip_titles()
    _settle_edge_header(table)
    return _tallied(_edges(table, _columns_of_edges(table)), "edge")


def read_results(table: SampledTable) -> MatrixReading:
    table.find_header(result_columns)
    table.skip_titles()
    top = table.sample[0].cells if table.sample else []
    table.settle_header(not any(map(_is_score, top)), is_sure=True)
    return _tallied(_wins(table, _columns_of_results(table)), "game")


def _tallied(edges: Iterator[Edge], noun: str) -> MatrixReading:
    labels, count = Labels(), 0

    def counting() -> Iterator[Edge]:
        nonlocal count
        for edge in edges:
            count += 1
            yield edge

    points = tally_edges(counting(), labels)
    return MatrixReading(
        labels, points, f"{counted(count, noun)} among {counted(len(labels), 'label')}"
    )


def _is_score(cell: str) -> bool:
    return is_number(cell) or _BOTH_SCORES.fullmatch(cell) is not None


def _is_numeric(table: SampledTable, column: int) -> bool:
    return most(_is_score(cell) for cell in table.column(column) if not is_absent(cell))


def _telling_columns(table: SampledTable, needed: int) -> list[int]:
    """Those picked, or else all but dates, arrows, and those named as an index or a round is."""
    columns = list(range(table.width))
    if table.options.usecols is not None:
        return columns

    def is_telling(column: int) -> bool:
        cells = table.column(column)
        if most(_DATE.fullmatch(cell) or cell in _ARROWS for cell in cells):
            return False
        name = table.header.cell(column) if table.header else None
        # A column with no name is an index only in front.
        return name is None or not is_incidental(name) or (not name and column > 0 and bool(cells))

    telling = list(filter(is_telling, columns))
    return telling if len(telling) >= needed else columns


def _settle_edge_header(table: SampledTable) -> None:
    if table.header is not None or not table.sample:
        return
    top, *rows = table.sample
    for column in range(table.width):
        if rows and all(is_number(row.cell(column)) for row in rows[:10]):
            if not is_number(top.cell(column)) and not table.recurs(top.cell(column)):
                return table.settle_header(True, is_sure=column > 1 or not top.cell(column))
            if column > 1:
                return table.settle_header(False, is_sure=True)
    if any(map(table.recurs, top.cells[:2])) or all(map(is_number, top.cells[:2])):
        return table.settle_header(False, is_sure=True)
    is_connected = len(rows) > 1 and all(any(map(table.recurs, row.cells[:2])) for row in rows)
    return table.settle_header(is_connected, is_sure=False)


def _columns_of_edges(table: SampledTable) -> list[int]:
    """The first, the second, and the weight if there is one."""
    names = table.header.cells if table.header and table.options.usecols is None else []
    columns = _telling_columns(table, 2)
    if pair := edge_columns(names):
        others = [column for column in columns if column not in pair]
        weights = [column for column in others if column < len(names) and is_weight(names[column])]
        numeric = [column for column in others if _is_numeric(table, column)]
        if not weights and len(others) == 1 and most(map(is_number, table.column(others[0]))):
            weights = others
            table.file.notes.append(f"the weights are {table.name_of(others[0])}; see --usecols")
        # Beside a winner and a loser, other numbers are facts about the game.
        is_game = names[pair[0]].casefold().startswith("win")
        if doubtful := weights[1:] if weights or is_game else numeric:
            first, second, weight = map(table.number_of, [*pair, doubtful[0]])
            raise ValueError(
                f"{table.name_of(doubtful[0])} may be the weight of an edge (--usecols {first},"
                f"{second},{weight}) or not (--usecols {first},{second}); give one"
            )
        columns = pair + weights
    elif len(columns) not in (2, 3):
        raise table.error(
            _widest(table),
            "an edge is two names and an optional weight; pick them with --usecols, name the "
            "--separator, or give --form results for two names and two scores",
        )
    table.note_unused([*columns, *(at for at in range(table.width) if _is_arrow(table, at))])
    return columns


def _is_arrow(table: SampledTable, column: int) -> bool:
    return most(cell in _ARROWS for cell in table.column(column))


def _widest(table: SampledTable) -> Row:
    rows = [table.header, *table.sample] if table.header else table.sample
    return max(rows, key=lambda row: len(row.filled()))


def _pairs(table: SampledTable, columns: list[int]) -> Iterator[tuple[Row, str, str]]:
    for row in table.rows():
        # A name with the separator in it would shift the cells after it.
        is_past_header = table.header and any(
            row.cells[max(max(columns) + 1, len(table.header.cells)) :]
        )
        if is_past_header or len(row.cells) > table.width:
            raise table.error(row, "a row has more cells than those above; see --separator")
        first, second = row.cell(columns[0]), row.cell(columns[1])
        if not (first and second):
            raise table.error(row, "a row needs two names; see --usecols and --separator")
        yield row, label_of(first, table.file), label_of(second, table.file)


def _edges(table: SampledTable, columns: list[int]) -> Iterator[Edge]:
    numbers, unweighted = table.numbers(columns[2:]), ""
    for row, first, second in _pairs(table, columns):
        weight = 1.0
        if len(columns) == 3 and row.cell(columns[2]):
            try:
                weight = table.number(numbers, row, columns[2])
            except ValueError as error:
                raise ValueError(f"{error}; see --usecols, --separator and --form") from None
        elif len(columns) == 3 and not unweighted:
            unweighted = table.file.place(row.line)
        yield first, second, weight
    numbers.finish()
    if unweighted:
        table.file.doubt(f"edges with no weight count 1, as on {unweighted}; see --usecols")


def _attributed_edges(table: SampledTable) -> Iterator[Edge]:
    mark = " " if table.separator == SPACE else table.separator or " "
    for row in table.rows():
        try:
            weight = ast.literal_eval(
                re.sub(r"np\.\w+\(([^()]*)\)", r"\1", mark.join(row.cells[2:]))
            ).get("weight", 1)
        except (ValueError, SyntaxError, TypeError, AttributeError, RecursionError, MemoryError):
            weight = None
        if not isinstance(weight, int | float):
            raise table.error(row, "an edge's attributes must be like {'weight': 2}")
        yield label_of(row.cells[0], table.file), label_of(row.cells[1], table.file), weight


def _columns_of_results(table: SampledTable) -> list[int]:
    """Two sides, and then their scores in the same order, or one cell with both."""
    names = table.header.cells if table.header else []
    columns = result_columns(names)
    if not columns or (table.options.usecols is not None and len(columns) != table.width):
        columns = _telling_columns(table, 3)
        scores = [column for column in columns if _is_numeric(table, column)]
        sides = sorted(set(columns) - set(scores))
        if len(sides) == 2 and len(scores) in (1, 2):
            columns = sides + scores
        elif len(columns) != 4 or (scores[-2:] != columns[2:] and table.options.usecols is None):
            raise table.error(
                _widest(table),
                "a result is two names and their two scores; pick them with --usecols, "
                "name the --separator, or give another --form",
            )
    if len(columns) < table.width:
        table.file.notes.append(
            f"{' and '.join(map(table.name_of, columns[:2]))} were compared by "
            f"{' and '.join(map(table.name_of, columns[2:]))}; --usecols picks other columns"
        )
    return columns


def _wins(table: SampledTable, columns: list[int]) -> Iterator[Edge]:
    numbers, unplayed = table.numbers(columns[2:]), 0
    names = table.header.cells if table.header and table.options.form is None else []
    names_winners = edge_columns(names) == columns[:2]
    for row, first, second in _pairs(table, columns):
        if all(is_absent(row.cell(column)) for column in columns[2:]):
            unplayed += 1
            yield first, second, 0
            continue
        ours, theirs = _scores(table, numbers, row, columns[2:])
        if names_winners and ours <= theirs:
            raise table.error(
                row,
                "the winner has not the higher score; give --form edges to go by the names, "
                "or --form results to go by the scores",
            )
        yield (second, first, 1) if ours < theirs else (first, second, int(ours > theirs))
    numbers.finish()
    if unplayed:
        table.file.notes.append(f"{counted(unplayed, 'game')} with no score counted for nothing")


def _scores(table: SampledTable, numbers: CellNumbers, row: Row, columns: list[int]) -> list[float]:
    if len(columns) == 2:
        return [table.number(numbers, row, column) for column in columns]
    both = _BOTH_SCORES.fullmatch(row.cell(columns[0]).replace("1/2", "½"))
    if both is None:
        problem = f"{quoted(row.cell(columns[0]))} is not two scores, as 2-1 is"
        raise table.error(row, f"{problem}; see --usecols and --form")
    return list(map(numbers.value, both.groups()))
