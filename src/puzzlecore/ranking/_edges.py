"""Add up weighted pairs of labels."""

from array import array
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from puzzlecore._arguments import quoted
from puzzlecore.ranking._column_names import edge_columns
from puzzlecore.ranking._numbers import checked_numbers, objects
from puzzlecore.ranking._points import Numbers, Points, points_of, summed_points
from puzzlecore.ranking._row_labels import Labels, in_order, is_frame, settled

_FORMS = "(first, second) or (first, second, weight)"


def weighted_edges(edges: Any) -> Iterator[tuple[Any, Any, Any]]:
    if isinstance(edges, set | frozenset):
        edges = settled(edges)
    elif is_frame(edges):
        edges = _of_frame(edges)
    elif isinstance(edges, Mapping):
        edges = _of_mapping(edges)
    for edge in in_order("edges", edges, "pairs"):
        parts = edge if type(edge) is tuple else tuple(in_order("an edge", edge, "two labels"))
        if len(parts) not in (2, 3):
            raise ValueError(f"an edge is {_FORMS}, not {quoted(edge)}")
        weight = parts[2] if len(parts) == 3 else 1
        yield parts[0], parts[1], weight.get("weight", 1) if type(weight) is dict else weight


def _of_frame(frame: Any) -> Iterator[tuple[Any, ...]]:
    """Columns such as loser and winner are taken by name, as in a file."""
    names = list(frame.columns)
    if len(names) not in (2, 3) or len(set(names)) < len(names):
        raise ValueError(f"an edge is {_FORMS}, but the frame has the columns {quoted(names)}")
    pair = edge_columns(list(map(str, names)))
    columns = pair + [at for at in range(len(names)) if at not in pair]
    return zip(*(frame[names[at]] for at in columns), strict=True)


def _of_mapping(edges: Mapping[Any, Any]) -> Iterator[tuple[Any, Any, Any]]:
    """A Counter of pairs, or the `edges` of a NetworkX graph, which map to their attributes."""
    for key, value in edges.items():
        if isinstance(value, Mapping) and isinstance(key, tuple) and len(key) in (2, 3):
            yield key[0], key[1], value.get("weight", 1)
        elif isinstance(key, tuple) and len(key) == 2:
            yield key[0], key[1], value
        else:
            raise TypeError(f"an edge is {_FORMS}, not {quoted(key)}; Matrix() takes mappings")


def tally_edges(edges: Iterable[tuple[Any, Any, Any]], labels: Labels) -> Points:
    """New labels are added to those given."""
    firsts, seconds, given = array("q"), array("q"), []
    for first, second, weight in edges:
        row, column = labels.row(first), labels.row(second)
        if row != column:
            firsts.append(row)
            seconds.append(column)
            given.append(weight)
    size = len(labels)
    cells = np.array(firsts, np.int64) * size + np.array(seconds, np.int64)

    def locate(edge: int) -> str:
        return labels.cell(int(cells[edge]))

    def tally(weights: Numbers) -> Numbers:
        square = np.zeros(size * size, weights.dtype)
        np.add.at(square, cells, weights)
        return square.reshape(size, size)

    weights = checked_numbers(objects(given), locate)
    if len(np.unique(cells)) == len(cells):  # Nothing is added, so even floats stay exact.
        return points_of(tally(weights), labels.cell)
    return summed_points(weights, tally, locate, labels.cell)
