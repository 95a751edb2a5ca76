"""What the searches make of fractional weights, and of lists that were once spelled otherwise."""

import json
import pickle
import shutil
from fractions import Fraction
from pathlib import Path

import pytest
from helpers import cli

from puzzlecore import CheckpointError, runs
from puzzlecore.alphabet import Words, anneal, prove
from puzzlecore.reference import words as plain

BEGUN = Path(__file__).parent / "checkpoints"
RATES = {"abc": "0.1", "cab": "0.2", "bad": "0.25", "dab": "1e-3", "ca": "0.07", "db": "0.3"}
WORDS = Words({word: float(rate) for word, rate in RATES.items()})
BEST = float(plain.best_orders({word: Fraction(rate) for word, rate in RATES.items()})[0])


def test_the_searches_give_fractional_scores_exactly():
    seen = []
    annealed = anneal(WORDS, rng=1, on_best=lambda _, score: seen.append(score))
    proof = prove(WORDS, on_best=lambda _, score: seen.append(score))
    assert annealed.score == annealed.history[-1][1] == WORDS.score(annealed.order) == BEST
    assert (proof.score, proof.bound, proof.optimal, max(seen)) == (BEST, BEST, True, BEST)


def test_a_fractional_target_ends_the_run():
    assert anneal(WORDS, rng=1, target=BEST, restarts=10**9).score == BEST


@pytest.mark.parametrize("command", ["anneal", "prove"])
def test_fractional_scores_reach_json_and_checkpoints(command, tmp_path):
    path, text = tmp_path / "run.ckpt", "".join(f"{word} {rate}\n" for word, rate in RATES.items())
    arguments = ["alphabet", command, "-", "--weights", "--json", "--checkpoint", path]
    assert json.loads(cli(*arguments, stdin=text).stdout)["score"] == BEST
    assert runs.status(path).score == runs.merge([path]).score == BEST
    tenfold = Words({word: 10 * Fraction(rate) for word, rate in RATES.items()})
    with pytest.raises(CheckpointError):
        {"anneal": anneal, "prove": prove}[command](tenfold, checkpoint=path)


@pytest.mark.parametrize(
    ("search", "options", "ties"),
    [(anneal, {"restarts": 40, "rng": 1}, 18), (prove, {"all_orders": True}, 24)],
)
def test_a_checkpoint_begun_with_hebrew_finals_as_letters_finishes(search, options, ties, tmp_path):
    words = pickle.loads(pickle.dumps(Words.read(BEGUN / "hebrew.txt", weights=True)))
    path = shutil.copy(BEGUN / f"1-{search.__name__}-hebrew.ckpt", tmp_path)
    with pytest.warns(UserWarning, match="goes on as it began"):
        found = search(words, checkpoint=path, **options)
    assert (found.score, len(found.orders)) == (217, ties)
    assert (len(found.order), len(words.letters)) == (12, 8)


def test_the_command_that_began_such_a_checkpoint_finishes_it(tmp_path):
    path = shutil.copy(BEGUN / "1-anneal-hebrew.ckpt", tmp_path)
    options = ["--weights", "--restarts=40", "--seed=1", "--json", "--checkpoint", path]
    printed = json.loads(cli("alphabet", "anneal", BEGUN / "hebrew.txt", *options).stdout)
    assert (printed["score"], printed["order"]) == (217, "הנלכדמביאךםן")


def test_the_first_spelling_has_the_words_of_the_batches_before_any_final(monkeypatch):
    monkeypatch.setattr("puzzlecore.alphabet._lists.collect.BATCH_SIZE", 2)
    words = Words({"ba": 1, "Ba": 2, "מים": 4, "b\xada": 8, "c": 16})
    first = Words._of(words._list.as_first_spelled)
    assert (list(words), words.score("bac")) == (["ba", "c"], 27)
    assert (list(first), first.score("bacמים")) == (["ba", "מים", "c"], 23)


def test_a_checkpoint_begun_on_a_guessed_encoding_goes_on_once_that_is_named(tmp_path):
    path = shutil.copy(BEGUN / "1-anneal-guessed-encoding.ckpt", tmp_path)
    assert not runs.status(path).complete
    words = Words.read(BEGUN.parent / "word-files" / "russian-cp1251.txt", encoding="cp1251")
    found = anneal(words, rng=1, restarts=60, steps=20_000, checkpoint=path)
    assert (found.order, found.score, found.hits) == ("ДСЦРЗЫНВЕШБТОИМУЛГКПЧАЬЯХЙ", 20, 60)
