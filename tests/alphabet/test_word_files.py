"""Word files that are read. Those that are refused are in test_bad_word_files.py."""

import bz2
import gzip
import io
import json
import lzma
import string
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from workbooks import zipped

from puzzlecore import WordFileError
from puzzlecore._files import unpacking
from puzzlecore.alphabet import Words
from puzzlecore.reference import words as plain

pytestmark = pytest.mark.filterwarnings("ignore:.*header")
SAMPLES = Path(__file__).parent / "word-files"
CASES = json.loads((SAMPLES / "cases.json").read_text("utf-8"))
WORDS = ["ghost", "café", "anno"]
WEIGHTS = {"ghost": 1200, "café": 5, "anno": 2**33}


def zipped_on_a_mac(content):
    return zipped(
        {"lists/": "", "lists/words.txt": content, "__MACOSX/lists/._words.txt": "clutter"}
    )


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_a_sample_gives_its_words_note_or_error(case, monkeypatch):
    monkeypatch.delenv("LD_PRELOAD", raising=False)  # As for the fixture `read`.
    path, options = SAMPLES / case["file"], case.get("options", {})
    try:
        words = Words.read(path, **options)
    except WordFileError as error:
        words, said = None, str(error)
    else:
        said = "\n".join(words.notes)
    assert (words is None) == ("error" in case) or case.get("may_refuse")
    assert case.get("error", case.get("note", "")) in said
    assert case.get("no_note", "\0") not in said
    if words is None:
        return
    assert list(words) == case.get("words", list(words))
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
    words = Words.read(path, encoding="latin-1" if name == "swedish" else None)
    assert (len(words), len(words.letters), words.score(words.letters)) == (size, letters, score)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff  ghost \r\n\r\n\tcafé\u00a0\r\nanno",
        "ghost\rcafe\u0301\nab\u2028cd\nef\x85gh\nanno\n\x1a",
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
        "Words\n=====\nghost a spirit\ncafé a bar\nanno in the year\n",
        "vocabulary\nword,meaning\nghost,spook\ncafé,kroeg\nanno,jaar\n",
        "vocab,cefr\nghost,b1\ncafé,a1\nanno,c2\n",
        "forma veces\n\nghost 1\ncafé 2\nanno 3\n",
        "3\nghost/MS\ncafé\tpo:noun\nanno/X po:adv\n",
        '// From a page\n["ghost", null, "café", 7, "anno",]',
        '{"ghost": "a spirit", "café": null, "anno": 0.5}',
        '{"meta": {"n": 3}, "data": [{"hint": "a b", "w": "ghost"}, {"w": "café"}, {"w": "anno"}]}',
        '[["ghost", 1], ["café", 2], [1.5, 9], ["anno", 3]]',
        '"ghost", "café"; \'anno\' # and a comment',
        '/* Five */\nmodule.exports = [\n  "ghost", // "not"\n  \'caf\\u00e9\', `anno`\n];',
        'word,note\nghost,"one\n# two\n\nthree"\n# a, comment\ncafé,x\nanno,y\n',
        'ghost\t"\ncafé\t"\nanno\t"in the year\n',
        "Source,Corpus\nRows,3\n\nword,count\nGhost,1\nCafé,2\nAnno,3\n",
        "Details,Values,\nforma,veces,nota\n,-,\nghost,1,a b\ncafé,2,a b\nanno,3,a b\n",
        "word,count\nghost,\ncafé,2\nanno,3\n",
        '#html:true\nghost<br>\t"a\tb\nspirit"\n<b>café</b>\tbar\nanno\tyear\n',
        ",word\n0,ghost\n1,café\n2,anno\n",
        "#separator:Semicolon\n#html:true\n#guid column:1\nxy;<b>g</b>host;\n"
        'xz;"caf&eacute;[sound:a.mp3]";\nyz;anno;\n',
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


