"""The pickles of each release load, and new ones name only public modules."""

import pickle
import pickletools
from pathlib import Path

import pytest

from puzzlecore import alphabet, queens

PICKLES = Path(__file__).parent / "pickles"
WORDS = {"abc": 3, "cab": 2, "Bad": 1, "dab": 4, "aba": 1, "a-b": 1, "café": 2}


def load(name):
    return pickle.loads((PICKLES / f"{name}.pickle").read_bytes())


def test_a_released_board_loads():
    board = load("1-board")
    assert (type(board), board, board.is_solution) == (queens.Board, (1, 3, 0, 2), True)


def test_a_released_estimate_loads():
    found = load("1-estimate")
    assert (type(found), found.count, found.count_error, found.units) == (queens.Estimate, 92, 0, 4)
    assert "count=92" in repr(found)


def test_released_words_load_and_work():
    words = load("1-words")
    assert words == alphabet.Words(WORDS)
    assert (words.letters, words.score("dcafbé")) == ("ABCDFÉ", 8)
    assert words.skipped == {"other_characters": 1, "never_kept": 1}
    assert alphabet.anneal(words, rng=1).score == alphabet.prove(words).score == 8
    folded = load("1-words-folded")
    assert (list(folded), folded.kept("CAFED")) == (["cafe", "face", "deaf"], ["cafe"])


def test_released_results_of_the_alphabet_load():
    annealed, proof, profile = load("1-annealed"), load("1-proof"), load("1-profile")
    assert (type(annealed), annealed.order, annealed.score) == (alphabet.Annealed, "DCABFÉ", 8)
    assert (annealed.history[-1], annealed.hits, annealed.steps) == ((9, 8), 3, 1248)
    assert (type(proof), proof.bound, proof.optimal) == (alphabet.Proof, 8, True)
    assert (type(profile), profile.samples, profile.max[1]) == (alphabet.Profile, 20, 0.75)
    assert all(repr(result).endswith(")") for result in (annealed, proof, profile))


@pytest.mark.parametrize("name", sorted(path.stem for path in PICKLES.glob("*.pickle")))
def test_a_new_pickle_names_no_private_module(name):
    again = pickle.dumps(load(name))
    texts = [text for _, text, _ in pickletools.genops(again) if isinstance(text, str)]
    assert {text for text in texts if text.startswith("puzzlecore")} in [
        {"puzzlecore.queens"},
        {"puzzlecore.alphabet"},
    ]
    assert repr(pickle.loads(again)) == repr(load(name))
