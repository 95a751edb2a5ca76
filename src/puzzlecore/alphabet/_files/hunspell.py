"""Hunspell dictionaries: a count, then one stem a line with its flags and fields."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from puzzlecore._files.decoding import codec_name
from puzzlecore._files.source import Source
from puzzlecore._files.unpacking import check_size
from puzzlecore.alphabet._files.word_table import LINE_LIMIT, Layout
from puzzlecore.alphabet._lists.collect import EntryBatch, batches_of

_SET = re.compile(rb"(?:^\xef\xbb\xbf|^|[\r\n])[ \t]*+SET[ \t]+(?:microsoft-)?([!-~]+)")
_ONE_FLAG = {"long": "..", "num": "[1-9][0-9]*"}  # By notation. Otherwise, one character.
_COUNT = re.compile(r"\s*+\d++[ \t]*+(?:[#/].*|\d*+ *+)$", re.MULTILINE)
_FLAGGED_START = re.compile(r"\s*+\d++ *\n(?:.*\n){0,100}?[^\s/]++/\S")
_FIELDS = re.compile(r"\t|(?:^| )#| [a-z][a-z]:")
_SLASH = re.compile(r"(?<=[^\\])/")


def read(source: Source, layout: Layout) -> Iterator[EntryBatch] | None:
    affixes = _affix_file(source.path) if source.path and source.suffix == ".dic" else None
    if affixes is not None and not source.options.encoding:
        name = found[1].decode().removesuffix("-2533") if (found := _SET.search(affixes)) else None
        source.options = source.options._replace(encoding=codec_name(name or "ISO8859-1"))
    start = _COUNT if source.suffix == ".dic" else _FLAGGED_START
    if affixes is None and not start.match(source.head):
        return None
    layout.refuse_table("a Hunspell dictionary")
    text = (affixes or b"").removeprefix(b"\xef\xbb\xbf")
    return batches_of(_stems(source, text.decode(source.options.encoding or "utf-8", "replace")))


def _affix_file(dictionary: Path) -> bytes | None:
    stem = dictionary.stem if dictionary.suffix.lower() == ".dic" else Path(dictionary.stem).stem
    for path in (dictionary.parent / (stem + suffix) for suffix in (".aff", ".AFF")):
        if path.is_file():
            check_size(path.stat().st_size, "an .aff")
            return path.read_bytes()
    return None


def _stems(source: Source, affixes: str) -> Iterator[str]:
    """The stems that are words as they stand, spelled as Hunspell would print them."""
    lines = defaultdict(list)  # The fields of each line of the .aff, by its first.
    for fields in filter(None, map(re.compile(r"[^ \t]+").findall, re.split("[\r\n]", affixes))):
        lines[fields[0]].append([*fields[1:], "", "", "", ""])
    first = defaultdict(str, {key: each[0][0] for key, each in lines.items()})
    flags_in = re.compile(_ONE_FLAG.get(first["FLAG"], "[^\ufffd]")).findall
    # With AF lines, of which the first is a count, an entry has the number of one for its flags.
    aliases = {str(number): fields[0] for number, fields in enumerate(lines["AF"]) if number}

    def flags(text: str) -> set[str]:
        return set(flags_in(aliases.get(text, text)))

    def marking(*keys: str) -> set[str]:
        return {flag for key in keys for flag in flags_in(first[key])[:1]}

    virtual = marking("NEEDAFFIX", "PSEUDOROOT")
    barred = marking("FORBIDDENWORD", "ONLYINCOMPOUND", "WARN" if "FORBIDWARN" in first else "")
    needs_more = virtual | barred | marking("CIRCUMFIX")
    empty = defaultdict(list)  # By flag, the conditions of the affixes that change nothing.
    for kind, anchored in (("PFX", "^{}"), ("SFX", "{}$")):
        for flag, cut, affix, condition, *_ in lines[kind]:
            added, _, next_flags = affix.partition("/")
            if cut and cut == added and not flags(next_flags) & needs_more:
                empty[flag].append(re.compile(anchored.format(_pattern(condition))))
    changes = {old: new for old, new, *_ in lines["OCONV"][1:]} | dict.fromkeys(first["IGNORE"], "")
    changed = re.compile("|".join(map(re.escape, sorted(changes, key=len)[::-1])) or "(?!)")
    count, left_out = _COUNT.match(source.head), 0
    for _, line in islice(source.lines(LINE_LIMIT), count[0].count("\n") + 1 if count else 0, None):
        stem, *rest = _SLASH.split(_FIELDS.split(line, 1)[0].strip(), 1)
        its = flags(rest[0].partition(" ")[0]) if rest else set()
        unchanged = (condition.search(stem) for flag in its for condition in empty[flag])
        if its & barred or (its & virtual and not any(unchanged)):
            left_out += 1
        else:
            yield changed.sub(lambda found: changes[found[0]], stem)
    note = f", less {left_out:,} flagged as no words by themselves" if left_out else ""
    source.notes.append(f"a Hunspell dictionary: only its stems were read{note}")


def _pattern(condition: str) -> str:
    """A condition has characters, dots, and sets in brackets within which only ^ is special."""
    parts = re.findall(r"\[(\^?)([^]]+)\]|(.)", condition)
    return "".join(one if one == "." else f"[{no}{re.escape(of or one)}]" for no, of, one in parts)
