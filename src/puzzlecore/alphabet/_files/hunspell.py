"""Hunspell dictionaries: a count, then one stem a line with its flags and fields."""

import re
from collections.abc import Iterator
from pathlib import Path

from puzzlecore.alphabet._files.options import codec_name
from puzzlecore.alphabet._files.text import Text
from puzzlecore.alphabet._files.unpack import check_size
from puzzlecore.alphabet._lists.collect import Batch

_NOT_WORDS = (b"FORBIDDENWORD", b"NEEDAFFIX", b"PSEUDOROOT", b"ONLYINCOMPOUND")
_NAMES = b"|".join([b"SET", b"FLAG", b"AF", *_NOT_WORDS])
_SETTING = re.compile(rb"(?:^\xef\xbb\xbf|^|[\r\n])[ \t]*+(%s)[ \t]+(\S+)" % _NAMES)
_ONE_FLAG = {"long": "..", "num": "[1-9][0-9]*"}  # By notation. Otherwise, one character.
_COUNT = re.compile(r"\A\s*+\d++[ \t]*+(?:[#/].*|\d*+ *+)$", re.MULTILINE)
_FLAGGED_START = re.compile(r"\s*+\d++ *\n(?:.*\n){0,100}?[^\s/]++/\S")
_FLAGGED = re.compile(r"^[^\t\n/#]*+(?<!\\)/(\S+).*", re.MULTILINE)
_NOT_STEM = re.compile(r"(?:[\t#]|(?<!\\)/| [a-z][a-z]:).*")


def affix_settings(dictionary: Path) -> list[tuple[bytes, bytes]] | None:
    stem = dictionary.stem if dictionary.suffix.lower() == ".dic" else Path(dictionary.stem).stem
    for path in (dictionary.parent / (stem + suffix) for suffix in (".aff", ".AFF")):
        if path.is_file():
            check_size(path.stat().st_size, "an .aff")
            return _SETTING.findall(path.read_bytes())
    return None


def declared_encoding(affixes: list[tuple[bytes, bytes]]) -> str | None:
    name = dict(affixes).get(b"SET", b"").decode("ascii", "replace")
    return codec_name(name.removeprefix("microsoft-").removesuffix("-2533")) if name else None


def read(text: Text, affixes: list[tuple[bytes, bytes]] | None) -> Iterator[Batch] | None:
    start = _COUNT if text.content.suffix == ".dic" else _FLAGGED_START
    if affixes is None and not start.match(text.head):
        return None
    text.options.refuse_table("a Hunspell dictionary")
    text.notes.append("a Hunspell dictionary: only its stems were read, less any flagged as barred")
    settings = [(name, value.decode(text.encoding, "replace")) for name, value in affixes or []]
    flags_in = re.compile(_ONE_FLAG.get(dict(settings).get(b"FLAG", ""), "[^\ufffd]")).findall
    bars = {flag for key, value in settings if key in _NOT_WORDS for flag in flags_in(value)[:1]}
    # With AF lines, of which the first is a count, an entry has the number of one for its flags.
    aliases = [value for name, value in settings if name == b"AF"]
    flags_of = {str(number): flags for number, flags in enumerate(aliases) if number}

    def unless_barred(entry: re.Match[str]) -> str:
        return entry[0] if bars.isdisjoint(flags_in(flags_of.get(entry[1], entry[1]))) else ""

    blocks = (block if at else _COUNT.sub("", block) for at, block in enumerate(text.blocks()))
    return (Batch(_NOT_STEM.sub("", _FLAGGED.sub(unless_barred, block))) for block in blocks)
