import pickle
import random
import re
import string
import tracemalloc
import unicodedata
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from puzzlecore import WordFileError
from puzzlecore.alphabet import Words
from puzzlecore.alphabet._lists.scale import Scale
from puzzlecore.alphabet._lists.spelling import normalised
from puzzlecore.reference import words as plain

A_TO_Z = string.ascii_uppercase
TURKISH = "abcçdefgğhıijklmnoöprsştuüvyz"
LETTERS = "abcdéжß"
# Capitals, marks, letters that join, and characters that are not letters.
AWKWARD = "aAbeEéÉIİıiΣσςßẞǅŉ\u0301\u0307\u0323कि़न\u1100\u1161가\U00010400'1-\0\ud800"
AWKWARD += "םמ\ufb3a\xad\u200cＥｅ"

weighted_lists = st.dictionaries(
    st.text(LETTERS, min_size=1, max_size=5).filter(lambda word: plain.sift([word])),
    st.integers(0, 2**40),
    min_size=1,
)


def needs_letters(entries):
    text = "".join(entries)
    return "I" in text and ("ı" in text or "İ" in text)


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


@pytest.mark.parametrize("kind", [float, Decimal, Fraction, np.float64])
def test_fractional_weights_add_up_exactly(kind):
    words = Words({"ab": kind("0.1"), "AB": kind("0.2"), "b": kind("0.4"), "ba": kind("1.5e-7")})
    assert (words.score("ab"), words.score("ba"), words.notes[1:]) == (0.7, 0.40000015, ())
    assert words.loss_matrix().tolist() == [[0, 1.5e-7], [0.3, 0]]
    assert Words(words) == pickle.loads(pickle.dumps(words)) == words


def test_whole_weights_give_whole_scores_whatever_their_type():
    assert repr(Words({"ab": 3.0, "b": Decimal("2e2")}).score("ab")) == "203"


@given(st.lists(st.integers(1, 10**13), min_size=1, max_size=9), st.integers(1, 30))
def test_weights_of_up_to_15_digits_are_not_rounded(points, decimals):
    words = Words({"a" * at: float(f"{n}e-{decimals}") for at, n in enumerate(points, 1)})
    assert (words.score("a"), words.notes[1:]) == (float(f"{sum(points)}e-{decimals}"), ())


@pytest.mark.parametrize(
    ("weights", "score"), [({"a": 1 / 3, "b": 2}, 1 / 3 + 2), ({"a": 5, "b": 1e-20}, 5.0)]
)
def test_weights_of_more_digits_score_the_nearest_float(weights, score):
    words = Words(weights)
    assert (repr(words.score("ab")), words.notes[1:]) == (repr(score), ())


@given(st.integers(1, 10**15), st.integers(0, 30))
def test_a_score_given_back_as_a_target_is_the_same_points(points, decimals):
    scale = Scale(decimals)
    assert scale.amount(scale.score(points)) == points


def test_filters_leave_out_words_by_length_and_doubled_letters():
    entries = ["a", "ab", "Thé", "too", "four", "fives", "none"]
    words = Words(entries, min_length=2, max_length=4, strict=True)
    assert (list(words), words.letters) == (["ab", "thé", "four"], "ABFHORTUÉ")
    assert words.skipped == {"other_lengths": 2, "doubled_letters": 1, "never_kept": 1}


def test_the_english_list_takes_the_filters():
    filters = {"min_length": 5, "max_length": 5, "strict": True}
    assert list(Words.english(**filters)) == [
        w for w in Words.english() if len(set(w)) == 5 == len(w)
    ]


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


def test_a_turkish_list_with_a_capital_i_needs_its_letters():
    with pytest.raises(WordFileError, match=f"--letters {TURKISH}"):
        Words(["Is", "ış"])
    assert list(Words(["Is", "ış"], letters=TURKISH)) == ["ıs", "ış"]
    assert list(Words(["is", "ış"])) == ["is", "ış"]


def test_one_loanword_does_not_make_a_list_turkish():
    assert list(Words(["Ink", "rakı", *["ghost"] * 500])) == ["ink", "rakı", "ghost"]


def test_folding_accents_is_advised_only_where_it_would_do():
    accented = [chr(code) for code in range(0x1E00, 0x1EFA)]
    with pytest.raises(WordFileError, match="--fold-accents"):
        Words(accented)
    assert Words(accented, fold_accents=True)
    with pytest.raises(WordFileError, match=r"--letters$"):
        Words([*accented, *["a"] * 20_000, *map(chr, range(0x4E00, 0x4F00))])


def test_a_data_frame_or_a_series_of_counts_is_refused_with_advice_that_works():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"word": ["ghost", "chin"], "count": [3, 4]})
    counts = frame.set_index("word")["count"]
    with pytest.raises(TypeError, match=r'frame\["word"\]'):
        Words(frame)
    with pytest.raises(TypeError, match="to_dict"):
        Words(counts)
    assert list(Words(frame["word"])) == ["ghost", "chin"]
    assert Words(counts.to_dict()) == Words({"ghost": 3, "chin": 4})


