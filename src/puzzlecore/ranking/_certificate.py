"""The evidence for a proof's bound. docs/ranking-search.md gives its format."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from puzzlecore._arguments import counted
from puzzlecore._ordering.proof.cuts.packing import FLOW_DIVISOR
from puzzlecore._public import public
from puzzlecore._run.options import Path, checked_path
from puzzlecore.ranking._exact_cells import ExactCells
from puzzlecore.ranking._matrix import Matrix
from puzzlecore.ranking._stored_labels import stored_label

# A split is its two rows. Cycles are their sizes, their rows end to end, and their flows.
Step: TypeAlias = tuple[int, int] | tuple[NDArray[Any], NDArray[Any], NDArray[Any]]


@public
@dataclass(frozen=True, eq=False)
class Certificate:
    """All that a stranger needs to check a bound, with `puzzlecore.reference.certificates`."""

    _matrix: Matrix
    _rows: Sequence[int]
    _score: Fraction
    _bound: Fraction
    _components: Sequence[tuple[list[int], list[Step]]]

    def __repr__(self) -> str:
        cycles = sum(
            len(step[0]) for _, steps in self._components for step in steps if len(step) == 3
        )
        components = counted(len(self._components), "component")
        return f"<Certificate: {counted(cycles, 'cycle')} in {components}>"

    def as_dict(self) -> dict[str, Any]:
        """What `write` writes. It has the matrix in it."""
        cells = ExactCells(self._matrix._points)
        return {
            "format": "puzzlecore ranking certificate",
            "version": 1,
            "denominator": cells.denominator,
            "score": int(self._score * cells.denominator),
            "bound": int(self._bound * cells.denominator),
            "order": list(self._rows),
            "labels": [stored_label(label) for label in self._matrix.labels],
            "cells": [cells.row(row) for row in range(len(self._matrix))],
            "components": [
                {"rows": list(rows), "cases": list(_cases(steps))}
                for rows, steps in self._components
            ],
        }

    def write(self, path: Path) -> None:
        """Write it as JSON, whole or not at all."""
        from puzzlecore._run.files import write_whole

        text = json.dumps(self.as_dict(), separators=(",", ":"))
        write_whole(checked_path("path", path), f"{text}\n".encode())


def _cases(steps: list[Step]) -> Iterator[dict[str, Any]]:
    for step in steps:
        if len(step) == 2:
            yield {"split": list(step)}
            continue
        sizes, rows, flows = (array.tolist() for array in step)
        common, ends = math.gcd(FLOW_DIVISOR, *flows), np.cumsum(sizes).tolist()
        cycles = [
            [flow // common, rows[end - size : end]]
            for flow, size, end in zip(flows, sizes, ends, strict=True)
        ]
        yield {"divisor": FLOW_DIVISOR // common, "cycles": cycles}
