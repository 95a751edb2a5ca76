"""Hunspell dictionaries: a count, then one stem a line with its flags and fields."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from puzzlecore._errors import WordFileError
from puzzlecore.alphabet._collect import Batch
from puzzlecore.alphabet._files.options import Options, codec_name
from puzzlecore.alphabet._files.text import Text

_AFFIX_LIMIT = 64 << 20
_SET = re.compile(rb"(?:^|[\r\n]|\xef\xbb\xbf)[ \t]*+SET[ \t]+(?:microsoft-)?(\S+)")
_PYTHON_NAMES = {"TIS620-2533": "tis-620"}
_NOT_WORDS = ("FORBIDDENWORD", "NEEDAFFIX", "PSEUDOROOT", "ONLYINCOMPOUND")
_SETTING = re.compile(rf"^[ \t\ufeff]*+(FLAG|AF|{'|'.join(_NOT_WORDS)})[ \t]+(\S+)", re.MULTILINE)
_ONE_FLAG = {"long": "..", "num": "[1-9][0-9]*"}  # By notation. Otherwise, one character.

_COUNT = re.compile(r"\A\s*+\d++[ \t]*+(?:[#/].*|\d*+ *+)$", re.MULTILINE)
_FLAGGED_START = re.compile(r"\s*+\d++ *\n(?:.*\n){0,100}?[^\s/]++/\S")
_FLAGGED = re.compile(r"^[^\t\n/#]*+(?<!\\)/(\S+).*", re.MULTILINE)
_NOT_STEM = re.compile(r"(?:[\t#]|(?<!\\)/| [a-z][a-z]:).*")


def affix_file(dictionary: Path) -> bytes | None:
    stem = dictionary.stem if dictionary.suffix.lower() == ".dic" else Path(dictionary.stem).stem
    for path in (dictionary.parent / (stem + suffix) for suffix in (".aff", ".AFF")):
        if path.is_file():
            if path.stat().st_size > _AFFIX_LIMIT:
                raise WordFileError("its .aff is longer than the limit of 64 MiB")
            return path.read_bytes()
    return None


def declared_encoding(affixes: bytes | None) -> str | None:
    if not (found := _SET.search(affixes or b"")):
        return None
    name = found[1].decode("ascii", "replace")
    return codec_name(_PYTHON_NAMES.get(name.upper(), name))


def is_dictionary(text: Text) -> bool:
    return bool((_COUNT if text.content.suffix == ".dic" else _FLAGGED_START).match(text.head))


def batches(text: Text, affixes: bytes, options: Options, notes: list[str]) -> Iterator[Batch]:
    if options.need_a_table:
        raise WordFileError("a Hunspell dictionary has no columns, header or weights")
    notes.append("a Hunspell dictionary: only its stems were read, and none flagged as no word")
    bars_word = _flag_test(affixes.replace(b"\r", b"\n").decode(text.encoding, "replace"))
    for index, block in enumerate(text.blocks()):
        block = _FLAGGED.sub(lambda entry: "" if bars_word(entry[1]) else entry[0], block)
        yield Batch(_NOT_STEM.sub("", block if index else _COUNT.sub("", block)))


def _flag_test(affixes: str) -> Callable[[str], bool]:
    """Whether an entry's flags say that it is no word by itself."""
    settings = _SETTING.findall(affixes)
    flags_in = re.compile(_ONE_FLAG.get(dict(settings).get("FLAG", ""), ".")).findall
    barring = {
        flag for name, value in settings if name in _NOT_WORDS for flag in flags_in(value)[:1]
    }
    barring.discard("\ufffd")
    # With AF lines, of which the first is a count, an entry has the number of one for its flags.
    aliases = [value for name, value in settings if name == "AF"]
    flags_of = {str(number): flags for number, flags in enumerate(aliases) if number}
    return lambda flags: not barring.isdisjoint(flags_in(flags_of.get(flags, flags)))
