"""The pickles of each release load, and new ones name only public modules.

Those that start with 1 name private modules, and later ones public modules. 3 is version 0.2.0.
"""

import dataclasses
import pickle
import pickletools
from pathlib import Path

import pytest

from puzzlecore import CheckpointError, WordFileError, alphabet, queens, ranking, runs
from puzzlecore.reference import certificates

PICKLES = Path(__file__).parent / "pickles"
NAMES = sorted(path.stem for path in PICKLES.glob("*.pickle"))
WORDS = {"abc": 3, "cab": 2, "Bad": 1, "dab": 4, "aba": 1, "a-b": 1, "café": 2}


def load(name):
    return pickle.loads((PICKLES / f"{name}.pickle").read_bytes())


@pytest.fixture(params=[1, 2])
def release(request):
    return request.param


def test_a_released_board_loads(release):
    board = load(f"{release}-board")
    assert (type(board), board, board.is_solution) == (queens.Board, (1, 3, 0, 2), True)


def test_a_released_estimate_loads(release):
    found = load(f"{release}-estimate")
    assert (type(found), found.count, found.count_error, found.units) == (queens.Estimate, 92, 0, 4)
    assert "count=92" in repr(found)


def test_released_words_load_and_work(release):
    words = load(f"{release}-words")
    assert words == alphabet.Words(WORDS)
    assert (words.letters, words.score("dcafbé")) == ("ABCDFÉ", 8)
    assert words.skipped == {"other_characters": 1, "never_kept": 1}
    assert words.notes[0].startswith("5 words, 6 letters")
    assert alphabet.anneal(words, rng=1).score == alphabet.prove(words).score == 8


def test_released_words_keep_their_spelling():
    folded, turkish, hebrew = map(load, ["1-words-folded", "2-words-turkish", "2-words-hebrew"])
    assert (list(folded), folded.kept("CAFED")) == (["cafe", "face", "deaf"], ["cafe"])
    assert turkish.kept("KIİZCAFE") == ["kız", "iz", "cafe"]
    assert hebrew == alphabet.Words({"שלום": 2, "ba": 8})
    assert list(alphabet.Words._of(hebrew._list.as_first_spelled)) == ["מים", "שלום"]


def test_released_words_keep_their_full_width_letters():
    words = load("2-words-full-width")
    assert (words.letters, words.kept("ABＢＡ")) == ("ABＡＢ", ["ab", "ｂａ"])


def test_released_words_keep_their_fractional_weights():
    words = load("2-words-fractional")
    assert words == alphabet.Words({"ab": 0.25, "ba": 0.5, "abc": 1.125})
    assert alphabet.prove(words).score == load("2-proof-fractional").bound == 1.375
    assert load("2-annealed-fractional").history == ((0, 0.5), (4, 1.375))


def test_released_results_of_the_alphabet_load(release):
    annealed, proof, profile = (
        load(f"{release}-{name}") for name in ("annealed", "proof", "profile")
    )
    assert (type(annealed), annealed.order, annealed.score) == (alphabet.Annealed, "DCABFÉ", 8)
    assert (annealed.history[-1], annealed.hits, annealed.steps) == ((9, 8), 3, 1248)
    assert (type(proof), proof.bound, proof.optimal) == (alphabet.Proof, 8, True)
    assert (type(profile), profile.samples, profile.max[1]) == (alphabet.Profile, 20, 0.75)
    assert all(repr(result).endswith(")") for result in (annealed, proof, profile))


def test_a_released_status_loads():
    count, anneal = load("2-status"), load("2-status-anneal")
    assert (type(count), count.tally, count.shard, count.complete) == (
        runs.Status,
        92,
        (0, 1),
        True,
    )
    assert (anneal.score, anneal.parameters["seed"], anneal.done) == (8, 1, 3)


def test_released_errors_load():
    errors = load("2-word-file-error"), load("2-checkpoint-error")
    assert list(map(type, errors)) == [WordFileError, CheckpointError]
    assert str(errors[0]) == "no usable word"


@pytest.mark.parametrize("name", NAMES)
def test_a_released_result_has_every_field_and_property_of_its_class(name):
    loaded = load(name)
    fields = dataclasses.fields(loaded) if dataclasses.is_dataclass(loaded) else []
    public = {field.name for field in fields} | {each for each in dir(loaded) if each[0] != "_"}
    assert [each for each in public if not hasattr(loaded, each)] == []


@pytest.mark.parametrize("name", NAMES)
def test_a_new_pickle_names_no_private_module(name):
    again = pickle.dumps(load(name))
    texts = [text for _, text, _ in pickletools.genops(again) if isinstance(text, str)]
    named = [text for text in texts if text.startswith("puzzlecore")]
    assert named
    assert "._" not in str(named)
    assert repr(pickle.loads(again)) == repr(load(name))


def test_released_rankings_load_and_work():
    matrix, ranked, proved = load("3-matrix"), load("3-ranked"), load("3-proved-ranking")
    assert ranked.order == proved.order == ranking.prove(matrix).order == ("Ash", "Elm", "Oak")
    assert (ranked.score, proved.against, proved.optimal) == (4, 0.5, True)
    assert certificates.check(proved.certificate.as_dict()) == 4
    assert load("3-matrix-rounded").score([1, 0]) == 1 / 3


def test_released_reports_load():
    assert (load("3-merged").result, load("3-audit").share) == (92, 1)
    assert load("3-status").runs[0].version == "0.2.0"
    assert (load("3-checked").boards, load("3-checked").invalid) == (2, 1)
    assert (load("3-interrupted").saved, load("3-interrupted").result.order) == (True, "AB")
    assert load("3-words-exact").score("AB") == 1 / 3
