"""Fuzz the readers of boards and puzzles: any bytes give a result, or an error that names a line.

    pip install atheris
    python tools/fuzz_boards.py -max_total_time=600 -timeout=5

Other arguments go to libFuzzer too. A folder among them keeps the corpus between runs.
"""

import io
import sys
from collections.abc import Callable

import atheris

with atheris.instrument_imports(include=["puzzlecore._cli"]):
    from puzzlecore.queens import Board
    from puzzlecore.queens._files.board_reading import read_boards
    from puzzlecore.queens._files.puzzle_reading import read_puzzle

# The reader decides with regular expressions, which the fuzzer cannot see into. So most inputs
# are spelt with these pieces, a byte for each.
PIECES = [
    *"0123456789 \t\r\n,;|:=[](){}\"'#+-_.Qq♕·…１\xa0\ufeff",
    *("1 3 0 2", "2413", ". Q . .\n", "0 1 0\n", "(0, 1)", "1.0", "e+0", "9" * 20, "null"),
    *('{"board": ', "Board(", "array(", "dtype=int8", "np.int64(", "//", "#REF!", "\x1b[0m"),
    *("x", "/", "b4 ", "1Q2/3Q/", "\n----\n", "+-+", ",0,1,2,3\n0,", "0 1 2 3\n", "Total", "q = "),
    *("[|", "|]", "true", "array1d(1..4,", "[Q]", "│", "٣", "²", "..x.\n", "0100\n", "id,"),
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


def attempt(check: Callable[[io.BufferedReader], None], data: bytes) -> None:
    try:
        check(io.BufferedReader(io.BytesIO(data)))
    except ValueError as error:
        if not (str(error).startswith(("line ", "the input")) and str(error).isprintable()):
            raise


def check_puzzle(stream: io.BufferedReader) -> None:
    fixed, blocked = read_puzzle(stream, 4)
    assert all(0 <= row < 4 and 0 <= column < 4 for row, column in fixed + blocked)


def check_boards(stream: io.BufferedReader) -> None:
    readings = list(read_boards(stream, skip=lambda line: None))
    assert readings
    for reading in readings:
        assert Board(reading.board).is_solution == (not reading.board.conflicts())


if __name__ == "__main__":
    atheris.Setup(sys.argv, read)
    atheris.Fuzz()
