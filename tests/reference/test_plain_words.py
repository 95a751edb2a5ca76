from puzzlecore.reference import words as plain


def test_a_chain_has_no_doubled_letter():
    assert plain.chain("bookkeeper") == "bokeper"


def test_sifting_leaves_each_word_that_some_order_keeps_once():
    assert plain.sift(["Anno", "none", "anno", "x-ray", "", "The\u0301"]) == ["anno", "thé"]


def test_a_cycle_of_three_words_keeps_two():
    assert plain.best_orders({"ab": 1, "bc": 1, "ca": 1}) == (2, ["abc", "bca", "cab"])


def test_a_pair_loses_a_word_even_with_letters_between():
    assert plain.loss_matrix({"cab": 5}, "abc") == [[0, 0, 5], [5, 0, 5], [0, 0, 0]]


def test_a_word_is_lost_from_the_first_pair_that_loses_it():
    assert plain.loss_profile({"ba": 1, "cb": 2, "ac": 1}, "abc") == [0, 0.25, 0.75]