@pytest.mark.parametrize(
    ("text", "options", "words", "notes"),
    [
        ("en,nl\ncat,kat", {}, "en cat", ["with no header", "--header", "--split", "--column"]),
        ("En,Nl\ncat,kat", {}, "cat", ["header on line 1", "--no-header", "--split"]),
        ("My list\nen,nl\ncat,kat", {"header": True}, "cat", ["left out 1 row above"]),
        ("word\ncat\ndog", {}, "word cat dog", ["--header"]),
        ("noun\ncat\ndog", {"header": True}, "cat dog", ["header on line 1"]),
        ("cat,kat", {}, "cat kat", ["one line", "--column"]),
        ('cat\ta pet\t"\ndog\tthe same\t"', {}, "cat dog", ["stray quote"]),
        ('ox,"a\ncat,"b\nc"\nhen,d', {}, "ox cat hen", ["line 1 has the first stray quote"]),
        ("cat,kat", {"column": 2}, "kat", ["column 2"]),
        ("cat,,n\ndog,,n\nword,woord,n\nox,os,n", {}, "cat dog word ox", ["with no header"]),
        ("cat\nword,woord\nox,os\nhen,kip", {}, "cat word ox hen", ["with no header"]),
        ('cat,"a\ndog,b\nox,c', {}, "cat dog ox", ["line 1 has the first stray quote"]),
        ('{"a": ["ox"], "b": ["cat"]}', {"column": "b"}, "cat", ["under 'b'"]),
        ('["cat dog", "ox"]', {"split": True}, "cat dog ox", []),
        ('["cat", "ox",]', {}, "cat ox", ["comma after the last item"]),
    ],
)
def test_a_file_with_two_readings_says_which_was_taken(read, text, options, words, notes):
    found = read(text, **options)
    assert list(found) == words.split()
    assert [note for note in notes if note not in "\n".join(found.notes)] == []


@pytest.mark.parametrize(
    ("separator", "cells", "score", "note"),
    [
        (",", ["1.200", "0.5"], 1.7, ""),
        ("\t", ["1.200", "0,5"], 1200.5, ""),
        ("\t", ["1,200", "0,125"], 1.325, ""),
        (";", ["1.200", "2.5"], 3.7, ""),
        (";", ["1.234,5", "1,5E-2"], 1234.515, ""),
        ("\t", ["12,34,567", "１２"], 1234579, ""),
        (",", ["1.200", "4.500"], 5.7, "read as 1.200"),
        (";", ["1.200", "4.500"], 5700, "read as 1200"),
        (",", ["1.200"] * 2000 + ["5", "0.5"], 2405.5, ""),
        (",", ["0.1"] * 30_000, 3000, ""),
    ],
)
def test_a_column_of_weights_shows_its_own_decimal_mark(read, separator, cells, score, note):
    words = read("".join(f"ab{separator}{cell}\n" for cell in cells), weights=True)
    assert words.score("ab") == score
    assert [said for said in words.notes if "read as" in said and note in said] or not note
    assert note or not any("read as" in said or "rounded" in said for said in words.notes)


@pytest.mark.parametrize(
    ("affixes", "barred", "allowed"),
    [
        ("NEEDAFFIX n", "Sn", "SN"),
        ("FLAG long\nFORBIDDENWORD Fw", "AaFw", "aFwb"),
        ("FLAG num\nONLYINCOMPOUND 12", "3,12", "112,1,2"),
        ("FLAG UTF-8\nPSEUDOROOT é", "aé", "èa"),
        ("AF 2\nAF Sx # 1\nAF S! # 2\nFORBIDDENWORD !", "2", "1"),
    ],
)
def test_hunspell_flags_bar_words_in_each_notation(read, tmp_path, affixes, barred, allowed):
    (tmp_path / "words.aff").write_text(f"SET UTF-8\n{affixes}\n", "utf-8")
    assert list(read(f"2\ngost/{barred}\nghost/{allowed}\n", "words.dic")) == ["ghost"]


