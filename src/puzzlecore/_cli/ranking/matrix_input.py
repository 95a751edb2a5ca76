"""The matrix of a ranking command: its options, and reading it."""

import argparse
import csv
import os
from typing import TYPE_CHECKING

from puzzlecore._arguments import quoted
from puzzlecore._cli.common import Parser, integer, note
from puzzlecore._cli.table_options import (
    add_table_options,
    input_file,
    name_or_number,
    table_options,
    utf8,
)

if TYPE_CHECKING:
    from puzzlecore.ranking import Matrix

_OPTIONS = ("form", "usecols", "cells", "unlisted", "weight_column", "totals", "header", "skiprows")
_WRITTEN = ("plot", "certificate", "checkpoint")


def listed(text: str) -> list[str]:
    """Names between commas, with CSV's quotes around one that has a comma."""
    try:
        return next(csv.reader([utf8(text)], skipinitialspace=True, strict=True), [])
    except csv.Error:
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not a list such as a,b,c") from None


def add_matrix_options(parser: Parser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="a matrix, edges, results or ballots; - is standard input"
    )
    group = parser.add_argument_group("reading the file")
    group.add_argument(
        "--form",
        choices=["matrix", "edges", "results", "ballots"],
        help="a square; rows of first, second and an optional weight; rows of two names and "
        "their two scores; or a ballot on each row (default: as the file shows)",
    )
    group.add_argument(
        "--usecols",
        type=lambda text: list(map(name_or_number, listed(text))),
        action="extend",
        metavar="A,B,...",
        help="the columns to read, in this order: their names, or numbers from 1",
    )
    group.add_argument(
        "--cells",
        choices=["choices", "ranks", "scores"],
        help="what ballots hold: names, best first; or under each name a rank, where 1 is best, "
        "or a score, where high is best",
    )
    group.add_argument(
        "--unlisted",
        choices=["last", "ignored"],
        help="whether those left off a ballot are tied last, or not compared",
    )
    group.add_argument(
        "--weight-column",
        type=name_or_number,
        metavar="COLUMN",
        help="the column that says how many cast each ballot",
    )
    group.add_argument(
        "--totals",
        action=argparse.BooleanOptionalAction,
        help="whether a square has a row and a column of totals, to be left out",
    )
    group.add_argument(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="whether the first row names the columns",
    )
    group.add_argument(
        "--skiprows", type=integer, default=0, metavar="N", help="lines to skip at the top"
    )
    add_table_options(group)


def read_matrix_file(args: argparse.Namespace) -> "Matrix":
    """Says on standard error what was read and left out."""
    from puzzlecore.ranking import Matrix

    _refuse_overwrites(args)
    options = {name: getattr(args, name) for name in _OPTIONS} | table_options(args)
    with input_file(args.file) as file:
        matrix = Matrix.read(file, **options)
    for text in matrix.notes:
        note(args, text)
    return matrix


def _refuse_overwrites(args: argparse.Namespace) -> None:
    uses = {} if args.file == "-" else {_identity(args.file): "the file to read"}
    for name in _WRITTEN:
        if (path := getattr(args, name, None)) is not None:
            other = uses.setdefault(_identity(path), f"--{name}")
            if other != f"--{name}":
                raise ValueError(f"--{name} would overwrite {path}, which is also {other}")


def _identity(path: str) -> object:
    """The same for all names of one file."""
    return os.stat(path)[1:3] if os.path.isfile(path) else os.path.realpath(path)
