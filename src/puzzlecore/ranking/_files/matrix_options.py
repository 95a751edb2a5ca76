"""What a caller says about a file, and what comes of reading it."""

from collections.abc import Sequence
from typing import NamedTuple

from puzzlecore._arguments import quoted, whole_number
from puzzlecore.ranking._ballots import check_unlisted
from puzzlecore.ranking._points import Points
from puzzlecore.ranking._row_labels import Labels, in_order

FORMS = ("matrix", "edges", "results", "ballots")
CELLS = ("choices", "ranks", "scores")


class MatrixOptions(NamedTuple):
    form: str | None = None
    usecols: Sequence[int | str] | None = None
    cells: str | None = None
    unlisted: str | None = None
    weight_column: int | str | None = None
    totals: bool | None = None
    header: bool | None = None
    skiprows: int = 0

    def checked(self) -> "MatrixOptions":
        """With the form that the other options imply."""
        for name, choices in ("form", FORMS), ("cells", CELLS):
            value = getattr(self, name)
            if value is not None and not (isinstance(value, str) and value in choices):
                raise ValueError(f"{name} must be one of {', '.join(choices)}, not {quoted(value)}")
        for name in "totals", "header":
            if not isinstance(value := getattr(self, name), bool | None):
                raise TypeError(f"{name} must be True, False or None, not {quoted(value)}")
        check_unlisted(self.unlisted)
        usecols, weight_column = self.usecols, self.weight_column
        if usecols is not None:
            usecols = [_column("usecols", each) for each in in_order("usecols", usecols, "columns")]
            if not usecols:
                raise ValueError("usecols must name at least one column")
        if weight_column is not None:
            weight_column = _column("weight_column", weight_column)
        form = self.form
        for flag, value, needed in (
            ("--cells", self.cells, "ballots"),
            ("--weight-column", weight_column, "ballots"),
            ("--totals", self.totals or None, "matrix"),
        ):
            if value is not None and form not in (None, needed):
                raise ValueError(f"{flag} is for --form {needed}, not for {form}")
            form = form if value is None else needed
        skiprows = whole_number("skiprows", self.skiprows)
        return self._replace(
            form=form, usecols=usecols, weight_column=weight_column, skiprows=skiprows
        )


def _column(name: str, column: object) -> int | str:
    return column if isinstance(column, str) else whole_number(f"a column in {name}", column, 1)


class MatrixReading(NamedTuple):
    labels: Labels
    points: Points
    summary: str  # Completes "read ...".
