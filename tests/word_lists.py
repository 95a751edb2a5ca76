"""Random word lists for the tests of the annealers."""

import random
import string

LETTERS = [*string.ascii_lowercase, *map(chr, range(0x4E00, 0x4E00 + 94))]


def random_words(seed, letters, count, heaviest=1, longest=6):
    rng = random.Random(seed)
    lengths = [rng.randint(1, min(letters, longest)) for _ in range(count)]
    return {
        "".join(rng.sample(LETTERS[:letters], length)): rng.randint(heaviest == 1, heaviest)
        for length in lengths
    }


def random_keep(seed, letters, count):
    """Words that one hidden order keeps."""
    rng = random.Random(seed + 1)
    hidden = rng.sample(LETTERS[:letters], letters)
    return [
        "".join(sorted(rng.sample(hidden, min(letters, 3)), key=hidden.index)) for _ in range(count)
    ]


def pairs_of(problem):
    letters = problem.chains.letters
    return {
        (letters[a], letters[b]) for a, b in zip(*problem.precedences.before.nonzero(), strict=True)
    }
