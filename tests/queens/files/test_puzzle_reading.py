import io
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from workbooks import xlsx

from puzzlecore.queens import count, read_puzzle

FILES = Path(__file__).parent / "puzzle-files"
CLEAN = "..Q.\nx...\n....\n...x\n"


def read(text, n=4, encoding="utf-8"):
    return read_puzzle(io.BytesIO(text.encode(encoding)), n)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\n . . q .\r\n\r\nX . . .  \r. . . .\n.\t.\t.\tX",
        "Puzzle 7 (hard)\n# from the club\n4\n" + CLEAN + "Good luck!",
        "..♛.\n×…\n····\n…x",
        "--Q-\nx---\n----\n---x",
        " .  . [Q] .\n x  .  .  .\n .  .  .  .\n .  .  .  x",
        ",,Q,\nx,,,\n,,,\n,,,x\n,,,\n",
        "Title,,,\n,,,\n,,Q,\nx,,,\n,,,\n,,,x\n,,,\n",
        ",,Q,,\nx,,,,\n,,,,\n,,,x,",
        ",,,,\n,,,Q,\n,x,,,\n,,,,\n,,,,x",
        ",0,1,2,3\n0,,,Q,\n1,x,,,\n2,,,,\n3,,,,x",
        ",,,\n.,.,Q,.\n,,,\nx,.,.,.,\n.,.,.,.\n'.';'.';'.';'x'",
        "  0 1 2 3\n  -------\n0 . . Q .\n1 x . . .\n2 . . . .\n3 . . . x",
        "┌─┬─┬─┬─┐\n│ │ │Q│ │\n│x│ │ │ │\n├─┼─┼─┼─┤\n│ │ │ │ │\n│ │ │ │x│\n└─┴─┴─┴─┘",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_puzzle_is_read_however_it_is_written(text, encoding):
    assert read(text, 4, encoding) == ([(0, 2)], [(1, 0), (3, 3)])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("..Q.\n\nx....\n....\n....", "line 3: this row has 5 squares, but N is 4"),
        ("...\n...\n...", "line 1: this row has 3 squares"),
        (CLEAN + "\n....", "line 6: this is past row 4"),
        ("....\n....", "line 2: the puzzle ends after 2 rows"),
        ("....\n..K.\n....\n....", "line 2: '..K.'"),
        ("....\n..ab\n....\n....", "line 2: '..ab'"),
        ("....\n.#..\n....\n....", "line 2: '.#..'"),
        ("....\n00Q0\n....\n....", "line 2: '00Q0'"),
        ("1 3 0 2", "line 1"),
        ("Title,,,\n,,,\n,,Q,\nx,,,\n,,,\n,,,", "blank rows at both ends"),
        (",,Q,,\n,,,,\n,,,,\n,x,,,", "blank columns at both ends"),
        (",,Q,\nTitle,,,\n,,,\nx,,,\n,,,\n,,,", "line 2: this text stands among"),
        (",.,.,.,.\n,,,Q,\n,.,.,.,.\n,.,.,.,.", "line 2: put a . in each open square"),
        ("Nothing here", "no grid"),
    ],
)
def test_a_wrong_grid_is_refused_with_its_line(text, cause):
    with pytest.raises(ValueError, match=cause):
        read(text)


@pytest.mark.parametrize("case", json.loads((FILES / "cases.json").read_text()), ids=str)
def test_files_that_people_have_get_their_counts(case):
    try:
        fixed, blocked = read_puzzle(FILES / case["file"], case["n"])
    except ValueError:
        assert case.get("may_refuse")
        return
    if case["n"] > 20:  # Its tight rows are last, and the other way up it is counted at once.
        fixed, blocked = ([(case["n"] - 1 - r, c) for r, c in each] for each in (fixed, blocked))
    assert count(case["n"], fixed=fixed, blocked=blocked) == case["count"]


def test_a_numbered_blank_row_is_a_row():
    assert read(",1,2,3,4\n1,,,,\n2,,Q,,\n3,,,,\n4,,,,\n,,,,") == ([(1, 1)], [])


def test_a_sheet_has_blank_cells_past_its_last_mark(monkeypatch):
    monkeypatch.delenv(
        "LD_PRELOAD", raising=False
    )  # A sanitizer is past a sheet's limit on memory.
    assert read_puzzle(io.BytesIO(xlsx([["", "Q"], [], ["x"]])), 5) == ([(0, 1)], [(2, 0)])
    with pytest.raises(ValueError, match="both ends"):
        read_puzzle(io.BytesIO(xlsx([["Title"], [], ["", "Q"], ["x"]])), 5)


def test_the_size_is_limited():
    assert read("", 0) == ([], [])
    with pytest.raises(ValueError, match="1,000"):
        read(CLEAN, 1001)


@given(st.data(), st.integers(1, 9), st.sampled_from(["", " ", ",", "\t", " | "]))
def test_random_puzzles_are_read_back(data, n, gap):
    rows = data.draw(st.lists(st.text("Qqx.X", min_size=n, max_size=n), min_size=n, max_size=n))
    ending = data.draw(st.sampled_from(["\n", "\r\n", "\r", "\n\n"]))
    marks = {(r, c): mark.lower() for r, row in enumerate(rows) for c, mark in enumerate(row)}
    expected = tuple([square for square in marks if marks[square] == mark] for mark in "qx")
    assert read(ending.join(map(gap.join, rows)), n) == expected
