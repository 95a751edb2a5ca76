import pickle
import string
import unicodedata

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from puzzlecore import WordFileError
from puzzlecore.alphabet import Words
from puzzlecore.reference import words as plain

A_TO_Z = string.ascii_uppercase
TURKISH = "abcçdefgğhıijklmnoöprsştuüvyz"
LETTERS = "abcdéжß"
# Capitals, marks, letters that join, and characters that are not letters.
AWKWARD = "aAbeEéÉIİıiΣσςßẞǅŉ\u0301\u0307\u0323कि़न\u1100\u1161가\U00010400'1-\0\ud800"

weighted_lists = st.dictionaries(
    st.text(LETTERS, min_size=1, max_size=5).filter(lambda word: plain.sift([word])),
    st.integers(0, 2**40),
    min_size=1,
)


def test_an_order_keeps_the_words_whose_letters_never_go_back():
    words = Words(["almost", "anno", "admin"])
    assert words.kept(A_TO_Z) == ["almost", "anno"]
    assert words.score(A_TO_Z) == words.score(A_TO_Z.lower()) == 2


def test_what_is_skipped_is_counted_by_cause():
    entries = ["Cab", "cab", "none", "NONE", "it's", "x-ray", "r2", "a b", "zoo", ""]
    words = Words(entries, letters="abcenoxy")
    assert list(words) == ["cab"]
    assert words.skipped == {
        "other_characters": 4,
        "other_letters": 1,
        "repeats": 2,
        "never_kept": 1,
    }
    assert words.notes == (
        "1 word, 3 letters; skipped 4 with other characters (it's, ...), "
        "1 with other letters (zoo), 2 repeats, 1 that no order keeps",
    )


def test_repeats_are_counted_among_many_words_that_no_order_keeps():
    never_kept = [f"a{'b' * count}a" for count in range(1, 3001)]
    assert Words(["ab", *never_kept * 2]).skipped == {"repeats": 3000, "never_kept": 3000}


def test_a_repeat_adds_its_weight():
    assert Words({"ab": 2**40, "AB": 3, "ba": 7}).score("ab") == 2**40 + 3


def test_any_iterable_of_strings_will_do():
    expected = Words(["ab", "ba"])
    for source in (iter(["ab", "ba"]), {"ba", "ab"}, np.array(["ab", "ba"]), [" ab\n", "ba"]):
        assert Words(source) == expected
    assert Words(Words({"ab": np.int64(5)})).score("ab") == 5


def test_words_survive_pickling_with_their_weights_and_spelling():
    words = Words({"IŞ": 4, "ip": 1}, letters=TURKISH)
    copy = pickle.loads(pickle.dumps(words))
    assert (copy, hash(copy), copy.score("IŞPİ")) == (words, hash(words), 4)
    assert repr(copy) == "<Words: 2 words, 4 letters>"


@pytest.mark.parametrize(
    ("entry", "options", "word", "letters"),
    [
        ("GROẞE", {}, "große", "EGORß"),
        ("ΦΩΣ", {}, "φωσ", "ΣΦΩ"),
        ("φως", {}, "φωσ", "ΣΦΩ"),
        ("İP", {}, "ip", "IP"),
        ("ıl", {}, "ıl", "Lı"),
        ("ILİ", {"letters": TURKISH}, "ıli", "İLI"),
        ("ILİ", {"letters": "IİL"}, "ıli", "İLI"),
        ("The\u0301", {}, "thé", "HTÉ"),
        ("Thé", {"fold_accents": True}, "the", "EHT"),
        ("שָׁלוֹם", {"fold_accents": True}, "שלומ", "ולמש"),
        ("किताब", {"fold_accents": True}, "किताब", "कतबाि"),
        ("\U00010400", {}, "\U00010428", "\U00010400"),
    ],
)
def test_letters_follow_the_rules_of_their_script(entry, options, word, letters):
    words = Words([entry], **options)
    assert (list(words), words.letters) == ([word], letters)


def test_a_list_that_looks_turkish_gets_a_note():
    assert "--letters includes ı" in Words(["Is", "ış"]).notes[1]
    assert len(Words(["Is", "ış"], letters=TURKISH).notes) == 1


def test_an_order_may_be_decomposed():
    assert Words(["thé", "the"]).score(unicodedata.normalize("NFD", "THÉE")) == 2


def test_a_mark_that_is_a_letter_of_the_list_stays_one_in_an_order():
    words = Words(["i", "q\u0307"])
    assert words.score("QI\u0307") == 2


def test_an_order_that_lacks_letters_loses_their_words_with_a_warning():
    with pytest.warns(UserWarning, match="lacks CÉ"):
        assert Words(["ab", "ac", "é"]).score("abz") == 1


