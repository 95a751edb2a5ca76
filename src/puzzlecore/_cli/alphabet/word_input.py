"""The word list of an alphabet command: its options, and reading it."""

import argparse
from typing import TYPE_CHECKING

from puzzlecore._cli.common import Parser, integer, note
from puzzlecore._cli.table_options import (
    TABLE_OPTIONS,
    add_table_options,
    input_file,
    name_or_number,
    utf8,
)

if TYPE_CHECKING:
    from puzzlecore.alphabet import Words

_FILE_OPTIONS = (*TABLE_OPTIONS, "column", "header", "split", "weights", "weight_column")
_LIST_OPTIONS = ("letters", "fold_accents", "min_length", "max_length", "strict")


def add_word_options(parser: Parser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        metavar="FILE",
        help="a word list, or - for standard input (default: the English list)",
    )
    group = parser.add_argument_group("reading the words")
    add_table_options(group)
    group.add_argument(
        "--column",
        type=name_or_number,
        help="a table's column of words: its name, or a number from 1",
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
        type=name_or_number,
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
    from puzzlecore.alphabet import Words

    of_file = {name: getattr(args, name) for name in _FILE_OPTIONS}
    of_list = {name: getattr(args, name) for name in _LIST_OPTIONS}
    if args.file is not None:
        with input_file(args.file) as file:
            words = Words.read(file, **of_file, **of_list)
    elif args.header is not None or any(x is not None and x is not False for x in of_file.values()):
        raise ValueError("--encoding, --split and the options of a table need a FILE")
    else:
        words = Words.english(**of_list)
    for text in words.notes:
        note(args, text)
    return words