def test_full_width_letters_are_the_plain_ones():
    words = Words(["ab", "ＡＢ", "ｂｃ"])
    assert (list(words), words.score("ＡｂC")) == (["ab", "bc"], 2)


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
        ({"ab": float("nan")}, {}, ValueError, "weight of 'ab'"),
        ({"ab": True}, {}, TypeError, "weight of 'ab'"),
        ({"ab": 10**400}, {}, WordFileError, r"2\^53"),
        (["ab"], {"min_length": 3}, WordFileError, "1 of another length"),
        (["ab"], {"min_length": 3, "max_length": 2}, ValueError, "above the maximum"),
        (["ab"], {"max_length": 0}, ValueError, "maximum length"),
        (["ab"], {"min_length": "2"}, TypeError, "minimum length"),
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


def test_folding_accents_is_advised_only_where_it_helps():
    accented = [c for c in map(chr, range(0x1E00, 0x1F00)) if c.islower()] + list("àáâãäå")
    korean = list(map(chr, range(0xAC00, 0xAD00)))
    for letters in (accented, korean):
        with pytest.raises(WordFileError, match="--letters") as caught:
            Words(letters)
        assert ("--fold-accents" in str(caught.value)) == (letters is accented)
    assert len(Words(accented, fold_accents=True).letters) < 40


@given(st.text(AWKWARD + "\u0f73\u0344", min_size=1, max_size=9), st.sampled_from(["NFC", "NFD"]))
def test_long_runs_of_marks_are_normalised_as_the_library_does_it(text, form):
    assert normalised(text * 300, form) == unicodedata.normalize(form, text * 300)


@given(
    st.lists(st.text(AWKWARD, max_size=4)),
    st.fixed_dictionaries(
        {}, optional={"min_length": st.just(2), "max_length": st.just(2), "strict": st.just(True)}
    ),
)
def test_the_sieve_agrees_with_its_twin(entries, filters):
    assume("letters" in filters or not needs_letters(entries))
    entries = ["yz", *entries]
    words = Words(entries, **filters)
    assert list(words) == plain.sift(entries, **filters)
    assert len(words) + sum(words.skipped.values()) == sum(map(bool, entries))


@given(st.lists(st.text(AWKWARD, max_size=4)), st.randoms())
def test_any_order_of_the_letters_as_shown_reads_back(entries, random):
    assume(not needs_letters(entries))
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


@pytest.mark.parametrize(("size", "shared"), [(1, 0), (3, 0), (7, 1), (9, 6), (120, 0), (120, 110)])
def test_chains_agree_with_their_twin(size, shared):
    rng, letters = random.Random(size), [chr(0x4E00 + index) for index in range(size)]
    weights = {}
    for _ in range(1500):
        chain = letters[:shared] + rng.sample(letters[shared:], rng.randint(1, size - shared))
        at = rng.randrange(len(chain))
        weights["".join(chain[: at + 1] + chain[at:])] = rng.randrange(2**40)
    chains = Words(weights)._chains
    spelled = [chains.spell(codes) for codes in np.split(chains.codes, chains.starts[1:-1])]
    letters, expected = plain.chains(weights)
    assert (chains.letters, spelled) == (letters, list(expected))
    assert chains.weights.tolist() == list(expected.values())


def test_a_list_and_its_chains_take_a_few_bytes_a_letter():
    rng, letters = random.Random(0), [chr(0x4E00 + index) for index in range(120)]
    entries = ["".join(rng.sample(letters, 110)) for _ in range(2000)]
    tracemalloc.start()
    try:
        assert len(Words(entries)._chains) == 2000
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 12 * 110 * 2000


def test_lists_that_differ_only_in_scale_have_other_digests():
    assert Words({"a": 0.5})._chains.digest() != Words({"a": 5})._chains.digest()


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


PUBLISHED_SCORES = {
    A_TO_Z: 860,
    "FNGALZXQHCPUOKWIEJVMDTRBYS": 1369,
    "JQMPBFCUWHOVATRLKIZNEXDGSY": 3203,
    "JQMPBFCWHOVAURTLKINZXEDGYS": 3660,
    "PBCFWMHJOQURAXVINTGZLKEDYS": 4039,
}


def test_the_published_orders_keep_of_the_english_list_what_the_definition_says():
    words = Words.english()
    for order in PUBLISHED_SCORES:
        kept = list(filter(re.compile("*".join(order.lower()) + "*").fullmatch, words))
        assert (words.score(order), words.kept(order)) == (len(kept), kept)


def test_the_puzzle_has_its_published_scores(puzzle, puzzle_data):
    best = (puzzle_data / "puzzle-best-orders.txt").read_text().split()
    assert {order: puzzle.score(order) for order in PUBLISHED_SCORES} == PUBLISHED_SCORES
    assert [puzzle.score(order) for order in best] == [4046] * 85
