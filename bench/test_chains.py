"""Sorting a list into chains, against its plain twin."""

from timing import timed

from puzzlecore.alphabet._lists.word_chains import build_chains
from puzzlecore.reference import words as plain


def test_chains_of_the_english_list_against_plain_python(compare, english):
    weights = dict.fromkeys(english, 1)
    size = len(english._chains)
    ours = timed(lambda: len(build_chains(english._list.words, str.upper)[0]), size)
    compare(ours, timed(lambda: len(plain.chains(weights)[1]), size))
