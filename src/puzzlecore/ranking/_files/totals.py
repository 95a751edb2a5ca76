"""Find the row and the column of totals, which would otherwise be ranked first or last."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzlecore._arguments import quoted
from puzzlecore._files.source import Source
from puzzlecore.ranking._column_names import is_total
from puzzlecore.ranking._sums import are_sums

_LEAST_ROWS = 3


def totals_of(
    square: NDArray[np.float64], labels: list[Any], said: bool | None, file: Source
) -> int | None:
    """Their number, if the square has them. NaN is a blank."""
    named = [at for at, label in enumerate(labels) if is_total(label)]
    if said is not None:
        return (named or [len(labels) - 1])[-1] if said and labels else None
    candidates = [*named, len(labels) - 1, 0] if len(labels) >= _LEAST_ROWS else []
    found = next((at for at in candidates if are_sums(square, at, at in named)), None)
    if found is None and not named:
        return None
    at = named[-1] if found is None else found
    label = quoted(labels[at])
    # Small counts add up by chance, unless the corner is a grand total above all other cells.
    is_clear = at in named or (len(labels) > _LEAST_ROWS and np.sum(square >= square[at, at]) == 1)
    if at != found or not is_clear:
        raise ValueError(
            f"the row and column {label} may be totals (--totals), or be ranked like the others "
            "(--no-totals); give one"
        )
    say = file.notes.append if at in named else file.doubt
    say(f"left out the row and column {label}, which are totals; --no-totals ranks them")
    return at
