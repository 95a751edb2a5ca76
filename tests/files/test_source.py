"""The reader of text and tables, apart from what its rows mean."""

import csv
import gzip
import io
import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from workbooks import xlsx

import puzzlecore
from puzzlecore._files.source import ReadOptions, opened

COSTLY = Path(__file__).parent / "costly-files"


def read(data, **options):
    data = data.encode() if isinstance(data, str) else data
    with opened(io.BytesIO(data), ReadOptions(**options)) as source:
        return [tuple(row) for row in source.rows()], source.notes


def cells(data, **options):
    return [row[1] for row in read(data, **options)[0]]


@given(
    st.lists(
        st.lists(st.text('ab,;" \n\u2028\x85').map(str.strip), min_size=2, max_size=4), min_size=1
    ),
    st.sampled_from(",;|"),
)
def test_what_csv_writes_reads_back(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    assert cells(text.getvalue(), separator=separator) == rows


def test_rows_have_their_lines_and_blank_ones_are_kept():
    rows, _ = read('a,b\n# a remark\n"c\nd",#e\n\n#N/A,1\n')
    assert rows == [(1, ["a", "b"]), (3, ["c\nd", "#e"]), (5, [""]), (6, ["#N/A", "1"])]


@pytest.mark.parametrize(
    ("text", "separator"), [("a\tb c", "tab"), ('a  "b c"', "space"), ("a/b c", "/")]
)
def test_a_separator_is_a_character_or_a_name(text, separator):
    assert cells(text, separator=separator) == [["a", "b c"]]


@pytest.mark.parametrize("options", [{"separator": "ab"}, {"decimal": ";"}, {"sheet": 0}])
def test_a_bad_option_is_refused(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        read("a", **options)


@pytest.mark.parametrize("lines_above", [0, 13_107, 300_000])
def test_a_bad_byte_is_an_error_wherever_it_stands(lines_above):
    data = b"ghost\r\n" * lines_above + "café\nthé\n".encode("cp1252")
    with pytest.raises(ValueError, match=f"line {lines_above + 1:,} is the first .*utf-8 skips"):
        read(data)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("дом кот лес мир река зима", "koi8-r"), ("śnieg mąka świat łąka żółw", "iso8859-2")],
)
def test_the_advised_encoding_reads_the_examples_that_it_shows(text, encoding):
    with pytest.raises(ValueError, match=f"reads '{text.split()[0]}'") as caught:
        read(text.encode(encoding))
    advised = re.search(r"such as --encoding ([\w-]+)", str(caught.value))[1]
    assert cells(text.encode(encoding), encoding=advised) == [text.split()]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("text", ["ghost\nchin\n", "дом\nкот\nлес\nмир\nрека\nзима\n"])
def test_wide_text_shows_itself_without_a_mark(text, encoding):
    assert cells(text.encode(encoding)) == [[word] for word in text.split()]


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize("end", ["", '"quoted word",1'])
def test_a_stray_quote_swallows_no_rows_of_a_long_file(separator, end):
    rows, notes = read(('",1\n' + "ghost,1\n" * 20_000 + end).replace(",", separator))
    assert (len(rows), "stray quote" in notes[0]) == (20_001 + bool(end), True)


def test_a_stray_quote_swallows_no_rows_when_more_follow_than_are_looked_at(monkeypatch):
    monkeypatch.setattr("puzzlecore._files.delimited.RECORD_LIMIT", 140_000)
    assert len(cells('",1\n' + "a,1\n" * 200_000)) == 200_001
    with pytest.raises(ValueError, match="a cell is longer than"):
        read('a,"' + "b\n" * 250_000 + '"', separator=",")


@pytest.mark.parametrize("cell", ["a,b\n" * 40_000, 'a ""b"",c\n' * 20_000, "a" * 140_000], ids=len)
def test_a_cell_past_the_limit_is_not_taken_for_a_stray_quote(cell):
    with pytest.raises(ValueError, match="line 2: a cell is longer than"):
        read(f'a,b\nc,"{cell}"\nd,e\n', separator=",")


def test_a_sheet_is_the_first_visible_one_with_cells(monkeypatch):
    monkeypatch.delenv("LD_PRELOAD", raising=False)  # A sanitizer is past the limit on memory.
    sheets = {"chart": None, "hidden": [["a"]], "blank": [], "2024": [["b"]], "last": [["c"]]}
    book = xlsx(sheets, hidden=["hidden"])
    rows, notes = read(book)
    assert (rows, "--sheet" in notes[0]) == ([(1, ["b"])], True)
    chosen = [cells(book, sheet=sheet) for sheet in ("Hidden", 3, 2024, "blank")]
    assert chosen == [[["a"]], [["c"]], [["b"]], []]
    with pytest.raises(ValueError, match="one of 'blank', '2024', 'last'"):
        read(book, sheet=4)


def test_a_sheet_keeps_its_errors_and_its_blank_rows(monkeypatch):
    monkeypatch.delenv("LD_PRELOAD", raising=False)
    error = '<row r="3"><c r="B3" t="e"><v>#N/A</v></c></row>'
    assert cells(xlsx([["", 1.5]], more=error)) == [["", "1.5"], [], ["", "#N/A"]]


def test_a_small_compressed_file_has_fewer_lines_than_a_large_one():
    with pytest.raises(ValueError, match="lines, the limit for its size; unpack it"):
        read(gzip.compress(b"#\n" * 600_000), separator=",")


@pytest.mark.measures_memory
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a sheet's limit")
@pytest.mark.parametrize("path", sorted(COSTLY.iterdir()), ids=lambda path: path.name)
def test_a_small_file_that_would_cost_much_is_refused_within_600_mb(path):
    script = (
        "import resource, subprocess, sys; subprocess.run([sys.executable, *sys.argv[1:]]);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", script, "-m", "puzzlecore", "alphabet", "score", "ab", path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert "limit" in result.stderr
    assert int(result.stdout) < 600_000


def test_no_pattern_repeats_a_group_possessively():
    """Python 3.11.2, which Debian 12 has, matches those wrongly. An atomic group is safe."""
    for path in Path(puzzlecore.__file__).parent.rglob("*.py"):
        assert not re.search(r"(?<!\\)\)(?:[*+?]|\{[\d,]+\})\+", path.read_text("utf-8")), path
