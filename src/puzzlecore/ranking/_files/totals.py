"""Find the row and the column of totals, which would otherwise be ranked first or last."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzlecore._arguments import quoted
from puzzlecore._files.source import Source
from puzzlecore.ranking._files.column_names import is_total

_TOLERANCE = 0.002  # Of the largest total, since published cells are rounded.
_LEAST_ROWS = 3


def totals_of(
    square: NDArray[np.float64], labels: list[Any], said: bool | None, file: Source
) -> int | None:
    """Their number, if the square has them. NaN is a blank."""
    named = [at for at, label in enumerate(labels) if is_total(label)]
    if said is not None:
        return (named or [len(labels) - 1])[-1] if said and labels else None
    candidates = [*named, len(labels) - 1, 0] if len(labels) >= _LEAST_ROWS else []
    found = next((at for at in candidates if _are_sums(square, at, at in named)), None)
    if found is None and not named:
        return None
    at = named[-1] if found is None else found
    label = quoted(labels[at])
    if at != found or not (at in named or square[at, at] > 0):
        raise ValueError(
            f"the row and column {label} may be totals (--totals), or be ranked like the others "
            "(--no-totals); give one"
        )
    say = file.notes.append if at in named else file.doubt
    say(f"left out the row and column {label}, which are totals; --no-totals ranks them")
    return at


def _are_sums(square: NDArray[np.float64], at: int, is_named: bool) -> bool:
    """Whether each cell of that row and column is the sum of its line, with the diagonal or not."""
    across, down = np.nan_to_num(square[:, at]), np.nan_to_num(square[at])
    diagonal, corner = np.nan_to_num(np.diagonal(square)), down[at]
    with np.errstate(all="ignore"):
        lines = np.delete([np.nansum(square, 1) - across, np.nansum(square, 0) - down], at, 1)
        totals = np.delete([across, down], at, 1)
        slack = np.abs(totals).max() * (_TOLERANCE if is_named or len(square) > 5 else 1e-12)
        # A small league can fit by chance, but has no grand total on its diagonal.
        has_corner = np.isnan(square[at, at]) or abs(totals[0].sum() - corner) <= slack * len(
            square
        )
        return bool(slack > 0 and (is_named or has_corner)) and any(
            np.all(np.abs(sums - totals) <= slack)
            for sums in (lines, lines - np.delete(diagonal, at))
        )