@pytest.mark.parametrize("separator", ["\t", ";", " "])
@pytest.mark.parametrize(
    ("cell", "by_point", "by_comma"), [("1.200", 1.2, 1200), ("1,200", 1200, 1.2)]
)
@pytest.mark.parametrize("rows_between", [0, 2000])
def test_thousands_or_a_fraction_among_whole_numbers_needs_decimal(
    read, separator, cell, by_point, by_comma, rows_between
):
    text = f"ba{separator}900\n" * (1 + rows_between) + f"ab{separator}{cell}\n"
    with pytest.raises(WordFileError, match="--decimal"):
        read(text, weights=True)
    assert read(text, weights=True, decimal=".").score("ab") == by_point
    assert read(text, weights=True, decimal=",").score("ab") == by_comma


def test_an_old_excel_file_is_read_from_its_first_sheet(read):
    words = read((SAMPLES / "two-sheets.xls").read_bytes(), weight_column="Rate")
    assert words == Words({"ghost": 1.234, "café": 5})
    assert words.notes[1:3] == (
        "read only the sheet 'Words'; --sheet picks one of 'Words', 'Notes'",
        "words from column 2 ('Word'), weights from column 3 ('Rate'), below the header on row 3",
    )


@pytest.mark.parametrize(
    ("affixes", "entries", "words"),
    [
        ("NEEDAFFIX n\nSFX s Y 1\nSFX s 0 0 [^x]", "cat/sn box/sn dog/n", "cat"),
        ("NEEDAFFIX n\nPFX p Y 2\nPFX p c c c.\nPFX p 0 0/n .", "cat/pn dog/pn", "cat"),
        ("AF 2\nAF sn\nAF n\nNEEDAFFIX n\nSFX s Y 1\nSFX s 0 0 [a-t]", "cat/1 hen/1 bat/2", "cat"),
        ("OCONV 2\nOCONV ĳ ij\nOCONV ĳs ice", "mĳn ĳs", "mijn ice"),
        ("NEEDAFFIX n\nSFX\nSFX s\nPFX s 0\nOCONV\nOCONV\nAF\nIGNORE", "cat dog/sn", "cat"),
        ("IGNORE xy", "cxat dyog C#", "cat dog"),
        ("WARN w\nFORBIDWARN", "cat/w dog", "dog"),
        ("WARN w", "cat/w a\\/b", "cat"),
    ],
)
def test_hunspell_stems_are_the_words_that_hunspell_takes(read, tmp_path, affixes, entries, words):
    (tmp_path / "words.aff").write_text(f"SET UTF-8\n{affixes}\n", "utf-8")
    assert list(read("\n".join(["9", *entries.split()]), "words.dic")) == words.split()


def test_hunspell_stems_that_are_left_out_are_counted():
    assert "less 1 flagged" in Words.read(SAMPLES / "zero-affix.dic").notes[-1]


def test_debians_french_dictionary_has_its_nouns():
    if not (path := Path("/usr/share/hunspell/fr_FR.dic")).exists():
        pytest.skip("hunspell-fr-classical is not installed")
    assert {"maison", "chat", "eau"} <= set(Words.read(path))


@pytest.mark.parametrize(
    "text",
    [
        "#Separator: Pipe \n#HTML:true\n<b>ghost</b>|a,b\ncaf&eacute;|c,d\nanno|e,f",
        "#separator: \n#deck column: 1\nA ghost\nB café\nC anno",
        '#separator:Space\n"a b" ghost\n"c d" café\n"e f" anno\n'.replace(
            '"a', '#tags column:1\n"a'
        ),
        "#guid column:1\nab;ghost\ncd;café\nef;anno",
        "#separator:comma\n#columns:Back,Word\nspook,ghost\nkroeg,café\njaar,anno",
        "# columns: word, count\nghost 1\ncafé 2\nanno 3",
    ],
)
def test_ankis_headers_are_obeyed_in_any_spelling(read, text):
    assert list(read(text)) == WORDS


