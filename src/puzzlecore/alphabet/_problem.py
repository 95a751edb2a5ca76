"""A word list as a problem for the searches. Words to keep become precedences among its letters."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from types import MappingProxyType
from typing import Any, TypeAlias

import numpy as np

from puzzlecore._arguments import quoted
from puzzlecore._ordering.chains import ChainProblem, ExactWeights, Precedences
from puzzlecore._run.fields import text
from puzzlecore.alphabet._lists.scale import Scale
from puzzlecore.alphabet._lists.spelling import MOST_LETTERS, Spelling, is_word
from puzzlecore.alphabet._lists.word_chains import WordChains
from puzzlecore.alphabet._words import Words

Keep: TypeAlias = str | Iterable[str]

HASHED = MappingProxyType({"words_sha256": "word list", "weights_sha256": "weighting"})
_WORDS_NAMED = 6  # In the message about a cycle.


@dataclass(frozen=True, eq=False)
class WordProblem(ChainProblem):
    chains: WordChains  # The list's, and one of weight 0 for each letter that only `keep` has.

    @property
    def scale(self) -> Scale:
        """That of its scores."""
        return self.chains.scale._replace(subpoints=self.exact.subpoints if self.exact else 1)

    def hashes(self) -> dict[str, str]:
        """They tie a checkpoint to its list."""
        hashes = {"words_sha256": self.chains.digest()}
        if self.exact:
            amounts = " ".join(map(hex, self.exact.amounts.tolist()))
            hashes["weights_sha256"] = hashlib.sha256(amounts.encode()).hexdigest()
        return hashes

    def keep_parameters(self) -> dict[str, str]:
        """For a checkpoint: the pairs of letters that no others imply, if there are any."""
        direct = self.precedences.direct().tolist()
        return {"keep": " ".join(sorted(map(self.chains.spell, direct)))} if direct else {}


def check_stored_problem(parameters: dict[str, Any]) -> None:
    """Raise unless the `hashes` and `keep_parameters` in a checkpoint are text."""
    text(parameters["words_sha256"])
    text(parameters.get("weights_sha256", ""))
    text(keep := parameters.get("keep", ""), longest=len(keep))


def checked_keep(keep: Keep) -> tuple[str, ...]:
    """The checks that need no word list. A lone string is one word."""
    if isinstance(keep, bytes) or not isinstance(keep, Iterable):
        raise TypeError(f"keep must be a list of words, not {quoted(keep)}")
    given = [keep] if isinstance(keep, str) else list(keep)
    for word in given:
        if not isinstance(word, str):
            raise TypeError(f"a word to keep must be a string, not {quoted(word)}")
        if not is_word(word.strip()):
            raise ValueError(f"cannot keep {quoted(word)}: it must be one word, of letters only")
    return tuple(str(word).strip() for word in given)


def problem_of(words: Words, keep: tuple[str, ...] = ()) -> WordProblem:
    """Raises ValueError, and names a cycle of letters, if no order keeps all of `keep`."""
    if not keep:
        return WordProblem(words._chains, Precedences(words._chains.size), words._exact)
    spelling = words._spelling
    spelled = {word: spelling.spell(word) for word in keep}
    asked_by: dict[tuple[str, str], str] = {}
    for word, letters in spelled.items():
        _check_alphabet(word, letters, spelling)
        for first, second in pairwise(map(spelling.show, letters)):
            if first != second:
                asked_by.setdefault((first, second), word)
    _check_for_cycle(asked_by)

    chains = _with_letters(words._chains, set(map(spelling.show, "".join(spelled.values()))))
    code_of = chains.letters.index
    pairs = [(code_of(first), code_of(second)) for first, second in asked_by]
    return WordProblem(chains, Precedences(chains.size, pairs), _padded(words._exact, len(chains)))


def _padded(exact: ExactWeights | None, count: int) -> ExactWeights | None:
    if exact is None:
        return None
    zeros = np.zeros(count - len(exact.amounts), object)
    return exact._replace(amounts=np.append(exact.amounts, zeros))


def _check_alphabet(word: str, letters: str, spelling: Spelling) -> None:
    for letter in letters:
        if spelling.alphabet is not None and letter not in spelling.alphabet:
            raise ValueError(
                f"cannot keep {quoted(word)}: {spelling.show(letter)} is not among the letters"
            )


def _check_for_cycle(asked_by: dict[tuple[str, str], str]) -> None:
    graph: TopologicalSorter[str] = TopologicalSorter()
    for first, second in asked_by:
        graph.add(second, first)
    try:
        graph.prepare()
    except CycleError as error:
        cycle = error.args[1]
        culprits = list(dict.fromkeys(quoted(asked_by[pair]) for pair in pairwise(cycle)))
        if len(culprits) > _WORDS_NAMED:
            culprits[_WORDS_NAMED - 1 :] = [f"{len(culprits) - _WORDS_NAMED + 1} more"]
        raise ValueError(
            f"no order keeps {' and '.join(culprits)}: "
            f"the letters form a cycle, {' before '.join(cycle)}"
        ) from None


def _with_letters(chains: WordChains, wanted: set[str]) -> WordChains:
    new = "".join(sorted(wanted - set(chains.letters)))
    if not new:
        return chains
    size = chains.size + len(new)
    if size > MOST_LETTERS:
        raise ValueError(
            f"with the words to keep there are {size:,} letters, and the limit is {MOST_LETTERS}"
        )
    return replace(
        chains,
        size=size,
        letters=chains.letters + new,
        codes=np.append(chains.codes, np.arange(chains.size, size, dtype=np.uint8)),
        starts=np.append(chains.starts, chains.starts[-1] + 1 + np.arange(len(new))),
        weights=np.append(chains.weights, np.zeros(len(new), np.int64)),
    )
