"""Check the certificate of `ranking.prove`, in exact arithmetic.

    python certificates.py FILE

This file needs only the standard library, so it can be handed over with a certificate.

An order *loses* the margin of each pair whose larger cell it puts below the diagonal. Every order
goes against at least one arc of every cycle. So if each cycle puts its flow on each of its arcs,
the order goes against all the flows at least, and it loses that much but for what the arcs carry
beyond their margins. No order scores more than the larger cells, less such a loss.
"""

import json
import math
import sys
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations
from typing import Any


def check(certificate: dict[str, Any], matrix: Sequence[Sequence[Any]] | None = None) -> Fraction:
    """Return the bound that it claims, or raise ValueError unless it proves all that it says.

    With `matrix`, a square of numbers such as `Matrix.values`, it must be about that matrix.
    """
    try:
        return _check(certificate, matrix)
    except (KeyError, IndexError, TypeError) as error:
        raise ValueError(f"the certificate is malformed: {error!r}") from None


def _check(certificate: dict[str, Any], matrix: Sequence[Sequence[Any]] | None) -> Fraction:
    named = certificate["format"], certificate["version"]
    _require(named == ("puzzlecore ranking certificate", 1), "has an unknown format")
    cells, order, denominator = (certificate[key] for key in ("cells", "order", "denominator"))
    rows, score, bound = range(len(cells)), certificate["score"], certificate["bound"]
    _require(_are_whole(denominator, score, bound) and denominator > 0, "has a bad number")
    _require(all(len(row) == len(cells) and _are_whole(*row) for row in cells), "has a bad cell")
    if matrix is not None:
        _require(_is_about(cells, denominator, matrix), "is about another matrix")
    _require(sorted(order) == list(rows), "lacks an order of all rows")
    _require(score == sum(cells[a][b] for a, b in combinations(order, 2)), "has a wrong score")

    in_components = [row for component in certificate["components"] for row in component["rows"]]
    _require(
        len(set(in_components) & set(rows)) == len(in_components),
        "has a row in two components, or none",
    )
    top = sum(max(cells[a][b], cells[b][a]) for a, b in combinations(rows, 2))
    loss = sum(
        _loss_of_component(cells, component["rows"], component["cases"])
        for component in certificate["components"]
    )
    _require(top - loss <= bound, "does not prove its bound")
    return Fraction(bound, denominator)


def _loss_of_component(cells: list[list[int]], rows: list[int], cases: list[dict[str, Any]]) -> int:
    """The least that any order loses among these rows."""
    waiting: list[set[tuple[int, int]]] = [set()]  # Each has (a, b) where a must come before b.
    losses = []
    for case in cases:
        assumed = waiting.pop()
        if "split" in case:
            a, b = case["split"]
            _require(a != b and {a, b} <= set(rows), "splits on a pair outside its component")
            waiting += assumed | {(b, a)}, assumed | {(a, b)}
        else:
            losses.append(_loss_of_case(cells, set(rows), assumed, case))
    _require(not waiting, "leaves a case out")
    grain = math.gcd(*(cells[a][b] - cells[b][a] for a, b in combinations(rows, 2))) or 1
    return math.ceil(min(losses) / grain) * grain  # Every loss is a multiple of the grain.


def _loss_of_case(
    cells: list[list[int]], rows: set[int], assumed: set[tuple[int, int]], case: dict[str, Any]
) -> Fraction:
    divisor, loss = case["divisor"], 0
    _require(_are_whole(divisor) and divisor > 0, "has a bad divisor")
    loads: Counter[tuple[int, int]] = Counter()
    for flow, cycle in case["cycles"]:
        _require(_are_whole(flow) and flow >= 0, "has a bad flow")
        _require(len(set(cycle) & rows) == len(cycle) > 1, "has a bad cycle")
        loss += flow
        for arc in zip(cycle, cycle[1:] + cycle[:1], strict=True):
            loads[arc] += flow
    for a, b in {(min(arc), max(arc)) for arc in (*loads, *assumed)}:
        # With one first, the order loses any margin of the other, and goes against its arc.
        loss += min(
            max(cells[last][first] - cells[first][last], 0) * divisor - loads[last, first]
            for first, last in ((a, b), (b, a))
            if (first, last) in assumed or (last, first) not in assumed
        )
    return Fraction(loss, divisor)


def _is_about(cells: list[list[int]], denominator: int, matrix: Sequence[Sequence[Any]]) -> bool:
    """A float stands for any number that rounds to it, as 0.1 does for one tenth."""
    return [len(row) for row in matrix] == [len(row) for row in cells] and all(
        given == (cell / denominator if isinstance(given, float) else Fraction(cell, denominator))
        for a, row in enumerate(matrix)
        for b, (given, cell) in enumerate(zip(row, cells[a], strict=True))
        if a != b
    )


def _are_whole(*numbers: Any) -> bool:
    return all(type(number) is int for number in numbers)


def _require(holds: bool, fault: str) -> None:
    if not holds:
        raise ValueError(f"the certificate {fault}")


def main(path: str) -> None:
    try:
        with open(path, encoding="utf-8") as file:
            certificate = json.load(file)
        bound = check(certificate)
    except (OSError, ValueError) as error:
        sys.exit(str(error))
    score = Fraction(certificate["score"], certificate["denominator"])
    print(f"No order scores more than {bound}. The certificate's order scores {score}.")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) == 2 else sys.exit("usage: python certificates.py FILE"))
