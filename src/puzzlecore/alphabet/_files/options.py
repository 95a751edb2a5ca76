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
        if not isinstance(self.encoding, str | None):
            raise TypeError(f"encoding must be a name, not {quoted(self.encoding)}")
        if self.header not in (None, True, False):
            raise TypeError(f"header must be True, False or None, not {quoted(self.header)}")
        options = Options(
            None if self.encoding is None else codec_name(self.encoding),
            _column("column", self.column),
            None if self.header is None else bool(self.header),
            bool(self.split),
            bool(self.weights) or self.weight_column is not None,
            _column("weight_column", self.weight_column),
        )
        if options.split and options.need_a_table:
            raise ValueError("--split reads no table, so it takes no column, header or weights")
        if options.header is False and options.names:
            raise ValueError("with --no-header the columns have no names: give their numbers")
        return options

    @property
    def need_a_table(self) -> bool:
        return bool(self.column or self.header or self.weights)

    @property
    def names(self) -> list[str]:
        return [column for column in (self.column, self.weight_column) if isinstance(column, str)]


def _column(name: str, column: int | str | None) -> int | str | None:
    if isinstance(column, str) and not column.strip():
        raise ValueError(f"{name} must be a name or a number from 1, and not empty")
    return column if isinstance(column, str | None) else whole_number(name, column, least=1)


def codec_name(encoding: str) -> str:
    try:
        b"\xff".decode(encoding, "replace")
        return codecs.lookup(encoding).name
    except (LookupError, ValueError):
        raise WordFileError(
            f"{quoted(encoding)} is not a known encoding; give --encoding a name such as cp1251"
        ) from None
