"""Anki's exports: a table below lines such as `#separator:tab` and `#deck column:2`."""

import html
import re

from puzzlecore.alphabet._files.delimited import rows_of
from puzzlecore.alphabet._files.header import Row
from puzzlecore.alphabet._files.table import Table
from puzzlecore.alphabet._files.text import Text

_TOP = re.compile(r"(?:[#`].*+\n)*+")
_SETTING = re.compile(r"^#(separator|html|columns|\w+ column):(.+)", re.MULTILINE)
_SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "colon": ":", "space": " "}
_SEPARATORS |= {mark: mark for mark in _SEPARATORS.values()}
_BREAK = re.compile(r"</?(?:br|div|p|li)\b[^<>]*+>|\[sound:[^\[\]]*+\]", re.IGNORECASE)
_TAG = re.compile(r"<[^<>]*+>|(?<=&#\d{9})\d+")  # And digits that would overflow `unescape`.


def _settings(text: Text) -> dict[str, str]:
    top = _TOP.match(text.head)
    return dict(_SETTING.findall(top[0] if top else ""))


def is_export(text: Text) -> bool:
    return not _settings(text).keys().isdisjoint(["separator", "html"])


def table(text: Text, notes: list[str]) -> Table:
    settings = _settings(text)
    separator = _SEPARATORS.get(settings.get("separator", "").lower(), "\t")
    not_fields = {number.strip() for name, number in settings.items() if name.endswith(" column")}
    has_html = settings.get("html", "").strip().lower() == "true"

    def field(number: int, cell: str) -> str:
        if str(number) in not_fields:
            return ""
        return html.unescape(_TAG.sub("", _BREAK.sub(" ", cell))).strip() if has_html else cell

    rows = (
        Row(line, [field(number, cell) for number, cell in enumerate(cells, 1)])
        for line, cells in rows_of(text, separator, is_tsv=False, notes=notes)
    )
    return Table(rows, settings["columns"].split(separator) if "columns" in settings else [])
