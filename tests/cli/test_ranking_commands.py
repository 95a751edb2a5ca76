"""`ranking anneal` and `ranking prove`, as a user runs them."""

import dataclasses
import json
import signal
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import assert_refused, cli, start

from puzzlecore import ranking
from puzzlecore._cli import main

GAMES = "winner,loser\nAsh,Elm\nAsh,Elm\nElm,Oak\nElm,Oak\nOak,Ash\n"


@pytest.fixture(autouse=True)
def in_folder_with_games(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("games.csv").write_text(GAMES)


@pytest.fixture
def run(capsys):
    """In this process, which is quicker. Gives the status and the two streams."""

    def run(command, *more):
        try:
            status = main([*command.split(), *more])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


def test_prove_prints_the_order_and_its_verdict():
    result = cli("ranking", "prove", "-", stdin=GAMES)
    assert (result.returncode, result.stderr) == (0, "read 5 edges among 3 labels\n")
    words = " ".join(result.stdout.split())
    assert words == "1 Ash 2 Elm 3 Oak score 4 against 1 bound 4: the order is optimal"


def test_json_has_the_order_and_its_sums(run):
    best = {"order": ["Ash", "Elm", "Oak"], "score": 4, "against": 1}
    annealed = run("ranking anneal games.csv --json --quiet --seed 3 --start", 'Oak, "Elm",Ash')
    assert (annealed[0], annealed[2]) == (0, "")
    assert json.loads(annealed[1]).items() >= (best | {"seed": 3}).items()
    proved = json.loads(run("ranking prove games.csv --json")[1])
    assert proved.items() >= (best | {"bound": 4, "optimal": True}).items()


def test_the_options_of_the_reader_reach_it(run):
    Path("votes.txt").write_bytes('x\nx\nn!"é, 1"!B!C\n2!1,5!9!1\n1!3!!1\n'.encode("cp1252"))
    options = "--skiprows 2 --separator ! --decimal , --encoding cp1252 --form ballots --header"
    options += " --cells scores --unlisted last --weight-column n --usecols 3 --usecols"
    out = run(f"ranking prove votes.txt --json {options}", '"é, 1",C')[1]
    assert json.loads(out).items() >= {"order": ["B", "é, 1", "C"], "against": 2}.items()


def test_a_doubt_is_said_once(run):
    Path("titled.csv").write_text(f"Our league\n{GAMES}")
    assert run("ranking prove titled.csv")[2].count("Our league") == 1


def test_labels_stay_text_in_a_terminal_and_a_picture(run):
    pytest.importorskip("matplotlib")
    labels = ["$x^$", "<b>&[red]", "東京", "a\x1b[2Jb"]
    Path("odd.tsv").write_text("from\tto\n{}\t{}\n{}\t{}\n".format(*labels), "utf-8")
    status, out, err = run("ranking anneal odd.tsv --quiet --plot odd.svg")
    shown = {*labels[:3], r"a\x1b[2Jb"}
    assert (status, err) == (0, "")
    assert shown <= set(out.split())
    assert shown <= set(ElementTree.parse("odd.svg").getroot().itertext())
    assert run("ranking prove odd.tsv --plot odd.png")[2].count("font lacks") == 1


def test_a_certificate_is_written_or_its_lack_is_said(run, monkeypatch):
    assert run("ranking prove games.csv --certificate proof.json")[0] == 0
    proof = ranking.prove(ranking.Matrix.read("games.csv"))
    assert json.loads(Path("proof.json").read_text("utf-8")) == proof.certificate.as_dict()
    bare = dataclasses.replace(proof, certificate=None)
    monkeypatch.setattr(ranking, "prove", lambda *_, **__: bare)
    assert "no certificate" in run("ranking prove games.csv --quiet --certificate none.json")[2]
    assert not Path("none.json").exists()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("prove missing.csv", "missing.csv"),
        ("prove missing.csv --certificate nowhere/proof.json", "nowhere"),
        ("prove games.csv --certificate ./games.csv", "would overwrite"),
        ("prove missing.csv --plot figure.gif", "PNG or SVG"),
        ("prove games.csv --time-limit -1", "time"),
        ("anneal games.csv --restarts 0", "--restarts"),
        ("prove games.csv --form results", "--form"),
        ("prove games.csv --usecols winner,looser", "'looser'"),
        ('prove games.csv --usecols "winner', "not a list"),
        ("anneal games.csv --quiet --start Ash,Elm", "lacks 'Oak'"),
        ("anneal games.csv --shard 0/2 --checkpoint part", "--seed"),
        ("anneal games.csv --shard 0/2 --checkpoint part --seed 1 --plot a.png", "merge"),
    ],
)
def test_bad_input_gets_one_line(command, cause, run):
    status, out, err = run(f"ranking {command}")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
    assert Path("games.csv").read_text() == GAMES


def test_a_file_with_two_readings_is_refused():
    assert_refused(cli("ranking", "prove", "-", stdin="A > B\nB > C\n"), "--unlisted")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a signal for one process")
@pytest.mark.slow
def test_ctrl_c_gives_the_best_order_and_a_bound():
    np.savetxt("hard.txt", np.random.default_rng(0).integers(0, 100, (80, 80)), "%d")
    process = start("ranking", "prove", "hard.txt", "--json")
    process.stderr.readline(), process.stderr.readline()  # What was read, then progress.
    process.send_signal(signal.SIGINT)
    proof = json.loads(process.communicate()[0])
    assert (process.returncode, proof["optimal"], len(proof["order"])) == (130, False, 80)
    assert proof["score"] < proof["bound"]
