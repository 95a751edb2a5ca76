"""PrefLib's files of orders: .soc, .soi, .toc and .toi, in today's form and that before 2022."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from puzzlecore._arguments import counted, quoted
from puzzlecore._files.source import Source
from puzzlecore.ranking._files.election import Election
from puzzlecore.ranking._files.matrix_options import MatrixOptions, MatrixReading
from puzzlecore.ranking._files.sampled_table import label_of
from puzzlecore.ranking._row_labels import Labels, check_rows

_KINDS = ("soc", "soi", "toc", "toi")
_DECLARATION = re.compile(
    r"^ {0,9}#\s?(DATA TYPE|NUMBER ALTERNATIVES|ALTERNATIVE NAME \d+)\s*:", re.M
)
_FIELD = re.compile(r"#\s*([A-Z ]*[A-Z])\s*(\d{0,9})\s*:(.*)")
_VOTE = re.compile(r"(\d{1,18})\s*[:,]([\d\s,{}]*)")
_CHOICE = re.compile(r"\{([\d,\s]*)\}|(\d+)|([{}])")

Lines = Iterator[tuple[int, str]]


def is_preflib(file: Source) -> bool:
    is_named = file.suffix[1:] in _KINDS and not file.is_spreadsheet
    return is_named or _DECLARATION.search(file.head) is not None


def read_preflib(file: Source, options: MatrixOptions) -> MatrixReading:
    if options.form not in (None, "ballots") or options.cells not in (None, "choices"):
        raise ValueError("this is a PrefLib file, which holds ballots; give no --form or --cells")
    if options.usecols or options.weight_column:
        raise ValueError("this is a PrefLib file, which has no columns to pick")
    lines = ((number, line.strip()) for number, line in file.lines() if number > options.skiprows)
    fields, names, votes = _declared(line for line in lines if line[1])
    if fields.get("DATA TYPE", "soc").lower() not in _KINDS:
        kind = quoted(fields["DATA TYPE"])
        raise ValueError(f"PrefLib's type {kind} is not read; only {', '.join(_KINDS)} are")
    labels = {key: label_of(name or key, file) for key, name in names.items()}
    election = Election(file, Labels(list(labels.values()), "names") if labels else Labels())
    voters = 0
    for number, line in votes:
        vote = _VOTE.fullmatch(line)
        if vote is None:
            raise ValueError(
                f"line {number:,} is not a vote such as '3: 1,2,{{4,5}}': {quoted(line)}"
            )
        election.add(number, _ballot(vote[2], labels), int(vote[1]))
        voters += int(vote[1])
    if (declared := fields.get("NUMBER VOTERS", str(voters))) != str(voters):
        raise ValueError(
            f"the file has {counted(voters, 'vote')}, but declares {quoted(declared)}; "
            "it may be cut short"
        )
    return election.reading(options.unlisted)


def _declared(lines: Lines) -> tuple[dict[str, str], dict[str, str], Lines]:
    """The fields of the heading, each alternative's name by its number, and the lines of votes."""
    fields: dict[str, str] = {}
    names: dict[str, str] = {}
    first: list[tuple[int, str]] = []
    for number, line in lines:
        if not line.startswith("#"):
            first = [(number, line)]
            break
        if (field := _FIELD.fullmatch(line.replace("\xa0", " "))) and field[
            1
        ] == "ALTERNATIVE NAME":
            if field[2] in names:
                raise ValueError(f"line {number:,} names the alternative {field[2]} again")
            names[field[2]] = field[3].strip()
            check_rows(len(names))
        elif field:
            fields[field[1]] = field[3].strip()
    if first and not fields and re.fullmatch(r"\d{1,9}", first[0][1]):
        return *_old_heading(int(first[0][1]), lines), lines
    size = fields.get("NUMBER ALTERNATIVES", "")
    if re.fullmatch(r"\d{1,18}", size) and int(size) > len(names):
        check_rows(int(size))
        if names:
            raise ValueError(f"the file declares {size} alternatives, but names {len(names):,}")
        names = {str(key): "" for key in range(1, 1 + int(size))}
    return fields, names, (each for each in chain(first, lines) if not each[1].startswith("#"))


def _old_heading(size: int, lines: Lines) -> tuple[dict[str, str], dict[str, str]]:
    """After their number come the alternatives, then the voters, the votes and the orders."""
    check_rows(size)
    parts = (line.partition(",") for _, line in islice(lines, size))
    names = {key.strip(): name.strip() for key, _, name in parts}
    counts = next(lines, (0, ""))[1].split(",")
    if len(names) != size or len(counts) != 3:
        raise ValueError(f"a PrefLib file that starts with {size:,} lists as many alternatives")
    return {"NUMBER VOTERS": counts[1].strip()}, names


def _ballot(order: str, labels: dict[str, str]) -> Iterator[set[str]]:
    for tie, single, stray in _CHOICE.findall(order):
        if stray:
            raise ValueError("a brace has no partner")
        keys = re.findall(r"\d+", tie or single)
        if unknown := [key for key in keys if labels and key not in labels]:
            raise ValueError(f"no alternative has the number {quoted(unknown[0])}")
        yield {labels.get(key, key) for key in keys}
