"""A word list as the searches see it: distinct chains of codes, and the letter of each code."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from puzzlecore._ordering.chains import Chains
from puzzlecore.alphabet._lists import sorting
from puzzlecore.alphabet._lists.losses import ORDERS_ABREAST, add_pair_losses, add_place_losses
from puzzlecore.alphabet._lists.packed import Packed
from puzzlecore.alphabet._lists.scale import WHOLE, Scale

_DIGIT_BITS = 30  # The digits of all chains then add up to less than 2**63.


@dataclass(frozen=True, eq=False)
class WordChains(Chains):
    """Equal word lists give equal chains, in whatever order their words came.

    Checkpoints and seeds rest on this form, so it must never change: letters go by how many chains
    have them, ties by the code point of the small letter, and chains are sorted by their codes.
    """

    letters: str  # As orders show them, the commonest first. A letter's code is its index.
    scale: Scale = WHOLE

    def spell(self, codes: Iterable[int]) -> str:
        return "".join([self.letters[code] for code in codes])

    def digest(self) -> str:
        """A hash that ties a checkpoint to its word list."""
        digest = hashlib.sha256(self.letters.encode() + b"\n")
        for part in (self.starts.astype("<i8"), self.weights.astype("<i8"), self.codes):
            digest.update(part.tobytes())
        if self.scale.decimals:
            digest.update(b"\n%d" % self.scale.decimals)
        return digest.hexdigest()

    def pair_losses(self) -> NDArray[np.int64]:
        """The weight that is lost when the row's code stands before the column's."""
        losses = np.zeros((self.size, self.size), np.int64)
        add_pair_losses(self.codes, self.starts, self.weights, losses)
        return losses

    def exact_pair_losses(self, amounts: NDArray[np.object_]) -> NDArray[np.object_]:
        """The same for weights of any size, which the kernel adds up a digit at a time."""
        losses = np.zeros((self.size, self.size), object)
        for shift in range(0, int(amounts.max()).bit_length(), _DIGIT_BITS):
            digits = ((amounts >> shift) % (1 << _DIGIT_BITS)).astype(np.int64)
            losses += replace(self, weights=digits).pair_losses().astype(object) << shift
        return losses

    def place_losses(self, places: NDArray[np.uint8]) -> NDArray[np.int64]:
        """The weight that each order loses at each place. Order i has code c at places[i, c]."""
        orders, size = places.shape
        abreast = np.zeros((size, ORDERS_ABREAST), np.uint8)
        abreast[:, :orders] = places.T
        losses = np.zeros((ORDERS_ABREAST, size + 1), np.int64)
        add_place_losses(self.codes, self.starts, self.weights, abreast, losses)
        return losses[:orders, :size]

    def having(self, codes: list[int]) -> NDArray[np.bool_]:
        """Which chains have one of these letters."""
        is_one = self.codes.tobytes().translate(bytes(code in codes for code in range(256)))
        return np.logical_or.reduceat(np.frombuffer(is_one, np.bool_), self.starts[:-1])


def build_chains(words: Packed, show: Callable[[str], str]) -> tuple[WordChains, NDArray[np.int64]]:
    """The chains of a list, and the index of each word's chain."""
    size = len(words.letters)
    # The letters' codes follow from the distinct chains, whose order follows from the codes.
    text, first_ranks, counts = _sorted_once_each(_collapsed(words.text))
    commonest = np.argsort(-counts[1 : size + 1], kind="stable")
    recode = bytes.maketrans(bytes((commonest + 1).tolist()), bytes(range(1, size + 1)))
    text, ranks, _ = _sorted_once_each(text.translate(recode))
    chain_of_word = ranks[first_ranks]

    starts = _starts(text)
    starts -= np.arange(len(starts))
    chains = WordChains(
        size=size,
        letters="".join(show(words.letters[index]) for index in commonest),
        codes=np.frombuffer(text.replace(b"\0", b""), np.uint8) - np.uint8(1),
        starts=starts,
        weights=np.bincount(chain_of_word, words.points).astype(np.int64),  # Exact below 2**53.
        scale=words.scale,
    )
    return chains, chain_of_word


def _collapsed(text: bytes) -> bytes:
    letters = np.frombuffer(text, np.uint8)
    single: NDArray[np.uint8] = letters[np.append(True, letters[1:] != letters[:-1])]
    return single.tobytes()


def _starts(text: bytes) -> NDArray[np.int64]:
    """Where each chain starts, and where the text ends."""
    is_start = np.append(True, np.frombuffer(text, np.uint8) == 0)
    return np.flatnonzero(is_start).astype(np.int64, copy=False)


def _sorted_once_each(text: bytes) -> tuple[bytes, NDArray[np.int64], NDArray[np.int64]]:
    """The text of the distinct chains, each chain's index there, and the count of each byte."""
    starts = _starts(text)[:-1]
    ranks, counts = np.empty_like(starts), np.zeros(256, np.int64)
    chosen = np.empty(sorting.rank(text, starts, ranks), np.int64)
    chosen[ranks] = starts
    return sorting.gather(text, chosen, counts), ranks, counts
