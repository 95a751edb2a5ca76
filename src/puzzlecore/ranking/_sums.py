"""Tell whether a row and a column are the totals of the others."""

import numpy as np
from numpy.typing import NDArray

_TOLERANCE = 0.002  # Of the largest total, since published cells are rounded.


def are_sums(square: NDArray[np.float64], at: int, is_named: bool) -> bool:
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
