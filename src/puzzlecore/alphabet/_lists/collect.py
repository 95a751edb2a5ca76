"""Turn entries into the words of a list, within its limits, and say what was left out."""

import math
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from itertools import chain, islice
from numbers import Rational
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlecore._arguments import counted, non_negative, printable, quoted, whole_number
from puzzlecore._errors import WordFileError
from puzzlecore.alphabet._lists.exact import GivenWeights, Weight
from puzzlecore.alphabet._lists.packed import Packed, in_points, unpacked
from puzzlecore.alphabet._lists.scale import WEIGHT_LIMIT
from puzzlecore.alphabet._lists.sieve import Sieve
from puzzlecore.alphabet._lists.spelling import MOST_LETTERS, Spelling, is_letter
from puzzlecore.alphabet._old_checkpoints import FirstSpelling, is_spelled_otherwise

BATCH_SIZE = 1 << 14  # Entries between two checks of the limits, and of Ctrl-C.
_LONGEST_EXAMPLE = 30

# Each cause, by its key in Words.skipped, as the summary words it for one entry and for several.
_CAUSES = {
    "other_characters": ("with other characters", "with other characters"),
    "other_letters": ("with other letters", "with other letters"),
    "other_lengths": ("of another length", "of other lengths"),
    "doubled_letters": ("with a doubled letter", "with a doubled letter"),
    "repeats": ("repeat", "repeats"),
    "never_kept": ("that no order keeps", "that no order keeps"),
}
_TURKISH = "abcçdefgğhıijklmnoöprsştuüvyz"
_LEAST_TURKISH = 0.001  # As a share of the characters: Turkish has 0.05, a loanword far less.


class EntryBatch(NamedTuple):
    """Entries, which may be padded. Empty ones are passed over."""

    entries: list[str] | str  # A string has one on each line, and is sifted faster.
    weights: list[Weight] | None = None

    def text(self) -> str:
        return self.entries if isinstance(self.entries, str) else "\n".join(self.entries)

    def add_to(self, sieve: Sieve) -> None:
        if isinstance(self.entries, str):
            sieve.add_lines(self.entries)
        else:
            sieve.add(self.entries, self.weights)


class WordFilter(NamedTuple):
    """Which entries are words."""

    spelling: Spelling
    first_spelling: Spelling  # That of the first release.
    shortest: int
    longest: int
    strict: bool

    @classmethod
    def of(
        cls,
        letters: str | None = None,
        fold_accents: bool = False,
        min_length: int | None = None,
        max_length: int | None = None,
        strict: bool = False,
    ) -> "WordFilter":
        shortest, longest = 0, sys.maxsize
        if min_length is not None:
            shortest = whole_number("the minimum length", min_length, 0, sys.maxsize)
        if max_length is not None:
            longest = min(whole_number("the maximum length", max_length, 1), sys.maxsize)
        if shortest > longest:
            raise ValueError(f"the minimum length, {shortest}, is above the maximum, {longest}")
        spelling, first = (kind.of(letters, fold_accents) for kind in (Spelling, FirstSpelling))
        return cls(spelling, first, shortest, longest, bool(strict))

    def sieve(self, spelling: Spelling) -> Sieve:
        return Sieve(spelling, self.shortest, self.longest, self.strict)


@dataclass(frozen=True)
class Collected:
    spelling: Spelling
    words: Packed
    skipped: dict[str, int]
    notes: tuple[str, ...]
    as_first_spelled: "Collected | None" = None  # For old checkpoints, if that is another list.


def batches_of(words: Iterable[Any]) -> Iterator[EntryBatch]:
    """Check and batch strings, or a mapping from strings to weights."""
    remaining = iter(words)
    while given := list(islice(remaining, BATCH_SIZE)):
        for word in given:
            if not isinstance(word, str):
                raise TypeError(f"a word must be a string, not {quoted(word)}{_advice(words)}")
        weights = None
        if isinstance(words, Mapping):
            weights = [_checked_weight(word, words[word]) for word in given]
        # The sieve takes no subclass of str, such as NumPy's.
        yield EntryBatch(list(map(str.__str__, given)), weights)


def _advice(words: object) -> str:
    is_series = hasattr(words, "to_dict")
    return "; pass series.to_dict() for counts, or series.dropna() for words" * is_series


