"""A random list, written in each form, reads back as it was."""

import bz2
import csv
import gzip
import html
import io
import json
import lzma

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from workbooks import ods, xlsx

from puzzlecore.alphabet import Words
from puzzlecore.reference import words as plain

words = st.text("abcdéжß", min_size=1, max_size=5).filter(lambda word: plain.sift([word]))
weights = st.integers(0, 10**9) | st.integers(0, 10**6).map(lambda number: number / 100)
lists = st.dictionaries(words, weights, min_size=2, max_size=12)
remarks = st.text('ab ,;"#\n', max_size=8)
packers = st.sampled_from([bytes, gzip.compress, bz2.compress, lzma.compress])
encodings = st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"])
line_ends = st.sampled_from(["\n", "\r\n", "\r"])


def lines(form, top=""):
    return lambda rows: top + "".join(form.format(*row) + "\n" for row in rows)


def delimited(delimiter, header=("word", "count", "remark"), **dialect):
    def write(rows):
        text = io.StringIO()
        writer = csv.writer(text, delimiter=delimiter, lineterminator="\n", **dialect)
        writer.writerows([header, *rows])
        return text.getvalue()

    return write


def with_decimal_commas(rows):
    return delimited(";")([(word, str(n).replace(".", ","), remark) for word, n, remark in rows])


def anki(rows):
    fields = [("Basic", f"<b>{word}</b>", n, html.escape(remark)) for word, n, remark in rows]
    return "#separator:tab\n#html:true\n" + delimited("\t", ["#notetype column:1"])(fields)


def objects(rows):
    return [{"remark": remark, "count": n, "word": word} for word, n, remark in rows]


def firsts(rows):
    return [row[0] for row in rows]


WEIGHTED = {
    "spaced.txt": lines("{} {}"),
    "counts-first.txt": lines("  {1} {0}"),
    "bare.tsv": lines('{}\t{}\t"'),
    "commas.csv": delimited(","),
    "commas.txt": delimited(",", quoting=csv.QUOTE_ALL),
    "tabs.txt": delimited("\t"),
    "semicolons.csv": with_decimal_commas,
    "anki.txt": anki,
    "object.json": lambda rows: json.dumps({word: n for word, n, _ in rows}),
    "objects.json": lambda rows: json.dumps(objects(rows), indent=1),
    "wrapped.json": lambda rows: json.dumps({"name": "quiz", "words": objects(rows)}),
    "objects.jsonl": lambda rows: "\n".join(map(json.dumps, objects(rows))),
}
UNWEIGHTED = {
    "lines.txt": lines("{}"),
    "line.txt": lambda rows: ", ".join(firsts(rows)),
    "list.json": lambda rows: json.dumps(firsts(rows)),
    "list.ts": lambda rows: (
        f"// It's a list.\nexport const w: string[] = {json.dumps(firsts(rows))}"
    ),
    "list.py": lambda rows: f'"""A list."""\n\nWORDS = {firsts(rows)!a}  # "not"',
    "stems.dic": lines("{}/AB", top="12\n"),
}


@pytest.mark.parametrize("name", WEIGHTED | UNWEIGHTED)
@settings(max_examples=15)
@given(lists, st.data(), line_ends, encodings, packers)
def test_a_list_reads_back_from_text(read, name, listed, data, line_end, encoding, pack):
    text = (WEIGHTED | UNWEIGHTED)[name]([(*item, data.draw(remarks)) for item in listed.items()])
    content = pack(text.replace("\n", line_end).encode(encoding))
    file = name if pack is bytes else f"{name}.z"
    assert list(read(content, file)) == list(listed)
    if name in WEIGHTED:
        assert read(content, file, weights=True) == Words(listed)


@pytest.mark.parametrize("write", [xlsx, ods])
@settings(max_examples=4)
@given(lists)
def test_a_list_reads_back_from_a_spreadsheet(read, write, listed):
    assert read(write([("word", "count"), *listed.items()]), weights=True) == Words(listed)


@given(st.lists(st.tuples(words, st.sampled_from([" ", ",", ", ", "\n", "\t"])), min_size=1))
def test_split_reads_back_any_number_of_words_on_a_line(read, tokens):
    found = read("".join(map("".join, tokens)), split=True)
    assert list(found) == list(dict.fromkeys(firsts(tokens)))
