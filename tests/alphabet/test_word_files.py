"""Word files that are read. Those that are refused are in test_bad_word_files.py."""

import bz2
import gzip
import io
import json
import lzma
import string
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzlecore import WordFileError
from puzzlecore.alphabet import Words
from puzzlecore.alphabet._files import unpack
from puzzlecore.reference import words as plain

SAMPLES = Path(__file__).parent / "word-files"
CASES = json.loads((SAMPLES / "cases.json").read_text("utf-8"))
WORDS = ["ghost", "café", "anno"]
WEIGHTS = {"ghost": 1200, "café": 5, "anno": 2**33}


@pytest.fixture
def read(tmp_path):
    def read(content, name="words.txt", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return Words.read(path, **options)

    return read


def zipped(content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("lists/", "")
        archive.writestr("lists/words.txt", content)
        archive.writestr("__MACOSX/lists/._words.txt", "clutter")
    return buffer.getvalue()


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_a_sample_gives_its_words_note_or_error(case):
    path, options = SAMPLES / case["file"], case.get("options", {})
    if "error" in case:
        with pytest.raises(WordFileError, match=case["error"]):
            Words.read(path, **options)
        return
    words = Words.read(path, **options)
    assert list(words) == case.get("words", list(words))
    assert case.get("note", "") in "\n".join(words.notes)
    if "score" in case:
        assert words.score(case["score"]["order"]) == pytest.approx(case["score"]["is"], 1e-14)


@pytest.mark.parametrize(
    ("name", "lines", "size", "letters", "score"),
    [
        ("american-english", 104_334, 26_235, 40, 682),
        ("dutch", 413_288, 61_235, 46, 1078),
        ("ngerman", 356_010, 30_862, 35, 378),
        ("swedish", 121_426, 30_593, 30, 321),
        ("polish", 4_327_699, 505_037, 45, 2316),
    ],
)
def test_a_list_of_debian_12_gives_its_words_letters_and_score(name, lines, size, letters, score):
    path = Path("/usr/share/dict", name)
    if not path.exists() or path.read_bytes().count(b"\n") != lines:
        pytest.skip(f"Debian 12's {path} is not installed")
    words = Words.read(path)
    assert (len(words), len(words.letters), words.score(words.letters)) == (size, letters, score)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff  ghost \r\n\r\n\tcafé\u00a0\r\nanno",
        "ghost\u2028cafe\u0301\x85anno\n\x1a",
        "# A list\nghost  # a spirit\ncafé\nanno\n",
        "Words\n=====\nghost\ncafé\nanno\n",
        "ghost\nice cream\ncafé\nanno\n",
        '"ghost",\n"café",\n"anno"\n',
        "1. ghost\n2. café\n3. anno\n",
        "- ghost\n- café\n- anno\n",
        "ghost 0.5\ncafé 0.25\nanno 1e-3\n",
        "ghost,n/a\ncafé,5\nanno,3\n",
        "ghost: a spirit\ncafé: a bar, or coffee\nanno: in the year\n",
        "ghost a spirit, or shade\ncafé a bar\nanno in the year\n",
        "My words\n\nghost a spirit\ncafé a bar\nanno in the year\n",
        "Term\tMeaning\nghost\ta spirit\ncafé\ta bar\nanno\tin the year\n",
        "Exported today,,\n\npos,word,note\nn,ghost,\n,,\nn,café,x\nadv,anno,y\n",
        'word,note\nghost,"two\nlines, and ""quotes"""\ncafé,x\nanno,y\n',
        'word,note\nghost,"never closed\ncafé,x\nanno,y\n',
        "ghost,spook\n\ncafé,word\n\nanno,jaar\n",
        "3\nghost/MS\ncafé\tpo:noun\nanno/X po:adv\n",
        '// From a page\n["ghost", null, "café", 7, "anno",]',
        '{"ghost": "a spirit", "café": null, "anno": 0.5}',
    ],
)
def test_a_list_is_read_in_any_usual_layout(read, text):
    assert list(read(text)) == WORDS


