"""Read a word file: its bytes, then its text, then the entries of whichever form it has."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO

from puzzlecore._arguments import printable
from puzzlecore._errors import WordFileError
from puzzlecore.alphabet._collect import Batch, Collected, Rules, collect
from puzzlecore.alphabet._files import anki, delimited, hunspell, json_words, lists, spreadsheet
from puzzlecore.alphabet._files.header import WORD_NAMES
from puzzlecore.alphabet._files.options import Options
from puzzlecore.alphabet._files.table import table_batches
from puzzlecore.alphabet._files.text import Text
from puzzlecore.alphabet._files.unpack import Content, unpacked
from puzzlecore.alphabet._spelling import is_word

__all__ = ["Options", "read"]


def read(stream: IO[bytes], path: Path | None, options: Options, rules: Rules) -> Collected:
    """The words in a stream. Whatever its bytes, the only error is a WordFileError."""
    notes: list[str] = []
    try:
        with unpacked(stream, path.name if path else "") as content:
            batches = _batches(content, path, options, notes)
            words = collect(map(lists.split_up, batches) if options.split else batches, rules)
    except WordFileError as error:
        # How the file was understood may be the cause, as with a wrong column or encoding.
        message = "; ".join([str(error), *notes])
        raise WordFileError(printable(f"{path}: {message}" if path else message)) from None
    return replace(words, notes=(*words.notes, *notes))


def _batches(
    content: Content, path: Path | None, options: Options, notes: list[str]
) -> Iterator[Batch]:
    if content.is_spreadsheet:
        return table_batches(spreadsheet.table(content, notes), options, notes)
    affixes = hunspell.affix_file(path) if path and content.suffix == ".dic" else None
    text = Text(content, options.encoding or hunspell.declared_encoding(affixes), notes)
    if lists.is_code(text):
        return lists.code_batches(text, options, notes)
    if json_words.is_json(text):
        return json_words.batches(text, options, notes)
    if affixes is not None or hunspell.is_dictionary(text):
        return hunspell.batches(text, affixes or b"", options, notes)
    if anki.is_export(text):
        options = options._replace(header=bool(options.header))
        return table_batches(anki.table(text, notes), options, notes)
    lines = delimited.sample(text)
    if options.split or (lists.is_one_line(text) and not options.need_a_table):
        if not (options.split or all(map(is_word, lines))):
            notes.append("the file is one line, so it was split; --column reads it as a table")
        return lists.token_batches(text)
    separator = delimited.find_separator(lines, content.suffix, options)
    if separator is None:
        if lines and lines[0].lower() in WORD_NAMES:
            notes.append("the first line was read as a word; if it is a header, give --header")
        return lists.line_batches(text)
    return table_batches(delimited.table(text, separator, notes), options, notes)
