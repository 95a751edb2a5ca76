from itertools import pairwise, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzlecore.alphabet import Words
from puzzlecore.alphabet._keep import rules_of

WORDS = Words(["abc", "cde"])


def keeps(order, words):
    return all(order.index(a) <= order.index(b) for word in words for a, b in pairwise(word))


@given(st.lists(st.text("ABCDE", min_size=1, max_size=4), max_size=4), st.permutations(range(5)))
def test_the_rules_are_what_all_orders_that_keep_the_words_share(keep, shuffled):
    allowed = ["".join(order) for order in permutations("ABCDE") if keeps(order, keep)]
    if not allowed:
        with pytest.raises(ValueError, match="cycle"):
            rules_of(WORDS, keep)
        return
    rules = rules_of(WORDS, keep)
    letters, spell = rules.chains.letters, rules.chains.spell
    shared = [[all(o.index(a) < o.index(b) for o in allowed) for b in letters] for a in letters]
    assert rules.before.tolist() == shared
    assert spell(rules.obeying(shuffled)) in allowed
    assert (rules.obeying(shuffled) == shuffled) == (spell(shuffled) in allowed)


def test_equal_rules_have_equal_parameters():
    assert rules_of(WORDS, ["abbc", "AC"]).parameters() == {"keep": "AB BC"}
    assert rules_of(WORDS, iter([" bc", "ab"])).parameters() == {"keep": "AB BC"}
    assert rules_of(WORDS, "abc").parameters() == {"keep": "AB BC"}
    assert rules_of(WORDS, ["aa"]).parameters() == {}


def test_letters_that_the_list_lacks_join_it_and_score_nothing():
    chains = rules_of(WORDS, ["zax"]).chains
    assert (chains.letters, chains.weights.tolist()[2:]) == ("CABDEXZ", [0, 0])
    assert rules_of(Words(["ae"], fold_accents=True), ["éa"]).parameters() == {"keep": "EA"}


@pytest.mark.parametrize(
    ("keep", "error", "cause"),
    [
        (["ab", "de", "bc", "ca"], ValueError, "'ca' and 'ab': .* B before C before A before B"),
        (["none"], ValueError, "keeps 'none': .* cycle, O before N before O"),
        (["a b"], ValueError, "letters only"),
        ([""], ValueError, "letters only"),
        (["".join(map(chr, range(0x4E00, 0x4E80)))], ValueError, "limit is 120"),
        ([1], TypeError, "string"),
        (None, TypeError, "list of words"),
    ],
)
def test_words_that_cannot_be_kept_are_refused(keep, error, cause):
    with pytest.raises(error, match=cause):
        rules_of(WORDS, keep)


def test_a_word_outside_the_given_alphabet_is_refused():
    with pytest.raises(ValueError, match="Z is not among"):
        rules_of(Words(["ab"], letters="abc"), ["za"])
