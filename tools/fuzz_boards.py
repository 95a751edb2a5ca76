"""Fuzz the readers of boards and puzzles: any bytes give a result, or an error with its cause.

    pip install atheris
    python tools/fuzz_boards.py -max_total_time=600 -timeout=5

Other arguments go to libFuzzer too. A folder among them keeps the corpus between runs.
"""

import io
import sys
import traceback
import warnings
from collections.abc import Callable

import atheris

with atheris.instrument_imports(include=["puzzlecore.queens._files", "puzzlecore._files"]):
    from puzzlecore.queens import Board, check, read_boards, read_puzzle

# The reader decides with regular expressions, which the fuzzer cannot see into. So most inputs
# are spelt with these pieces, a byte for each.
PIECES = [
    *"0123456789 \t\r\n,;|:=[](){}\"'#+-_.Qq♕·…１\xa0\ufeff",
    *("1 3 0 2", "2413", ". Q . .\n", "0 1 0\n", "(0, 1)", "1.0", "e+0", "9" * 20, "null"),
    *('{"board": ', "Board(", "array(", "dtype=int8", "np.int64(", "//", "#REF!", "\x1b[0m"),
    *("x", "/", "b4 ", "1Q2/3Q/", "\n----\n", "+-+", ",0,1,2,3\n0,", "0 1 2 3\n", "Total", "q = "),
    *("[|", "|]", "true", "array1d(1..4,", "[Q]", "│", "٣", "²", "..x.\n", "0100\n", "id,"),
    *("1. ", "2) ", "1 3 0 2\n" * 100, "[1, 3, 0, 2]\n" * 100, ",,,\n", ",Q,,\n"),
]
ENCODINGS = ["utf-8", "utf-16", "utf-32-be"]


def read(data: bytes) -> None:
    if data and data[0] < 192:
        text = "".join(PIECES[byte % len(PIECES)] for byte in data[1:])
        data = text.encode(ENCODINGS[data[0] % len(ENCODINGS)])
    else:
        data = data[1:]
    attempt(check_boards, data)
    attempt(check_puzzle, data)


def attempt(use: Callable[[bytes], None], data: bytes) -> None:
    try:
        use(data)
    except ValueError as error:
        # It must come from a `raise`, and not from a slip such as int("x").
        last = traceback.extract_tb(error.__context__.__traceback__)[-1]
        if not (last.line.startswith("raise") and str(error).isprintable()):
            raise error.__context__ from None


def check_puzzle(data: bytes) -> None:
    fixed, blocked = read_puzzle(io.BytesIO(data), 4)
    assert all(0 <= row < 4 and 0 <= column < 4 for row, column in fixed + blocked)


def check_boards(data: bytes) -> None:
    boards, checked = list(map(Board, read_boards(io.BytesIO(data)))), check(io.BytesIO(data))
    assert checked.boards == len(boards) == checked.repeats + len(set(boards))
    assert checked.invalid == sum(bool(board.conflicts()) for board in boards)


if __name__ == "__main__":
    warnings.simplefilter("ignore", UserWarning)
    atheris.Setup(sys.argv, read)
    atheris.Fuzz()
