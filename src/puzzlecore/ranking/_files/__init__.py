"""What a file's rows mean as a matrix. A file with no form given is read only if it shows one."""

import re
import unicodedata

from puzzlecore._arguments import quoted
from puzzlecore._files.delimited import SPACE, most
from puzzlecore._files.source import File, ReadOptions, Source, opened
from puzzlecore.ranking._column_names import edge_columns, result_columns
from puzzlecore.ranking._files.ballot_table import read_ballots, shows_ballots
from puzzlecore.ranking._files.lolib import lolib_start, read_lolib
from puzzlecore.ranking._files.matrix_options import MatrixOptions, MatrixReading
from puzzlecore.ranking._files.pair_table import has_attributes, read_edges, read_results
from puzzlecore.ranking._files.preflib import is_preflib, read_preflib
from puzzlecore.ranking._files.sampled_table import SampledTable
from puzzlecore.ranking._files.square_table import read_square
from puzzlecore.ranking._row_labels import Labels

_READERS = {
    "matrix": read_square,
    "edges": read_edges,
    "results": read_results,
    "ballots": read_ballots,
}
_EDGE_SUFFIXES = (".edges", ".edgelist")
_OTHER_FORMATS = {
    r"%%MatrixMarket": "Matrix Market",
    r"(strict )?(di)?graph( [\w\" ]{1,80})?\s{0,9}[{\[]": "Graphviz or GML",
    r"(?i:\*vertices)": "Pajek",
    r"\[\s*[\[{\"]|\{\s*\"": "JSON",
}
_QUOTED = re.compile(r'"[^"\n]*"')
_SAMPLE_LINES = 200


def read_matrix(
    path: File, read_options: ReadOptions, options: MatrixOptions
) -> tuple[MatrixReading, list[str]]:
    """What was read, and the notes on it."""
    with opened(path, read_options) as file:
        reading = _read(file, options)
        if not reading.labels and not reading.summary.startswith("a matrix"):
            raise ValueError("there is nothing to rank below the header")
        _note_look_alikes(file, reading.labels)
        return reading, [f"read {reading.summary}", *file.notes]


def _read(file: Source, options: MatrixOptions) -> MatrixReading:
    for signature, name in _OTHER_FORMATS.items():
        if re.match(rf"\s*(?:{signature})", file.head):
            raise ValueError(f"this seems to be {name}, which is not read; save it as a table")
    if is_preflib(file):
        return read_preflib(file, options)
    if options.form in (None, "matrix") and (start := lolib_start(file, options)) is not None:
        return read_lolib(file, start)
    table = SampledTable(file, options, _separator(file, options))
    return _READERS[options.form or _shown_form(table)](table)


def _separator(file: Source, options: MatrixOptions) -> str | None:
    """Names have spaces and ballots may be short, so a table can pass for prose or for a list."""
    separator = file.separator()
    if file.options.separator is not None or file.is_spreadsheet or separator == "\t":
        return separator
    start = _QUOTED.sub("name", file.head).split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES]
    lines = [line.strip() for line in start if line.strip()[:1] not in ("", "#")]
    if most(" {" in line and line.endswith("}") for line in lines):
        return SPACE
    enough = any if separator is None or options.form == "ballots" else most
    if separator in (None, SPACE) or (separator == "," and not any("," in line for line in lines)):
        for mark in "\t;,":
            # Between digits and among spaces, a comma may be part of a number.
            is_mark = separator is None or any(
                re.search(rf"\D{mark}|{mark}\D", line) for line in lines
            )
            if is_mark and enough(mark in line for line in lines):
                return mark
    is_signed = any(re.search("(?<![-=])>", line) for line in lines)
    if separator in (None, SPACE) and is_signed and options.form in (None, "ballots"):
        return "\t"  # Each line is one ballot.
    return separator


def _shown_form(table: SampledTable) -> str:
    """Whatever shows no other form is tried as a square, whose errors ask for the form."""
    rows = table.sample if table.header is None else [table.header, *table.sample]
    # In a square, the names above are those beside, and may be any words.
    is_labelled = len(rows) > 2 and set(rows[0].cells[1:]) == {row.cell(0) for row in rows[1:]}
    if is_labelled:
        return "matrix"
    if table.find_header(result_columns):
        return "results"
    if table.find_header(edge_columns) or table.file.suffix in _EDGE_SUFFIXES:
        return "edges"
    if table.sample and has_attributes(table):
        return "edges"
    return "ballots" if shows_ballots(table) else "matrix"


def _note_look_alikes(file: Source, labels: Labels) -> None:
    seen: dict[str, str] = {}
    for label in map(str, labels.rows):
        words = unicodedata.normalize("NFKC", label).casefold().removesuffix(".").split()
        other = seen.setdefault(" ".join(words), label)
        if other != label and len(label) > 2:
            file.doubt(f"{quoted(other)} and {quoted(label)} are ranked as two labels")
            return
