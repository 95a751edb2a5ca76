"""What the user says about a word file."""

import codecs
from typing import NamedTuple

from puzzlecore._arguments import quoted, whole_number
from puzzlecore._errors import WordFileError


class Options(NamedTuple):
    encoding: str | None = None
    column: int | str | None = None
    header: bool | None = None
    split: bool = False
    weights: bool = False
    weight_column: int | str | None = None

    def checked(self) -> "Options":
        if self.header not in (None, True, False):
            raise TypeError(f"header must be True, False or None, not {quoted(self.header)}")
        options = self._replace(
            encoding=None if self.encoding is None else codec_name(self.encoding),
            column=_column("column", self.column),
            weights=self.weights or self.weight_column is not None,
            weight_column=_column("weight_column", self.weight_column),
        )
        if options.split and options.need_a_table:
            raise ValueError("--split reads no table, so it takes no column, header or weights")
        return options

    def refuse_table(self, form: str) -> None:
        if self.need_a_table:
            raise WordFileError(f"a column, a header or weights need a table, not {form}")

    @property
    def need_a_table(self) -> bool:
        return bool(self.column is not None or self.header or self.weights)


def _column(name: str, column: int | str | None) -> int | str | None:
    return column if isinstance(column, str | None) else whole_number(name, column, least=1)


def codec_name(encoding: str) -> str:
    try:
        b"\xff".decode(encoding, "replace")
        return codecs.lookup(encoding).name
    except (LookupError, ValueError):
        advice = "give --encoding a name such as cp1251"
        raise WordFileError(f"{quoted(encoding)} is not a known encoding; {advice}") from None
