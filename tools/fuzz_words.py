"""Fuzz the word-file reader: any bytes give a list that can be used, or a WordFileError.

    pip install atheris
    python tools/fuzz_words.py "$(mktemp -d)" tests/alphabet/word-files -max_total_time=600

The last four bytes of an input choose the file's name and the options.
"""

import io
import sys
from pathlib import Path

import atheris
import numpy  # noqa: F401 - imported first, to keep it out of the instrumentation.

with atheris.instrument_imports(include=["puzzlecore"]):
    from puzzlecore import WordFileError
    from puzzlecore.alphabet import Words

NAMES = ["words.txt", "words.csv", "words.tsv", "words.json", "words.dic", "words.csv.gz"]
ENCODINGS = [None] * 9 + ["utf-8", "utf-16", "utf-32-be", "utf-7", "cp1251", "gbk", "iso2022_jp"]
COLUMNS = [None] * 5 + [1, 2, "word"]
SECONDS_TO_HANG = 10


def read_one(data: bytes) -> None:
    name, encoding, column, flags = data[-4:].rjust(4, b"\0")
    try:
        words = Words._from_stream(
            io.BytesIO(data[:-4]),
            Path(NAMES[name % len(NAMES)]),
            encoding=ENCODINGS[encoding % len(ENCODINGS)],
            column=COLUMNS[column % len(COLUMNS)],
            weights=bool(flags & 1),
            fold_accents=bool(flags & 2),
            letters="abcçghıilmnost" if flags & 12 == 12 else None,
        )
    except WordFileError as error:
        messages = (str(error),)
    else:
        messages = words.notes
        assert words.score(words.letters) == words._weight_of(words.kept(words.letters))
        assert len(words._codes_of(words.letters)) == len(words.letters)
    assert all(map(str.isprintable, messages))


if __name__ == "__main__":
    atheris.Setup([*sys.argv, f"-timeout={SECONDS_TO_HANG}"], read_one)
    atheris.Fuzz()
