"""Fuzz the word-file reader: any bytes give a list that can be used, or a WordFileError.

    pip install atheris
    python tools/fuzz_words.py -max_total_time=600

Unless it is given inputs, it starts from the tests' sample files. The last five bytes of an input
choose the file's name and the options.
"""

import sys
import tempfile
import traceback
import warnings
from pathlib import Path

import atheris
import chardet  # noqa: F401 - these two are imported first, to keep them out of the instrumentation.
import numpy  # noqa: F401

with atheris.instrument_imports(include=["puzzlecore"]):
    from puzzlecore import WordFileError
    from puzzlecore.alphabet import Words
    from puzzlecore.alphabet._files import word_file  # noqa: F401 - or it would load too late.

SAMPLES = Path(__file__).parents[1] / "tests" / "alphabet" / "word-files"
SUFFIXES = [".txt", ".csv", ".tsv", ".json", ".jsonl", ".dic", ".js", ".py", ".csv.gz"]
ENCODINGS = [None] * 9 + ["utf-8", "utf-16", "utf-32-be", "utf-7", "cp1251", "gbk", "iso2022_jp"]
COLUMNS = [None] * 5 + [1, 2, "word"]
SEPARATORS = [None] * 12 + ["space", "tab", ",", "\\"]
SECONDS_TO_HANG = 10
FOLDER = tempfile.TemporaryDirectory()


def read_one(data: bytes) -> None:
    suffix, encoding, column, flags, more_flags = data[-5:].rjust(5, b"\0")
    path = Path(FOLDER.name, "words" + SUFFIXES[suffix % len(SUFFIXES)])
    content = data[:-5]
    if path.suffix == ".dic":  # What follows a form feed is its affix file.
        content, _, affixes = content.partition(b"\f")
        path.with_suffix(".aff").write_bytes(affixes)
    path.write_bytes(content)
    options = {
        "encoding": ENCODINGS[encoding % len(ENCODINGS)],
        "separator": SEPARATORS[flags >> 4],
        "decimal": [None, None, ".", ","][encoding >> 6],
        "letters": "abcçghıilmnost" if flags & 12 == 12 else None,
        "fold_accents": bool(flags & 2),
        "split": more_flags & 7 == 7,
    }
    if not options["split"]:
        options |= {
            "column": COLUMNS[column % len(COLUMNS)],
            "header": [None, None, True, False][more_flags >> 3 & 3],
            "weights": bool(flags & 1),
            "weight_column": [None, None, 2, "count"][more_flags >> 6] if flags & 1 else None,
        }
    try:
        words = Words.read(path, **options)
    except WordFileError as error:
        # Any ValueError becomes this one, so see that it came from a `raise` and not from a slip.
        if not traceback.extract_tb(error.__context__.__traceback__)[-1].line.startswith("raise"):
            raise error.__context__ from None
        messages = (str(error),)
    else:
        messages = words.notes
        assert flags & 1 or words.score(words.letters) == len(words.kept(words.letters))
        assert len(words._codes_of(words.letters)) == len(words.letters)
    assert all(map(str.isprintable, messages))


if __name__ == "__main__":
    warnings.simplefilter("ignore", UserWarning)
    has_inputs = not all(argument.startswith("-") for argument in sys.argv[1:])
    # New inputs are saved in the first folder.
    corpus = [] if has_inputs else [tempfile.mkdtemp(dir=FOLDER.name), str(SAMPLES)]
    atheris.Setup([*sys.argv, *corpus, "-max_len=4096", f"-timeout={SECONDS_TO_HANG}"], read_one)
    atheris.Fuzz()
