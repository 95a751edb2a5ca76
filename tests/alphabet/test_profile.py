import pickle
from itertools import permutations

import numpy as np
import pytest
from word_lists import random_words

from puzzlecore.alphabet import Words, random_profile
from puzzlecore.reference import words as plain

WEIGHTS = {"abc": 5, "cab": 2, "bd": 2**40, "dda": 2**39, "c": 1}


def test_many_samples_span_the_profiles_of_all_orders():
    every = np.array([plain.loss_profile(WEIGHTS, "".join(o)) for o in permutations("abcd")])
    profile = random_profile(WEIGHTS, samples=5000, rng=1)
    assert profile.min.tolist() == every.min(axis=0).tolist()
    assert profile.max.tolist() == every.max(axis=0).tolist()
    assert profile.mean == pytest.approx(every.mean(axis=0), abs=0.02)


def test_one_sample_is_its_own_band():
    profile = random_profile(WEIGHTS, samples=np.int64(1), rng=3)
    assert profile.min.tolist() == profile.mean.tolist() == profile.max.tolist()


def test_the_seed_of_a_profile_repeats_it():
    profile = random_profile(WEIGHTS, samples=100)
    assert random_profile(WEIGHTS, samples=100, rng=profile.seed) == profile
    assert pickle.loads(pickle.dumps(profile)) == profile
    assert random_profile(WEIGHTS, samples=100, rng=1) != random_profile(
        WEIGHTS, samples=100, rng=2
    )


def test_a_seed_gives_the_profile_of_the_first_release_without_a_generator(monkeypatch):
    monkeypatch.delattr(np.random, "default_rng")
    monkeypatch.delattr(np.random, "Generator")
    words = random_words(0, 70, 50)
    assert random_profile(words, samples=1000, rng=2**70).mean[30] == 0.34606000000000003


def test_a_list_with_no_weight_loses_nothing():
    assert random_profile({"ab": 0}, samples=5).max.tolist() == [0, 0]


def test_a_profile_reaches_the_last_of_120_letters():
    letters = "".join(chr(0x4E00 + index) for index in range(120))
    words = Words([letters[0] + letters[-1], letters[-1] + letters[0], letters])
    assert words.loss_profile(letters).tolist() == [0] * 119 + [1 / 3]


@pytest.mark.parametrize(
    ("samples", "error"), [(0, ValueError), (10**7 + 1, ValueError), (2.5, TypeError)]
)
def test_a_bad_number_of_samples_is_refused(samples, error):
    with pytest.raises(error, match="samples"):
        random_profile(["ab"], samples=samples)


def test_the_puzzle_has_its_published_profile(puzzle, puzzle_data):
    table = np.loadtxt(puzzle_data / "puzzle-loss-profile.csv", delimiter=",", skiprows=1)
    profile = random_profile(puzzle, samples=4000, rng=0)
    assert profile.mean == pytest.approx(table[:, 1], abs=0.005)
    assert round(profile.max[1], 4) == round(puzzle.loss_matrix().max() / len(puzzle), 4) == 0.2208
