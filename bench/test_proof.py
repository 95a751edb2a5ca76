"""The proof on a large alphabet, against the proof of the English list."""

from pathlib import Path

import pytest
from timing import timed

from puzzlecore import alphabet

DUTCH = Path("/usr/share/dict/dutch")


@pytest.mark.skipif(not DUTCH.exists(), reason="Debian's wdutch is not installed")
def test_proving_46_letters_against_26(compare, english):
    def proved(words):
        return timed(lambda: alphabet.prove(words, workers=1).optimal, True)

    compare(proved(alphabet.Words.read(DUTCH)), proved(english))