def _checked_weight(word: str, weight: Any) -> Weight:
    """As one of Python's own kinds of number, with the same value."""
    if not (type(weight) in (int, float) and 0 <= weight < math.inf):
        nearest = non_negative(f"the weight of {quoted(word)}", weight)
        if isinstance(weight, Rational):
            weight = Fraction(int(weight.numerator), int(weight.denominator))
        elif isinstance(weight, np.longdouble) and weight != nearest:
            weight = Fraction(*weight.as_integer_ratio())
        elif not isinstance(weight, Decimal):
            weight = nearest
        if weight < 0:  # And too small for a float to show it.
            raise ValueError(f"the weight of {quoted(word)} is negative")
    checked: Weight = min(weight, WEIGHT_LIMIT)
    return checked if isinstance(checked, Decimal) or checked % 1 else int(checked)


def collect(batches: Iterable[EntryBatch], wanted: WordFilter) -> Collected:
    sieve, first_sieve = wanted.sieve(wanted.spelling), None
    characters = turkish_characters = 0
    for batch in (remaining := iter(batches)):
        text = batch.text()
        characters += len(text)
        turkish_characters += text.count("ı") + text.count("İ")
        if first_sieve is None and is_spelled_otherwise(text):
            first_sieve = wanted.sieve(wanted.first_spelling)
            so_far = unpacked(sieve.words.spelled(), "".join(sieve.letters))
            first_sieve.add(list(so_far), _weights(sieve).tolist())
        if first_sieve is not None:
            batch.add_to(first_sieve)
        batch.add_to(sieve)
        if len(sieve.letters) > MOST_LETTERS:
            raise _too_many_letters(sieve.letters, remaining)
    is_turkish = turkish_characters > _LEAST_TURKISH * characters
    if is_turkish and sieve.mixes_dotted_and_dotless and wanted.spelling.alphabet is None:
        raise WordFileError(
            "the list looks Turkish and has a capital I, which may be ı or i; "
            f"name its alphabet, as in --letters {_TURKISH}"
        )
    collected = _collected(sieve, wanted.spelling)
    if first_sieve is not None and len(first_sieve.letters) <= MOST_LETTERS:
        with suppress(WordFileError):  # Then no checkpoint was begun on it.
            first = _collected(first_sieve, wanted.first_spelling)
            return replace(collected, as_first_spelled=first)
    return collected


def _too_many_letters(letters: list[str], remaining: Iterator[EntryBatch]) -> WordFileError:
    """It advises folding the accents only if that is enough for the rest of the list too."""
    fold, folded, advice = Spelling(fold_accents=True).spell, set[str](), ", or try --fold-accents"
    for text in chain(["".join(letters)], map(EntryBatch.text, remaining)):
        folded.update(filter(is_letter, "".join(map(fold, set(text)))))
        if len(folded) > MOST_LETTERS:
            advice = ""
            break
    return WordFileError(
        f"the words have {len(letters):,} letters or more, and the limit is {MOST_LETTERS}; "
        f"name an alphabet of no more with --letters{advice}"
    )


def _weights(sieve: Sieve) -> NDArray[np.float64]:
    weights = np.empty(len(sieve.words))
    sieve.words.write_weights(weights)
    return weights


def _collected(sieve: Sieve, spelling: Spelling) -> Collected:
    skipped = {cause: count for cause in _CAUSES if (count := getattr(sieve, cause))}
    left_out = _left_out(skipped, sieve.examples)
    if not sieve.words:
        raise WordFileError(f"no usable word{left_out or ': the list is empty'}")
    points, scale = in_points(_weights(sieve))
    firsts = sieve.words.firsts
    given = None if firsts is None else GivenWeights(firsts, sieve.words.repeats)
    letters = "".join(sorted(sieve.letters))
    renumber = bytes([0, *(letters.index(letter) + 1 for letter in sieve.letters)]).ljust(256)
    words = Packed(letters, sieve.words.spelled().translate(renumber), points, scale, given)

    summary = f"{counted(len(words), 'word')}, {counted(len(letters), 'letter')}{left_out}"
    return Collected(spelling, words, skipped, (summary,))


def _left_out(skipped: dict[str, int], examples: dict[str, str]) -> str:
    parts = []
    for cause, count in skipped.items():
        part = f"{count:,} {_CAUSES[cause][count > 1]}"
        if cause in examples:
            example = printable(_shortened(examples[cause]))
            part += f" ({example}, ...)" if count > 1 else f" ({example})"
        parts.append(part)
    return f"; skipped {', '.join(parts)}" if parts else ""


def _shortened(entry: str) -> str:
    return entry if len(entry) <= _LONGEST_EXAMPLE else entry[:_LONGEST_EXAMPLE] + "..."
