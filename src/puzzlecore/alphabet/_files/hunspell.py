"""Hunspell dictionaries: a count, then one stem a line with its flags and fields."""

import re
from collections.abc import Iterator
from pathlib import Path

from puzzlecore.alphabet._collect import Batch
from puzzlecore.alphabet._files.text import Text

_AFFIX_HEAD = 1 << 20  # SET stands above the rules, with only comments before it.
_SET = re.compile(rb"(?:^|[\r\n]|\xef\xbb\xbf)[ \t]*SET[ \t]+(?:microsoft-)?(\S+)")
_PYTHON_NAMES = {"TIS620-2533": "tis-620"}
_COUNT = re.compile(r"\A\s*+\d++(?!\S).*")
_FLAGGED_START = re.compile(r"\s*+\d++ *\n(?:.*\n){0,100}?[^\s/]+/\S")
_NOT_STEM = re.compile(r"(?:[\t#]|(?<!\\)/| [a-z][a-z]:).*")


def declared_encoding(dictionary: Path) -> str | None:
    """The encoding that the affix file beside a dictionary sets, if there is one."""
    stem = dictionary.stem if dictionary.suffix.lower() == ".dic" else Path(dictionary.stem).stem
    for suffix in (".aff", ".AFF"):
        affixes = dictionary.parent / (stem + suffix)
        if affixes.is_file():
            with affixes.open("rb") as file:
                if found := _SET.search(file.read(_AFFIX_HEAD)):
                    name = found[1].decode("ascii", "replace")
                    return _PYTHON_NAMES.get(name.upper(), name)
    return None


def is_hunspell(text: Text) -> bool:
    head = next(text.pieces())
    if text.content.suffix == ".dic":
        return "/" in head or _COUNT.match(head) is not None
    return _FLAGGED_START.match(head) is not None


def hunspell_batches(text: Text, notes: list[str]) -> Iterator[Batch]:
    for index, block in enumerate(text.blocks()):
        stems = _NOT_STEM.sub("", block if index else _COUNT.sub("", block))
        yield Batch(list(map(str.strip, stems.split("\n"))))
    notes.append("a Hunspell dictionary: only its stems were read, not the forms made from them")
