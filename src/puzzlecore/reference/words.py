"""The alphabet puzzle, straight from its definitions.

`words` maps each lower-case word to its weight, and an order is a string of lower-case letters.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import groupby, pairwise, permutations

_INVISIBLE = "\xad\u200c\u200d"
_PLAIN_FORMS = dict(zip("İςךםןףץ", "iσכמנפצ", strict=True))
_PLAIN_FORMS |= {
    chr(first + at): chr(ord("a") + at) for first in map(ord, "Ａａ") for at in range(26)
}


def chain(word: str) -> str:
    """The word with its doubled letters collapsed."""
    return "".join(letter for letter, _ in groupby(word))


def sift(
    entries: Iterable[str],
    min_length: int | None = None,
    max_length: int | None = None,
    strict: bool = False,
) -> list[str]:
    """The distinct entries, in lower case, that have only letters and that some order keeps."""
    words = {}
    for entry in entries:
        visible = "".join(char for char in entry if char not in _INVISIBLE)
        chars = unicodedata.normalize("NFC", visible)
        lower = "".join(_PLAIN_FORMS.get(char) or char.lower() for char in chars)
        word = unicodedata.normalize("NFC", lower)
        only_letters = all(unicodedata.category(char)[0] in "LM" for char in word)
        fits = (min_length or 0) <= len(word) <= (max_length or len(word))
        if (
            word
            and only_letters
            and fits
            and len(word if strict else chain(word)) == len(set(word))
        ):
            words[word] = 1
    return list(words)


def chains(words: Mapping[str, int]) -> tuple[str, dict[str, int]]:
    """The letters, those of the most chains first, and the chains' weights, sorted by those."""
    weights: Counter[str] = Counter()
    for word, weight in words.items():
        weights[chain(word)] += weight
    counts = Counter("".join(weights))
    letters = "".join(sorted(counts, key=lambda letter: (-counts[letter], letter)))
    return letters, dict(sorted(weights.items(), key=lambda item: [*map(letters.find, item[0])]))


def keeps(order: str, word: str) -> bool:
    """Whether the order has all the word's letters, and they never go back in it."""
    places = [order.find(letter) for letter in word]
    return -1 not in places and all(before <= after for before, after in pairwise(places))


def score(words: Mapping[str, int], order: str) -> int:
    """The total weight of the words that the order keeps."""
    return sum(weight for word, weight in words.items() if keeps(order, word))


def best_orders(words: Mapping[str, int]) -> tuple[int, list[str]]:
    """The best score and all the orders that reach it, sorted, by trying every order."""
    orders = map("".join, permutations(sorted(set("".join(words)))))
    scores = {order: score(words, order) for order in orders}
    best = max(scores.values())
    return best, [order for order in scores if scores[order] == best]


def loses(before: str, after: str, word: str) -> bool:
    """Whether the word is lost when one letter stands before another."""
    return before != after and before in word.partition(after)[2]


def loss_matrix(words: Mapping[str, int], letters: str) -> list[list[int]]:
    """The weight that is lost when the row's letter stands before the column's."""
    return [
        [sum(words[word] for word in words if loses(before, after, word)) for after in letters]
        for before in letters
    ]


def loss_profile(words: Mapping[str, int], order: str) -> list[float]:
    """For each position, the share of the weight that is lost to the pairs up to it."""
    total = sum(words.values()) or 1
    lost = {word for word in words if not set(word) <= set(order)}
    shares = []
    for position, after in enumerate(order):
        for before in order[:position]:
            lost.update(word for word in words if loses(before, after, word))
        shares.append(sum(words[word] for word in lost) / total)
    return shares
