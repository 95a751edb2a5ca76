"""Read a word file: bytes (unpack), then text, then the entries of whichever form it has."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from puzzlecore._arguments import quoted, whole_number
from puzzlecore._errors import WordFileError
from puzzlecore.alphabet._collect import Batch, Collected, collect, printable
from puzzlecore.alphabet._files.hunspell import declared_encoding, hunspell_batches, is_hunspell
from puzzlecore.alphabet._files.json_words import is_json, json_batches
from puzzlecore.alphabet._files.rows import Spaced, find_separator, plain_batches
from puzzlecore.alphabet._files.table import table_batches
from puzzlecore.alphabet._files.text import Text, codec_name, decoded
from puzzlecore.alphabet._files.unpack import unpacked
from puzzlecore.alphabet._spelling import Spelling


@dataclass(frozen=True)
class FileOptions:
    encoding: str | None
    column: int | str | None
    weighted: bool

    @classmethod
    def of(cls, encoding: str | None, column: int | str | None, weights: bool) -> "FileOptions":
        if not isinstance(encoding, str | None):
            raise TypeError(f"encoding must be a name, such as 'cp1251', not {quoted(encoding)}")
        if not isinstance(column, str | None):
            column = whole_number("column", column, least=1)
        elif column is not None and not column.strip():
            raise ValueError("column must be a name or a number from 1, and not empty")
        return cls(None if encoding is None else codec_name(encoding), column, bool(weights))


def read(
    stream: IO[bytes], path: Path | None, options: FileOptions, spelling: Spelling
) -> Collected:
    """The words in a stream. Whatever its bytes, the only error is a WordFileError."""
    notes: list[str] = []
    try:
        with unpacked(stream, path.name if path else "") as content:
            declared = declared_encoding(path) if path and content.suffix == ".dic" else None
            text = decoded(content, options.encoding, declared, notes)
            words = collect(_batches(text, options, notes), spelling)
    except WordFileError as error:
        # How the file was understood may be the cause, as with a wrong column or encoding.
        message = "; ".join([str(error), *notes])
        raise WordFileError(f"{printable(str(path))}: {message}" if path else message) from None
    return replace(words, notes=(*words.notes, *notes))


def _batches(text: Text, options: FileOptions, notes: list[str]) -> Iterator[Batch]:
    if is_json(text):
        if options.column is not None:
            raise WordFileError("--column needs a table, and this is JSON")
        return json_batches(text, options.weighted)
    if is_hunspell(text):
        if options.column is not None or options.weighted:
            raise WordFileError("a Hunspell dictionary has no columns and no weights")
        return hunspell_batches(text, notes)
    separator = find_separator(text)
    if separator is None and options.column is None and not options.weighted:
        return plain_batches(text)
    fallback = Spaced.NUMBER_LAST if options.weighted else "\t"
    return table_batches(text, separator or fallback, options.column, options.weighted, notes)
