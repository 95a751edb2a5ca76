"""A word list, and what an order of its letters keeps."""

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import compress
from typing import Self

import numpy as np
from numpy.typing import NDArray

from puzzlecore._arguments import quoted
from puzzlecore.alphabet._chains import Chains, build_chains
from puzzlecore.alphabet._collect import batches_of, collect
from puzzlecore.alphabet._spelling import Spelling


class Words:
    def __init__(
        self,
        words: Iterable[str] | Mapping[str, int],
        *,
        letters: str | None = None,
        fold_accents: bool = False,
    ) -> None:
        if isinstance(words, str | bytes | os.PathLike):
            raise TypeError(
                f"words must be a list of strings, not {quoted(words)}; Words.read reads a file"
            )
        self._spelling = Spelling.of(letters, fold_accents)
        self._list = collect(batches_of(words), self._spelling)

    @classmethod
    def read(cls, path: str | os.PathLike[str], **options) -> Self:
        with open(path, encoding="utf-8") as file:
            return cls(file)

    def __len__(self) -> int:
        return len(self._list.weights)

    def __iter__(self) -> Iterator[str]:
        return iter(self._list.weights)

    @property
    def letters(self) -> str:
        return "".join(map(self._spelling.show, self._list.letters))

    @property
    def notes(self) -> tuple[str, ...]:
        return self._list.notes

    def score(self, order: str) -> int:
        return int(self._chains.weights[self._chains.kept(self._codes_of(order))].sum())

    def kept(self, order: str) -> list[str]:
        chains, chain_of_word = self._indexed_chains
        return list(compress(self, chains.kept(self._codes_of(order))[chain_of_word].tolist()))

    @cached_property
    def _indexed_chains(self) -> tuple[Chains, NDArray[np.intp]]:
        return build_chains(self._list.weights, self._list.letters, self._spelling.show)

    @property
    def _chains(self) -> Chains:
        return self._indexed_chains[0]

    def _codes_of(self, order: str) -> list[int]:
        code_of = {self._spelling.lower(x): code for code, x in enumerate(self._chains.letters)}
        return [code_of[x] for x in self._spelling.letters_of(order, code_of) if x in code_of]


def as_words(words: Words | Iterable[str]) -> Words:
    return words if isinstance(words, Words) else Words(words)
