import bz2
import gzip
import lzma
import sys

import pytest
from workbooks import ods, xlsx, zipped

from puzzlecore import WordFileError
from puzzlecore._files import unpacking
from puzzlecore.alphabet import Words

pytestmark = pytest.mark.filterwarnings("ignore:.*header")
WEIGHTS = {"weights": True}


@pytest.fixture
def refusal(read, tmp_path):
    def refusal(content, **options):
        with pytest.raises(WordFileError) as caught:
            read(content, **options)
        assert str(caught.value).isprintable()
        return str(caught.value).removeprefix(str(tmp_path))

    return refusal


def zip_of(*names, content="ghost"):
    return zipped(dict.fromkeys(names, content))


@pytest.mark.parametrize(
    "form",
    ["ab 1\n\ncd 2\nef {}", "word,count\r\nab,1\r\ncd,2\r\nef,{}", '{{\n"ab": 1,\n\n"ef": "{}"}}'],
)
@pytest.mark.parametrize(
    ("weight", "cause"),
    [
        ("-3", "negative"),
        ("many", "not a number"),
        ("NaN", "not a number"),
        ("1e400", "2^53"),
        ("9" * 5000, "2^53"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_weight_is_refused_with_its_line(refusal, form, weight, cause):
    message = refusal(form.format(weight), weights=True)
    assert "line 4" in message
    assert cause in message


@pytest.mark.parametrize("first", ["ab many", "ab -1", "ab,n/a", "ab,#DIV/0!", "ab,12x", "ab,"])
def test_a_bad_weight_on_the_first_line_is_not_taken_for_a_header(refusal, first):
    rest = "\ncd 2\nef 3" if " " in first else "\ncd,2\nef,3"
    assert "line 1: " in refusal(first + rest, weights=True)


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("ab\ncd\n", WEIGHTS, "--weights needs a number"),
        ("ab 1\ncd\nef 2\n", WEIGHTS, "line 2: 'cd' has no weight"),
        (f"ab {2**53 - 1}\ncd 1\n", WEIGHTS, "2^53"),
        ('["ab"]', WEIGHTS, "not a list"),
        ('{"ab": true}', WEIGHTS, "not a number"),
        ("1\nab/X\n", WEIGHTS, "Hunspell"),
        ("ab,1\ncd,2\n", {"column": 3}, "has 2 columns"),
        ("word,n\nab,2\n", {"column": "lemma"}, "are 'word', 'n'"),
        ("ab,1\ncd,2\n", {"column": "lemma"}, "no header"),
        ('["ab"]', {"column": 1}, "JSON"),
        ("word,count\n", {}, "no rows"),
        ("ab,1\ncd,2\n", {"weight_column": 1}, "line 1: the weight 'ab' of 'ab' is not a number"),
        ("word,n\nab,2\n", {"weight_column": "count"}, "no column is called 'count'"),
        ("ab\t1,200\ncd\t0.5\nef\t0,5\n", WEIGHTS, "line 3: the weight '0,5' of 'ef' has another"),
        ('const words = ["ab"]', WEIGHTS, "source code"),
        ("['ab', 'cd']", {}, "end its name in .js or .py"),
        ('{"a": ["ab"], "b": ["cd"]}', {}, "--column"),
        ('["ab", {"word": "cd"}]', {}, "only words"),
        ('{"word": "ab"}\n{"word": cd}', {}, "line 2"),
        ("[" * 101 + "]" * 101, {}, "the limit is 100 levels"),
        ("ab " + "a" * 200_000, {"split": True}, "64 KiB"),
        ("ab\n" + "ab " * 30_000, {}, "--split"),
        ("ab\ncd", {"encoding": "utf-16"}, "--encoding"),
        (zip_of("word/document.xml", "other"), {}, "Word"),
        (bz2.compress(b"ab\n") + b"cd\n", {}, "damaged"),
        (lzma.compress(b"ab\n") + lzma.compress(b"cd\n")[:-4], {}, "cut short"),
        (lzma.compress(b"ab\n") + bytes(3), {}, "damaged"),
        (xlsx([]), {}, "no usable word"),
        (xlsx([["word", "count"], [], ["ab", 1], ["cd", -1]]), WEIGHTS, "row 4: the weight '-1'"),
        ('["ab",\n"cd" "ef"]', {}, "line 2, column 6"),
        ("[" * 60_000, {}, "nested too deeply"),
        ('["' + "a" * 65_537 + '"]', {}, "64 KiB"),
        ("ab\ncd\n" + "a" * 65_537 + "\nef", {}, "line 3 is longer than the limit of 64 KiB"),
        ("ab\n" + "é" * 40_000, {}, "line 2 is longer"),
        ("\x1b[31mred\n", {}, r"\x1b[31mred"),
        ("word,n\nab,\x1b[2J\ncd,1\nef,2", WEIGHTS, r"\x1b[2J"),
        ("ab", {"encoding": "klingon"}, "not a known encoding"),
        ("ab", {"encoding": "hex"}, "not a known encoding"),
        (bytes(range(256)), {}, "binary data"),
        (b"%PDF-1.7\nab\n", {}, "a PDF"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", {}, "save it as CSV"),
        (b"<!DOCTYPE html>\nab\n", {}, "HTML"),
        ("<?xml?>\n<a>\nab\n</a>".encode("utf-16"), {}, "XML"),
        (zip_of("xl/workbook.xml", "other"), {}, "save it as CSV"),
        (zip_of("one.txt", "two.txt"), {}, "2 files"),
        (zip_of("one.txt")[:-10], {}, "damaged"),
        (gzip.compress(b"ab\n" * 99)[:-10], {}, "cut short"),
        (gzip.compress(gzip.compress(b"ab")), {}, "compressed twice"),
    ],
    ids=lambda value: ascii(value)[:30] if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(refusal, content, options, cause):
    assert cause in refusal(content, **options)


@pytest.mark.parametrize(
    "pack",
    [bytes, gzip.compress, bz2.compress, lzma.compress, lambda data: zip_of("a", content=data)],
)
def test_a_file_past_the_size_limit_is_refused_packed_or_not(refusal, pack, monkeypatch):
    monkeypatch.setattr(unpacking, "SIZE_LIMIT", 1000)
    assert "1 GiB" in refusal(pack(b"ab\n" * 334))


@pytest.mark.parametrize(
    "content",
    [xlsx([["ab"]] * 99), ods([["ab"]] * 99), gzip.compress(b'["ab"' + b" " * 999 + b"]")],
    ids=["xlsx", "ods", "json"],
)
def test_a_file_that_is_parsed_whole_has_a_lower_limit(refusal, content, monkeypatch):
    monkeypatch.setattr(unpacking, "PARSED_LIMIT", 1000)
    assert "256 MiB" in refusal(content)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_small_sheet_with_a_far_cell_is_refused_and_ends_no_process(refusal):
    far = '<row r="1048576"><c r="CZ1048576"><v>1</v></c></row>'
    assert "limit on cells or on memory" in refusal(xlsx([["ab"]], more=far))


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(WordFileError, match="is a directory"):
        Words.read(tmp_path)


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"path": "no-such-file"}, FileNotFoundError),
        ({"path": 0}, TypeError),
        ({"path": __file__, "column": 0}, ValueError),
        ({"path": __file__, "column": 1.5}, TypeError),
        ({"path": __file__, "encoding": 8}, TypeError),
        ({"path": __file__, "header": "yes"}, TypeError),
        ({"path": __file__, "weight_column": 0}, ValueError),
        ({"path": __file__, "weights": True, "split": True}, ValueError),
        ({"path": __file__, "column": "word", "header": False}, ValueError),
    ],
)
def test_a_bad_argument_is_refused(arguments, error):
    with pytest.raises(error, match=list(arguments)[-1] + "|no-such-file"):
        Words.read(**arguments)