@pytest.mark.parametrize(
    "text",
    [
        "ghost 1000\ncafé 5\nanno 8589934592\nGhost 200\n",
        "   1200 ghost\n      5 café\n     17 ice cream\n8589934592 anno\n",
        "Top words of the year\nghost\t1,200\ncafé\t5.0\nanno\t8.589934592E+09\n",
        "word count\nghost 1\u00a0200\ncafé 5\nanno 8589934592\n",
        "Rank  Word  Count\n1  ghost  1200\n2  café  5\n3  anno  8589934592\n",
        'forma,veces\nghost,"1,200"\ncafé,5\nanno,"8,589,934,592"\n',
        "sep=;\nwoord;aantal\nghost;1200,00\ncafé;5\nanno;8.589.934.592\n",
        "1,ghost,1200\n2,café,5\n3,anno,8589934592\n",
        "word,length,freq\nghost,5,1200\ncafé,4,5\nanno,4,8589934592\n",
        "| word | n |\n|---|---|\n| ghost | 1200 |\n| café | 5 |\n| anno | 8589934592 |\n",
        '{"ghost": 1000, "café": "5", "anno": 8589934592.0, "ghost": 2e2}',
    ],
)
def test_weights_are_read_in_any_usual_layout(read, text):
    assert read(text, weights=True) == Words(WEIGHTS)
    assert list(read(text)) == WORDS


@pytest.mark.parametrize("column", ["dutch", " DUTCH", 3])
def test_a_column_is_chosen_by_name_or_number(read, column):
    words = read("Id,English,Dutch\n1,ghost,spook\n2,cat,kat\n", column=column)
    assert list(words) == ["spook", "kat"]
    assert words.notes[1] == "words from column 3 ('Dutch'), below the header on line 1"


def test_word_is_a_header_only_in_a_table(read):
    assert list(read("word\nghost\n", "words.csv")) == ["ghost"]
    assert list(read("word\nghost\n")) == list(read("word 5\nghost 3\n")) == ["word", "ghost"]


def test_a_hunspell_dictionary_says_that_only_stems_are_read():
    assert "only its stems" in Words.read(SAMPLES / "stems.dic").notes[-1]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_byte_order_mark_names_the_encoding(read, encoding):
    content = "\ufeffghost\r\ncafé\r\nanno".encode(encoding)
    assert list(read(content)) == list(read(content, encoding=encoding)) == WORDS


def test_a_few_damaged_lines_are_left_out_with_a_note(read):
    words = read("ghost\ncafé\n".encode() + b"b\xffd\nanno\n", encoding="utf-8")
    assert list(words) == WORDS
    assert "line 3 is the first that is not valid utf-8" in words.notes[1]


@pytest.mark.parametrize("kept_in_memory", [4, 1 << 20])
@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, zipped])
def test_a_compressed_file_is_unpacked_whatever_its_name(read, pack, kept_in_memory, monkeypatch):
    monkeypatch.setattr(unpack, "_KEPT_IN_MEMORY", kept_in_memory)
    assert list(read(pack("\n".join(WORDS).encode()))) == WORDS


@pytest.mark.parametrize("form", ["{}\r\n", "{},1\r\n"])
def test_a_long_file_loses_nothing_between_its_pieces(read, form):
    letters = string.ascii_lowercase[:14] + "éжß\U00010428"
    entries = [a + b + c + d for a in letters for b in letters for c in letters for d in "wxyz"]
    assert list(read("".join(map(form.format, entries)))) == plain.sift(entries)


def test_a_line_of_64_kib_is_read(read):
    assert len(read("b\r\n" + "a" * 65_536 + "\r\nc")) == 3


PIECES = [
    *b'word ab \xc3\xa9 \xff 12 -1 .5 , ; " # / [ ] { } : \xff\xfe'.split(),
    b" ",
    b"\t",
    b"\n",
]


@given(
    st.lists(st.sampled_from(PIECES) | st.just(b"\n")).map(b"".join),
    st.sampled_from(["words.txt", "words.csv", "words.dic", "words.json"]),
    st.sampled_from([None, 2, "word"]),
    st.booleans(),
)
def test_any_bytes_give_words_or_the_readers_own_error(read, content, name, column, weights):
    try:
        said = read(content, name, column=column, weights=weights).notes
    except WordFileError as error:
        said = [str(error)]
    assert said
    assert all(map(str.isprintable, said))
