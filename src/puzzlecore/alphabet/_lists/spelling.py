"""What a letter is: how text in either case and any normal form becomes lower-case letters."""

import re
import string
import unicodedata
from collections.abc import Container
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, Self

from puzzlecore._arguments import quoted

MOST_LETTERS = 120

# The accents of Latin, Greek and Cyrillic, and the optional points of Hebrew and Arabic. The marks
# of other scripts, such as the vowels of Hindi and Thai, spell the word and must stay.
_ACCENTS = re.compile(
    "[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\ufe20-\ufe2f"
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u064b-\u065f\u0670]"
)

# Soft hyphens and zero-width joiners only shape a word. Hebrew's finals and the full-width Latin of
# East Asian keyboards only shape a letter.
_INVISIBLE = "\xad\u200c\u200d"
_PLAIN_FORMS = dict(zip("ךםןףץ", "כמנפצ", strict=True))
_PLAIN_FORMS |= {chr(0xFEE0 + ord(letter)): letter for letter in string.ascii_letters}
_DROP_INVISIBLE = str.maketrans("", "", _INVISIBLE)
_TO_PLAIN_FORMS = str.maketrans(_PLAIN_FORMS)
# The last are the finals with a dot, which normalising takes apart.
ANY_FORM = re.compile(f"[{_INVISIBLE}{''.join(_PLAIN_FORMS)}\\ufb3a\\ufb43]")

_QUICK_TO_NORMALISE = 256  # unicodedata sorts a run of marks by insertion, in quadratic time.


def is_letter(char: str) -> bool:
    return unicodedata.category(char)[0] in "LM"


def is_word(text: str) -> bool:
    if text.isalpha() or text.isascii():
        return text.isalpha()
    visible = text.translate(_DROP_INVISIBLE)
    return visible != "" and all(map(is_letter, visible))


def normalised(text: str, form: Literal["NFC", "NFD"] = "NFC") -> str:
    if len(text) > _QUICK_TO_NORMALISE and not unicodedata.is_normalized("NFD", text):
        chars = "".join([unicodedata.normalize("NFD", char) for char in text])
        runs = groupby(chars, lambda char: unicodedata.combining(char) > 0)
        text = "".join(["".join(sorted(run, key=unicodedata.combining)) for _, run in runs])
    return unicodedata.normalize(form, text)


@dataclass(frozen=True)
class Spelling:
    """The rules by which one list is read."""

    alphabet: frozenset[str] | None = None  # In lower case. None allows every letter.
    fold_accents: bool = False
    dotless: bool = False  # Whether I is the capital of ı, as in Turkish.

    @classmethod
    def of(cls, letters: str | None, fold_accents: bool) -> Self:
        if letters is None:
            return cls(None, bool(fold_accents), False)
        if not isinstance(letters, str):
            raise TypeError(f"letters must be a string, such as 'abc', not {quoted(letters)}")
        if not is_word(letters):
            raise ValueError(f"letters must list each letter and no more, not {quoted(letters)}")
        dotless = "ı" in letters or {"I", "İ"} <= set(normalised(letters))
        rules = cls(None, bool(fold_accents), dotless)
        # A mark may be a letter of its own or part of the one before it: allow both.
        alphabet = frozenset(rules.spell(letters) + "".join(map(rules.spell, letters)))
        return cls(alphabet, rules.fold_accents, dotless)

    def without_forms(self, text: str) -> str:
        if not ANY_FORM.search(text):
            return text
        return normalised(text.translate(_DROP_INVISIBLE)).translate(_TO_PLAIN_FORMS)

    def lower(self, text: str) -> str:
        text = normalised(self.without_forms(text)).replace("İ", "i")
        if self.dotless:
            text = text.replace("I", "ı")
        # Some small letters compose with a mark where their capitals do not.
        return normalised(text.lower().replace("ς", "σ"))

    def spell(self, entry: str) -> str:
        """The entry as a list holds it."""
        word = self.lower(entry)
        if self.fold_accents:
            return normalised(_ACCENTS.sub("", normalised(word, "NFD")))
        return word

    def show(self, letter: str) -> str:
        """The capital, if it reads back as the same letter."""
        capital = "İ" if self.dotless and letter == "i" else letter.upper()
        return capital if len(capital) == 1 and self.lower(capital) == letter else letter

    def letters_of(self, order: str, known: Container[str]) -> list[str]:
        """The letters of an order in lower case, for a list whose own letters are `known`."""
        if not isinstance(order, str):
            raise TypeError(f"an order must be a string of letters, not {quoted(order)}")
        if "\u0307" not in known:
            order = order.replace("I\u0307", "İ")
        letters: list[str] = []
        # Normalising the whole order would join or swap marks that are letters of their own.
        for char in "".join(map(self.lower, order)):
            if not is_letter(char):
                raise ValueError(f"the order has {quoted(char)}, which is not a letter")
            if letters and char not in known and len(joined := normalised(letters[-1] + char)) == 1:
                letters[-1] = joined
            else:
                letters.append(char)
        seen = set()
        for letter in letters:
            if letter in seen:
                raise ValueError(f"the order repeats a letter: it has {self.show(letter)} twice")
            seen.add(letter)
        return letters