@pytest.mark.parametrize(
    ("order", "error", "cause"),
    [("abA", ValueError, "A twice"), ("a b", ValueError, "' '"), (["a"], TypeError, "string")],
)
def test_a_bad_order_is_refused(order, error, cause):
    with pytest.raises(error, match=cause):
        Words(["ab"]).score(order)


@pytest.mark.parametrize(
    ("words", "options", "error", "cause"),
    [
        ("words.txt", {}, TypeError, "Words.read"),
        (5, {}, TypeError, "list of strings"),
        ([b"ab"], {}, TypeError, "must be a string"),
        ({"ab": -1}, {}, ValueError, "weight of 'ab'"),
        ({"ab": "1"}, {}, TypeError, "weight of 'ab'"),
        ({"ab": 2**52, "ba": 2**52}, {}, WordFileError, r"2\^53"),
        ([], {}, WordFileError, "no usable word"),
        (["none", "1"], {}, WordFileError, "1 with other characters.*1 that no order keeps"),
        (["ab"], {"letters": "a-z"}, ValueError, "each letter"),
        (["ab"], {"letters": ["a"]}, TypeError, "letters"),
    ],
)
def test_a_bad_list_is_refused(words, options, error, cause):
    with pytest.raises(error, match=cause):
        Words(words, **options)


def test_a_list_may_have_120_letters_and_no_more():
    letters = [chr(0x4E00 + index) for index in range(121)]
    assert Words(letters[:120]).score("".join(letters)) == 120
    with pytest.raises(WordFileError, match="limit is 120"):
        Words(letters)


@given(st.lists(st.text(AWKWARD, max_size=4)))
def test_the_sieve_agrees_with_its_twin(entries):
    entries = ["z", *entries]
    words = Words(entries)
    assert list(words) == plain.sift(entries)
    assert len(words) + sum(words.skipped.values()) == sum(map(bool, entries))


@given(st.lists(st.text(AWKWARD, max_size=4)), st.randoms())
def test_any_order_of_the_letters_as_shown_reads_back(entries, random):
    words = Words(["z", *entries])
    order = "".join(random.sample(words.letters, len(words.letters)))
    assert words._chains.spell(words._codes_of(order)) == order


@given(weighted_lists, st.permutations(LETTERS).map("".join))
def test_score_and_kept_agree_with_their_twins(weights, order):
    words = Words(weights)
    assert words.score(order) == plain.score(weights, order)
    assert words.kept(order) == [word for word in weights if plain.keeps(order, word)]


@given(weighted_lists)
def test_the_loss_matrix_agrees_with_its_twin(weights):
    words = Words(weights)
    assert words.loss_matrix().tolist() == plain.loss_matrix(weights, words.letters.lower())


@pytest.mark.filterwarnings("ignore:the order lacks")
@given(weighted_lists, st.lists(st.sampled_from(LETTERS), unique=True).map("".join))
def test_the_loss_profile_agrees_with_its_twin(weights, order):
    assert Words(weights).loss_profile(order).tolist() == plain.loss_profile(weights, order)


@given(weighted_lists, st.randoms())
def test_chains_do_not_depend_on_how_the_list_is_sorted(weights, random):
    assume(len(weights) > 1)
    shuffled = dict(random.sample(sorted(weights.items()), len(weights)))
    assert Words(shuffled)._chains.digest() == Words(weights)._chains.digest()


def test_chains_keep_the_form_that_seeds_and_checkpoints_rest_on():
    chains = Words({"cab": 1, "ccab": 2, "b": 4, "bc": 8})._chains
    assert chains.letters == "BCA"
    assert chains.codes.tolist() == [0, 0, 1, 1, 2, 0]
    assert chains.starts.tolist() == [0, 1, 3, 6]
    assert chains.weights.tolist() == [4, 8, 3]
    assert chains.digest().startswith("996fa6650858c553")


def test_the_english_list_is_clean_and_has_its_known_scores():
    words = Words.english()
    assert (len(words), words.letters, words.skipped) == (62_074, A_TO_Z, {})
    assert words.score(A_TO_Z) == 791
    assert words.score("PCWMFJBHOQURAXVINTZGLKEDYS") == 3754


@pytest.mark.parametrize(
    ("order", "score"),
    [
        (A_TO_Z, 860),
        ("FNGALZXQHCPUOKWIEJVMDTRBYS", 1369),
        ("JQMPBFCUWHOVATRLKIZNEXDGSY", 3203),
        ("JQMPBFCWHOVAURTLKINZXEDGYS", 3660),
        ("PBCFWMHJOQURAXVINTGZLKEDYS", 4039),
    ],
)
def test_the_puzzle_has_its_published_scores(puzzle, order, score):
    assert puzzle.score(order) == score


def test_the_85_published_orders_keep_4046_words(puzzle, puzzle_data):
    orders = (puzzle_data / "puzzle-best-orders.txt").read_text().split()
    assert [puzzle.score(order) for order in orders] == [4046] * 85