@pytest.mark.parametrize(
    "ticks", ["x x x", "TRUE FALSE TRUE", "✓ ✗ ✓", "yes no yes", "WAHR FALSCH WAHR", "w1 w2 w3"]
)
def test_ticks_and_codes_are_not_taken_for_the_words(read, ticks):
    assert list(read("\n".join(map(",".join, zip(ticks.split(), WORDS, strict=True))))) == WORDS


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("ghost n. spook,geest\ncafé n. kroeg,bar\nanno adv. jaar,in", {"separator": "space"}),
        ("a ghost,ghost\nthe café,café\nin anno,anno", {"column": 2}),
        ("the ghost\nthe café\nthe anno\nthe ghost\nthe café", {"column": 2}),
    ],
)
def test_a_column_of_phrases_is_refused_and_never_passed_over(read, text, advice):
    with pytest.raises(WordFileError, match=r"was split into .*--separator or --column"):
        read(text)
    assert list(read(text, **advice)) == WORDS


def test_a_long_list_of_phrases_is_not_read_as_words_with_definitions(read):
    words = [first + second for first in string.ascii_lowercase for second in "aeiou"]
    common, rare = words[:8], words[8:]
    phrases = [f"{start} {end}" for start in common for end in rare[:20]]
    phrases += [f"{start}{end} of it" for start in rare for end in "xy"]
    with pytest.raises(WordFileError, match="cut out of phrases"):
        read("\n".join(sorted(phrases)))
    senses = [f"{word} a {sense}" for word in words for sense in ("thing", "place", "deed")]
    assert list(read("\n".join(senses))) == list(Words(words))


@pytest.mark.parametrize(
    "value",
    [
        {"About": "Mine", "1": "ghost", "2": "café", "3": "anno"},
        {"words": {"1": "ghost", "2": "café", "3": "anno"}},
        {**dict.fromkeys("01234", 7), "ghost": 3, "café": 2, "anno": 1},
        {**dict.fromkeys("01234", "7"), "ghost": "3", "café": "2", "anno": "1"},
    ],
)
def test_json_keys_that_are_ranks_are_not_the_words(read, value):
    assert list(read(json.dumps(value))) == WORDS


FORMS = {word: [word + "s"] for word in WORDS}


@pytest.mark.parametrize(
    ("value", "column"),
    [
        (FORMS, 1),
        ({word: {"rank": 1} for word in WORDS}, 1),
        ({"ghost": ["a", "b"], "café": "c", "anno": "d"} | {f"{n}th": "e" for n in range(60)}, 1),
        ({"rare": ["ox"], "usual": {"all": WORDS * 50}}, "usual"),
        ({"en": dict(enumerate(WORDS)), "n": {"0": 5}}, "en"),
    ],
)
def test_json_with_several_parts_is_refused_with_advice_that_works(read, value, column):
    with pytest.raises(WordFileError, match=f"--column {column!r}"):
        read(json.dumps(value))
    assert list(read(json.dumps(value), column=column)) == WORDS


def test_no_flag_is_advised_for_parts_within_a_part(read):
    with pytest.raises(WordFileError, match="several parts; save the words"):
        read(json.dumps({"en": FORMS, "nl": FORMS}), column="en")


@pytest.mark.parametrize("title", ["My list\n\n", "Birds\n=====\n"])
def test_a_header_below_a_title_is_dropped_as_the_warning_advises(read, title):
    assert list(read(title + "Word\nghost\ncafé\nanno", header=True)) == WORDS


def test_a_list_with_tick_boxes_loses_no_word(read):
    assert list(read("- [x] ghost\n- [ ] café\n- [x] anno")) == WORDS


def test_words_with_several_glosses_each_are_no_mere_labels(read):
    words = [first + second for first in "abcd" for second in "efghi"]
    assert list(read("".join(f"{word},{word}{end}\n" for word in words for end in "xyz"))) == words


def test_a_sorted_list_may_start_with_many_entries_that_are_no_words(read):
    assert list(read("".join(f"{n}th 5\n" for n in range(1500)) + "ghost 1")) == ["ghost"]


