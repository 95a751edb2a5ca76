"""The word list of an alphabet command: its options, and reading it."""

import argparse
import sys
from typing import TYPE_CHECKING

from puzzlecore._cli.common import Parser, integer, note

if TYPE_CHECKING:
    from puzzlecore.alphabet._words import Words

_FILE_OPTIONS = ("encoding", "column", "header", "split", "weights", "weight_column")
_LIST_OPTIONS = ("letters", "fold_accents", "min_length", "max_length", "strict")


def utf8(text: str) -> str:
    """In an ASCII locale, the bytes of other letters reach Python undecoded."""
    return text.encode(errors="surrogateescape").decode(errors="replace")


def _column(text: str) -> int | str:
    try:
        return int(text)
    except ValueError:
        return utf8(text)


def add_word_options(parser: Parser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        metavar="FILE",
        help="a word list, or - for standard input (default: the English list)",
    )
    group = parser.add_argument_group("reading the words")
    group.add_argument(
        "--encoding", metavar="NAME", help="the file's encoding, such as cp1251 (default: detected)"
    )
    group.add_argument(
        "--column", type=_column, help="a table's column of words: its name, or a number from 1"
    )
    group.add_argument(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="whether a table's first row names its columns",
    )
    group.add_argument(
        "--split", action="store_true", help="read every token between spaces and commas"
    )
    group.add_argument(
        "--weights", action="store_true", help="weigh each word by the number beside it"
    )
    group.add_argument(
        "--weight-column",
        type=_column,
        metavar="COLUMN",
        help="the column of weights: its name, or a number from 1 (implies --weights)",
    )
    group.add_argument(
        "--letters", type=utf8, help="the alphabet: skip words with any other letter"
    )
    group.add_argument("--fold-accents", action="store_true", help="read é as e, and so on")
    group.add_argument("--min-length", type=integer, metavar="N", help="skip shorter words")
    group.add_argument("--max-length", type=integer, metavar="N", help="skip longer words")
    group.add_argument("--strict", action="store_true", help="skip words with a doubled letter")


def read_words(args: argparse.Namespace) -> "Words":
    """The list that the options name. Says on standard error what was read and left out."""
    words = _read(args)
    for text in words.notes:
        note(args, text)
    return words


def _read(args: argparse.Namespace) -> "Words":
    from puzzlecore.alphabet import _files
    from puzzlecore.alphabet._files.options import Options
    from puzzlecore.alphabet._lists.collect import Rules
    from puzzlecore.alphabet._words import Words

    of_file = {name: getattr(args, name) for name in _FILE_OPTIONS}
    of_list = {name: getattr(args, name) for name in _LIST_OPTIONS}
    if args.file not in (None, "-"):
        return Words.read(args.file, **of_file, **of_list)
    options, rules = Options(**of_file).checked(), Rules.of(**of_list)
    if args.file is None:
        if options != Options():
            raise ValueError("--encoding, --split and the options of a table need a FILE")
        return Words._english(rules)
    if sys.stdin is None:
        raise ValueError("standard input is closed")
    return Words._of(_files.read(sys.stdin.buffer, None, options, rules))
