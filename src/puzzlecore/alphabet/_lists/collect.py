"""Turn entries into the words of a list, within its limits, and say what was left out."""

import math
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlecore._arguments import counted, non_negative, printable, quoted, whole_number
from puzzlecore._errors import WordFileError
from puzzlecore.alphabet._lists.packed import Packed, in_points, unpacked
from puzzlecore.alphabet._lists.scale import WEIGHT_LIMIT
from puzzlecore.alphabet._lists.sieve import Sieve
from puzzlecore.alphabet._lists.spelling import MOST_LETTERS, Spelling, has_forms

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
_DOTLESS_NOTE = (
    "the list has both I and ı or İ; I was read as i, and is ı only if --letters includes ı"
)


class Batch(NamedTuple):
    """Entries, which may be padded. Empty ones are passed over."""

    entries: list[str] | str  # A string has one on each line, and is sifted faster.
    weights: list[float] | None = None

    def text(self) -> str:
        return self.entries if isinstance(self.entries, str) else "\n".join(self.entries)

    def add_to(self, sieve: Sieve) -> None:
        if isinstance(self.entries, str):
            sieve.add_lines(self.entries)
        else:
            sieve.add(self.entries, self.weights)


class Rules(NamedTuple):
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
    ) -> "Rules":
        shortest, longest = 0, sys.maxsize
        if min_length is not None:
            shortest = whole_number("the minimum length", min_length, 0, sys.maxsize)
        if max_length is not None:
            longest = min(whole_number("the maximum length", max_length, 1), sys.maxsize)
        if shortest > longest:
            raise ValueError(f"the minimum length, {shortest}, is above the maximum, {longest}")
        spelling, first = (Spelling.of(letters, fold_accents, folds) for folds in (True, False))
        return cls(spelling, first, shortest, longest, bool(strict))

    def sieve(self, spelling: Spelling) -> Sieve:
        return Sieve(spelling, self.shortest, self.longest, self.strict)


# The first release's pickles name this class.
@dataclass(frozen=True)
class Collected:
    spelling: Spelling
    words: Packed
    skipped: dict[str, int]
    notes: tuple[str, ...]
    as_first_spelled: "Collected | None" = None  # For old checkpoints, if that is another list.


def batches_of(words: Iterable[Any]) -> Iterator[Batch]:
    """Check and batch strings, or a mapping from strings to weights."""
    remaining = iter(words)
    while given := list(islice(remaining, BATCH_SIZE)):
        for word in given:
            if not isinstance(word, str):
                raise TypeError(f"a word must be a string, not {quoted(word)}")
        weights = None
        if isinstance(words, Mapping):
            weights = [_checked_weight(word, words[word]) for word in given]
        # The sieve takes no subclass of str, such as NumPy's.
        yield Batch(list(map(str.__str__, given)), weights)


def _checked_weight(word: str, weight: Any) -> float:
    if not (type(weight) in (int, float) and 0 <= weight < math.inf):
        weight = non_negative(f"the weight of {quoted(word)}", weight)
    return float(min(weight, WEIGHT_LIMIT))


def collect(batches: Iterable[Batch], rules: Rules) -> Collected:
    sieve, first_sieve = rules.sieve(rules.spelling), None
    for batch in batches:
        if first_sieve is None and has_forms(batch.text()):
            first_sieve = rules.sieve(rules.first_spelling)
            so_far = unpacked(sieve.words.spelled(), "".join(sieve.letters))
            first_sieve.add(list(so_far), _weights(sieve).tolist())
        if first_sieve is not None:
            batch.add_to(first_sieve)
        batch.add_to(sieve)
        _check_letters(sieve)
    collected = _collected(sieve, rules.spelling)
    if first_sieve is not None:
        with suppress(WordFileError):  # Then no checkpoint was begun on it.
            _check_letters(first_sieve)
            first = _collected(first_sieve, rules.first_spelling)
            return replace(collected, as_first_spelled=first)
    return collected


def _check_letters(sieve: Sieve) -> None:
    if len(sieve.letters) > MOST_LETTERS:
        folded = set("".join(map(Spelling(fold_accents=True).spell, sieve.letters)))
        raise WordFileError(
            f"the words have {len(sieve.letters):,} letters or more, and the limit is "
            f"{MOST_LETTERS}; name an alphabet of no more with --letters"
            + (", or try --fold-accents" if len(folded) <= MOST_LETTERS else "")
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
    points, scale, is_rounded = in_points(_weights(sieve))
    letters = "".join(sorted(sieve.letters))
    renumber = bytes([0, *(letters.index(letter) + 1 for letter in sieve.letters)]).ljust(256)
    words = Packed(letters, sieve.words.spelled().translate(renumber), points, scale)

    notes = [f"{counted(len(words), 'word')}, {counted(len(letters), 'letter')}{left_out}"]
    if is_rounded:
        notes.append(f"the weights were rounded to {counted(scale.decimals, 'decimal')}")
    if wide := next((letter for letter in letters if "ａ" <= letter <= "ｚ"), None):
        notes.append(f"full-width letters such as {wide} are letters of their own; see --letters")
    if sieve.mixes_dotted_and_dotless and not spelling.dotless:
        notes.append(_DOTLESS_NOTE)
    return Collected(spelling, words, skipped, tuple(notes))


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
