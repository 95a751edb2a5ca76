from itertools import pairwise, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzlecore.alphabet import Words
from puzzlecore.alphabet._problem import checked_keep, problem_of

WORDS = Words(["abc", "cde"])


def problem_keeping(keep):
    return problem_of(WORDS, checked_keep(keep))


def keeps(order, words):
    return all(order.index(a) <= order.index(b) for word in words for a, b in pairwise(word))


@given(st.lists(st.text("ABCDE", min_size=1, max_size=4), max_size=4), st.permutations(range(5)))
def test_the_precedences_are_what_all_orders_that_keep_the_words_share(keep, shuffled):
    allowed = ["".join(order) for order in permutations("ABCDE") if keeps(order, keep)]
    if not allowed:
        with pytest.raises(ValueError, match="cycle"):
            problem_keeping(keep)
        return
    problem = problem_keeping(keep)
    letters, spell = problem.chains.letters, problem.chains.spell
    shared = [[all(o.index(a) < o.index(b) for o in allowed) for b in letters] for a in letters]
    assert problem.precedences.before.tolist() == shared
    assert spell(problem.precedences.obeying(shuffled)) in allowed
    assert (problem.precedences.obeying(shuffled) == shuffled) == (spell(shuffled) in allowed)


def test_equal_precedences_have_equal_parameters():
    assert problem_keeping(["abbc", "AC"]).keep_parameters() == {"keep": "AB BC"}
    assert problem_keeping(iter([" bc", "ab"])).keep_parameters() == {"keep": "AB BC"}
    assert problem_keeping("abc").keep_parameters() == {"keep": "AB BC"}
    assert problem_keeping(["aa"]).keep_parameters() == {}


def test_letters_that_the_list_lacks_join_it_and_score_nothing():
    chains = problem_keeping(["zax"]).chains
    assert (chains.letters, chains.weights.tolist()[2:]) == ("CABDEXZ", [0, 0])
    assert problem_of(Words(["ae"], fold_accents=True), ["éa"]).keep_parameters() == {"keep": "EA"}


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
        problem_keeping(keep)


def test_a_word_outside_the_given_alphabet_is_refused():
    with pytest.raises(ValueError, match="Z is not among"):
        problem_of(Words(["ab"], letters="abc"), ["za"])
