import json
import os
import string
import sys
from pathlib import Path

import pytest
from helpers import assert_refused, cli

from puzzlecore.alphabet import random_profile

A_TO_Z = string.ascii_uppercase
SAMPLES = Path(__file__).parents[1] / "alphabet" / "word-files"


def test_score_prints_the_bare_number_and_says_what_it_read():
    result = cli("alphabet", "score", A_TO_Z)
    assert (result.stdout, result.stderr) == ("791\n", "62,074 words, 26 letters\n")


def test_score_takes_all_the_reading_options(tmp_path):
    path = tmp_path / "words.csv"
    path.write_bytes("n;en;fr\n5;tea;thé\n3;and;et\n9;zoo;zoo\n".encode("cp850"))
    options = ["--encoding=cp850", "--column=fr", "--weights", "--letters=eht", "--fold-accents"]
    result = cli("alphabet", "score", "the", path, *options, "--kept", "--json")
    assert json.loads(result.stdout) == {"order": "THE", "score": 5, "words": 2, "kept": ["the"]}


@pytest.mark.parametrize(
    ("text", "options", "printed"),
    [
        ("a,x,y\nab,1,0.1\nb,2,0.2\nabb,3,4\n", "--header --weight-column=3 --strict", "0.3"),
        ("word,x\nab,y\nabde,z\n", "--no-header --min-length=3", "1"),
        ("a ab\nabd abde\n", "--split --min-length=2 --max-length=3", "2"),
    ],
)
def test_score_takes_the_options_of_tables_and_the_filters(text, options, printed):
    assert cli("alphabet", "score", A_TO_Z, "-", *options.split(), stdin=text).stdout.split() == [
        printed
    ]


def test_kept_words_come_one_a_line_and_missing_letters_get_a_warning():
    result = cli("alphabet", "score", "abé", "-", "--kept", stdin="ab\nba\naé\nz\n")
    assert result.stdout == "ab\naé\n"
    assert result.stderr.count("warning: the order lacks Z") == 1


def test_quiet_drops_the_notes_and_an_ascii_locale_gets_escapes():
    arguments = ["alphabet", "score", "aé", "-", "--kept", "--quiet"]
    result = cli(
        *arguments,
        stdin="aé\nz",
        env={"PYTHONIOENCODING": "ascii", "PYTHONUTF8": "0", "LC_ALL": "C"},
    )
    assert (result.stdout, result.stderr) == ("a\\xe9\n", "")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["score", "ABA"], "A twice"),
        (["score", "AB", "no-such-file"], "no-such-file"),
        (["score", SAMPLES / "windows.txt"], "order first"),
        (["score", "AB", "--weights"], "need a FILE"),
        (["profile", "--samples", 0], "--samples"),
        (["profile", "--plot", "figure.gif"], "PNG or SVG"),
        (["profile", "--plot", "no-such-folder/figure.png"], "no-such-folder"),
    ],
)
def test_bad_input_is_refused(arguments, cause):
    assert_refused(cli("alphabet", *arguments), cause)


def test_profile_prints_what_the_library_finds_and_draws_it(tmp_path):
    figure = tmp_path / "profile.svg"
    arguments = ["alphabet", "profile", "-", "--samples=50", "--seed=4", "--json", "--plot", figure]
    printed = json.loads(cli(*arguments, stdin="abc\nca\n").stdout)
    expected = random_profile(["abc", "ca"], samples=50, rng=4)
    for key in ("mean", "min", "max"):
        assert printed[key] == getattr(expected, key).tolist()
    assert "<svg" in figure.read_text()


def test_profile_prints_a_line_for_each_position():
    assert cli("alphabet", "profile", "-", stdin="ab\nba\n").stdout.splitlines() == [
        "position    mean     min     max",
        "       1  0.0000  0.0000  0.0000",
        "       2  0.5000  0.5000  0.5000",
    ]


def test_without_matplotlib_the_extra_is_named_before_any_work(tmp_path):
    (tmp_path / "matplotlib.py").write_text("raise ImportError")
    figure = tmp_path / "profile.png"
    paths = os.pathsep.join([str(tmp_path), *sys.path])
    result = cli("alphabet", "profile", "--plot", figure, env={"PYTHONPATH": paths})
    assert_refused(result, "puzzlecore[plot]")
    assert not figure.exists()
