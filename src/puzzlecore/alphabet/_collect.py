"""Turn entries into the words of a list, within its limits, and say what was left out."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from puzzlecore._arguments import quoted, whole_number
from puzzlecore._errors import WordFileError
from puzzlecore.alphabet._sieve import Sieve
from puzzlecore.alphabet._spelling import MOST_LETTERS, Spelling

WEIGHT_LIMIT = 2**53
BATCH_SIZE = 1 << 14  # Entries between two checks of the limits, and of Ctrl-C.
_LONGEST_EXAMPLE = 30

# Each cause, by its key in Words.skipped, as the summary words it for one entry and for several.
_CAUSES = {
    "other_characters": ("with other characters", "with other characters"),
    "other_letters": ("with other letters", "with other letters"),
    "repeats": ("repeat", "repeats"),
    "never_kept": ("that no order keeps", "that no order keeps"),
}
_DOTLESS_NOTE = (
    "the list has both I and ı or İ; I was read as i, and is ı only if --letters includes ı"
)


class Batch(NamedTuple):
    """Entries with no padding. Empty ones are passed over."""

    entries: list[str]
    weights: list[int] | None = None


@dataclass(frozen=True)
class Collected:
    weights: dict[str, int]
    letters: str  # In lower case and code-point order.
    skipped: dict[str, int]
    notes: tuple[str, ...]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def printable(text: str) -> str:
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def batches_of(words: Iterable[Any]) -> Iterator[Batch]:
    """Check and batch strings, or a mapping from strings to weights."""
    remaining = iter(words)
    while given := list(islice(remaining, BATCH_SIZE)):
        for word in given:
            if not isinstance(word, str):
                raise TypeError(f"a word must be a string, not {quoted(word)}")
        weights = None
        if isinstance(words, Mapping):
            weights = [whole_number(f"the weight of {quoted(word)}", words[word]) for word in given]
        # The sieve takes no subclass of str, such as NumPy's.
        yield Batch([str.__str__(word).strip() for word in given], weights)


def collect(batches: Iterable[Batch], spelling: Spelling) -> Collected:
    sieve = Sieve(spelling)
    for batch in batches:
        sieve.add(*batch)
        if len(sieve.letters) > MOST_LETTERS:
            raise WordFileError(
                f"the words have {len(sieve.letters):,} letters or more, and the limit is "
                f"{MOST_LETTERS}; name the alphabet with --letters, or try --fold-accents"
            )
    skipped = {cause: count for cause in _CAUSES if (count := getattr(sieve, cause))}
    left_out = _left_out(skipped, sieve.examples)
    if not sieve.words:
        raise WordFileError(f"no usable word{left_out or ': the list is empty'}")
    if sum(sieve.words.values()) >= WEIGHT_LIMIT:
        raise WordFileError(f"the weights must add up to less than 2^53 ({WEIGHT_LIMIT:,})")
    size = f"{counted(len(sieve.words), 'word')}, {counted(len(sieve.letters), 'letter')}"
    notes = [size + left_out]
    if sieve.mixes_dotted_and_dotless and not spelling.dotless:
        notes.append(_DOTLESS_NOTE)
    return Collected(sieve.words, "".join(sorted(sieve.letters)), skipped, tuple(notes))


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
