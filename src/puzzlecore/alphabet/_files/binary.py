"""Recognise files that are not text, and say what to do with them."""

import re

from puzzlecore._errors import WordFileError

_SIGNATURES = {
    rb"%PDF-": "a PDF; save its words as plain text",
    rb"\xd0\xcf\x11\xe0": "an Excel spreadsheet or a Word document; save it as CSV or plain text",
    rb"\{\\rtf": "an RTF document; save it as plain text",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml)": "HTML or XML; save its words as plain text",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "an image; save the words as plain text",
    rb"SQLite format 3\0": "an SQLite database; save its words as CSV",
    rb"PAR1\x15": "a Parquet table; save it as CSV",
    rb"(?s).{257}ustar(\0|  \0)": "a tar archive; unpack the word list",
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": "a 7z, RAR or Zstandard archive; unpack it first",
    rb"\x1f\x8b|PK\x03\x04|\xfd7zXZ|BZh\d1AY&SY": "compressed twice; unpack it first",
}
_CONTROLS = re.compile("[\0-\x08\x0e-\x19\x1c-\x1f]")
_MOST_CONTROLS = 0.02  # Random bytes have four times this share; text has a stray one at most.


def refuse_known_formats(head: bytes) -> None:
    for signature, description in _SIGNATURES.items():
        if re.match(signature, head):
            raise WordFileError(f"this seems to be {description}")


def refuse_control_codes(head: str) -> None:
    if len(_CONTROLS.findall(head)) > max(1, _MOST_CONTROLS * len(head)):
        raise WordFileError(
            "this seems to be binary data; save it as plain text or CSV, or if it is UTF-16 "
            "with no byte-order mark, give --encoding utf-16-le or utf-16-be"
        )
