"""Fuzz the reader of matrices: any bytes give a matrix that can be used, or a ValueError.

    pip install atheris
    python tools/fuzz_matrices.py "$(mktemp -d)" tests/ranking/ranking-files -max_total_time=600

The last four bytes of an input choose the file's name and the options.
"""

import io
import sys
import traceback
import warnings

import atheris
import chardet  # noqa: F401 - it and NumPy are imported first, to stay out of the instrumentation.
import numpy as np

with atheris.instrument_imports(include=["puzzlecore.ranking", "puzzlecore._files"]):
    from puzzlecore.ranking import Matrix, _files  # noqa: F401

SUFFIXES = [".txt", ".csv", ".tsv", ".toi", ".edges"]
FORMS = [
    *[{}] * 3,
    *({"form": form} for form in ("matrix", "edges", "results", "ballots")),
    *({"cells": cells} for cells in ("choices", "ranks", "scores")),
]
OTHER_OPTIONS = [
    *[{}] * 10,
    *({"usecols": columns} for columns in ([2], [2, 1], [1, 2, 3], [4, 3, 2, 1], ["to", "from"])),
    *({"header": header} for header in (True, False)),
    *({"totals": totals} for totals in (True, False)),
    *({"weight_column": column} for column in (1, "count")),
    *({"separator": mark} for mark in ("space", ";")),
    {"decimal": ","},
    {"skiprows": 1},
    {"encoding": "utf-8"},
]
SECONDS_TO_HANG = 10


def read_one(data: bytes) -> None:
    suffix, form, other, unlisted = data[-4:].rjust(4, b"\0")
    file = io.BytesIO(data[:-4])
    file.name = "matrix" + SUFFIXES[suffix % len(SUFFIXES)]
    options = FORMS[form % len(FORMS)] | OTHER_OPTIONS[other % len(OTHER_OPTIONS)]
    try:
        matrix = Matrix.read(file, unlisted=[None, "last", "ignored"][unlisted % 3], **options)
    except ValueError as error:
        messages = (str(error),)
        check_is_ours(error)
    else:
        messages = matrix.notes
        assert all(type(label) is str for label in matrix.labels)
        assert len(set(matrix.labels)) == len(matrix) == len(matrix.values)
        assert np.isfinite(matrix.values).all()
        slack = 1e-9 * np.abs(matrix.values).sum()
        assert abs(matrix.score(matrix.labels) - np.triu(matrix.values).sum()) <= slack
    assert all(map(str.isprintable, messages))


def check_is_ours(error: BaseException) -> None:
    """A ValueError of Python's or NumPy's is a fault too, since it tells a user nothing."""
    frame = traceback.extract_tb((error.__context__ or error).__traceback__)[-1]
    assert "puzzlecore" in frame.filename, error
    assert "raise " in (frame.line or ""), error


if __name__ == "__main__":
    warnings.simplefilter("error")
    warnings.simplefilter("ignore", UserWarning)
    atheris.Setup([*sys.argv, f"-timeout={SECONDS_TO_HANG}"], read_one)
    atheris.Fuzz()
