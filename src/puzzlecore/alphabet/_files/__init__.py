"""Read a word file: its bytes, then its text, then the entries of whichever form it has."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO

from puzzlecore._arguments import printable
from puzzlecore._errors import WordFileError
from puzzlecore.alphabet._files import delimited, hunspell, json_words, lists, spreadsheet
from puzzlecore.alphabet._files.options import Options
from puzzlecore.alphabet._files.text import Text
from puzzlecore.alphabet._files.unpack import Content, unpacked
from puzzlecore.alphabet._lists.collect import Batch, Collected, Rules, collect


def read(stream: IO[bytes], path: Path | None, options: Options, rules: Rules) -> Collected:
    """The words in a stream. Whatever its bytes, the only error is a WordFileError."""
    notes: list[str] = []
    try:
        with unpacked(stream, path or Path()) as content:
            batches = _entries(content, path or Path(), options, notes)
            words = collect(map(lists.split_up, batches) if options.split else batches, rules)
    except WordFileError as error:
        # How the file was understood may be the cause, as with a wrong column or encoding.
        message = "; ".join([str(error), *notes])
        raise WordFileError(printable(f"{path}: {message}" if path else message)) from None
    return replace(words, notes=(*words.notes, *notes))


def _entries(content: Content, path: Path, options: Options, notes: list[str]) -> Iterator[Batch]:
    if content.is_spreadsheet:
        return spreadsheet.table(content, notes).batches(options, notes)
    affixes = hunspell.affix_settings(path) if content.suffix == ".dic" and path.name else None
    encoding = options.encoding or hunspell.declared_encoding(affixes or [])
    text = Text(content, options._replace(encoding=encoding), notes)
    return (  # A reader gives None for a text of another form.
        lists.read_code(text)
        or json_words.read(text)
        or hunspell.read(text, affixes)
        or delimited.read_anki(text)
        or lists.read_tokens(text)
        or delimited.read(text)
        or lists.read_lines(text)
    )