@pytest.mark.parametrize(
    ("text", "flag"),
    [
        ("Birds\n\nwren\nowl\nduck", "--header"),
        ("english,dutch\ncat,kat", "--header"),
        ("My birds\n\nWord\nwren\nowl", "--header"),
        ("Birds\n=====\nword\nwren\nowl", "--header"),
        ("Top 100\ncat 5\ndog 4", "--header"),
        ("term,termijn\ncat,kat", "--no-header"),
    ],
)
def test_a_doubtful_first_row_is_a_warning_at_the_callers_line(text, flag):
    with pytest.warns(UserWarning, match=flag) as caught:
        words = Words.read(io.StringIO(text))
    assert [(str(each.message) in words.notes, each.filename) for each in caught] == [
        (True, __file__)
    ]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "text",
    ["cat\ndog", "cat 5\ndog 4", "forma,veces\ncat,5\ndog,4", "word,meaning\ncat,kat\ndog,hond"],
)
def test_a_plain_file_gives_no_warning(read, text):
    assert list(read(text)) == ["cat", "dog"]


def test_an_open_file_is_read_from_where_it_stands_and_stays_open(tmp_path):
    (path := tmp_path / "words.txt").write_text("title\nghost\ncafé\nanno", "cp1252")
    with path.open(encoding="cp1252") as text, path.open("rb") as binary:
        text.readline(), binary.readline()
        assert list(Words.read(text)) == list(Words.read(binary, encoding="cp1252")) == WORDS
        assert not binary.closed


def test_a_plain_list_imports_no_spreadsheet_library():
    script = (
        "import sys; from puzzlecore.alphabet import Words; Words.read(sys.argv[1]);"
        "print([name for name in sys.modules if 'calamine' in name])"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, SAMPLES / "titled.txt"])
    assert printed.strip() == b"[]"


def test_word_is_a_header_only_in_a_table(read):
    assert list(read("word\nghost\n", "words.csv")) == ["ghost"]
    assert list(read("word\nghost\n")) == list(read("word 5\nghost 3\n")) == ["word", "ghost"]


@pytest.mark.parametrize(
    "top", ["Title,Mine\nAuthor,Me\n", "Export\n", "Title,Mine\nDraft\n", "source,corpus\nrows,3\n"]
)
def test_details_of_an_export_may_stand_above_one_column(read, top):
    words = read(top + "\nWord\nGhost\nCafé\nAnno\n", "words.csv")
    assert list(words) == WORDS
    assert "above the header" in words.notes[-1]


@pytest.mark.parametrize(
    "text", ["Ghost\nCat\n\nWord\nDog", "Ghost,Spook\nCat,Kat\n\nWord,Parola\nDog,Hond"]
)
def test_rows_with_capitals_are_no_details_of_an_export(read, text):
    assert list(read(text, "words.csv")) == ["ghost", "cat", "word", "dog"]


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
@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, zipped_on_a_mac])
def test_a_compressed_file_is_unpacked_whatever_its_name(read, pack, kept_in_memory, monkeypatch):
    monkeypatch.setattr(unpacking, "KEPT_IN_MEMORY", kept_in_memory)
    assert list(read(pack("\n".join(WORDS).encode()))) == WORDS


@pytest.mark.parametrize(("pack", "padding"), [(gzip, 3), (bz2, 3), (lzma, 4), (lzma, 70_000)])
def test_every_stream_of_a_compressed_file_is_read(read, pack, padding):
    streams = [
        pack.compress(text.encode()) for text in ("ghost\nca", "", "fé\n" + "anno\n" * 20_000)
    ]
    words = read(b"".join(stream + bytes(padding) for stream in streams))
    assert (list(words), words.skipped) == (WORDS, {"repeats": 19_999})


@pytest.mark.parametrize("form", ["{}\r\n", "{},1\r\n", "{}, ", "{} # a b\n"])
def test_a_long_file_loses_nothing_between_its_pieces(read, form):
    letters = string.ascii_lowercase[:14] + "éжß\U00010428"
    entries = [a + b + c + d for a in letters for b in letters for c in letters for d in "wxyz"]
    assert list(read("".join(map(form.format, entries)), split=" " in form)) == plain.sift(entries)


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
    st.sampled_from(["words.txt", "words.csv", "words.dic", "words.json", "words.js"]),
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
