"""The word list of an alphabet command: its options, and reading it."""

import argparse
import sys
from typing import TYPE_CHECKING

from puzzlecore._cli.common import Parser, note

if TYPE_CHECKING:
    from puzzlecore.alphabet._words import Words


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
        "--encoding", metavar="NAME", help="the file's encoding, such as cp1251 (default: UTF-8)"
    )
    group.add_argument(
        "--column", type=_column, help="a table's column of words: its name, or a number from 1"
    )
    group.add_argument(
        "--weights", action="store_true", help="weigh each word by the number beside it"
    )
    group.add_argument(
        "--letters", type=utf8, help="the alphabet: skip words with any other letter"
    )
    group.add_argument("--fold-accents", action="store_true", help="read é as e, and so on")


def read_words(args: argparse.Namespace) -> "Words":
    """The list that the options name. Says on standard error what was read and left out."""
    words = _english(args) if args.file is None else _from_file(args)
    for text in words.notes:
        note(args, text)
    return words


def _english(args: argparse.Namespace) -> "Words":
    from puzzlecore.alphabet._words import Words

    if args.weights or args.encoding is not None or args.column is not None:
        raise ValueError("--encoding, --column and --weights need a FILE")
    words = Words.english()
    if args.letters is None:
        return words
    return Words(words, letters=args.letters, fold_accents=args.fold_accents)


def _from_file(args: argparse.Namespace) -> "Words":
    from puzzlecore.alphabet._words import Words

    names = ("encoding", "column", "weights", "letters", "fold_accents")
    options = {name: getattr(args, name) for name in names}
    if args.file != "-":
        return Words.read(args.file, **options)
    if sys.stdin is None:
        raise ValueError("standard input is closed")
    return Words._from_stream(sys.stdin.buffer, **options)
