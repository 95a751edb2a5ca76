"""A word list as the kernels see it: distinct chains of small integers, with weights."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from puzzlecore.alphabet._lists import sorting
from puzzlecore.alphabet._lists.losses import ORDERS_ABREAST, add_pair_losses, add_place_losses
from puzzlecore.alphabet._lists.packed import Packed
from puzzlecore.alphabet._lists.scale import WHOLE, Scale

_NO_CODE = 255


@dataclass(frozen=True, eq=False)
class Chains:
    """Equal word lists give equal chains, in whatever order their words came.

    Checkpoints and seeds rest on this form, so it must never change: letters go by how many chains
    have them, ties by the code point of the small letter, and chains are sorted by their codes.
    """

    letters: str  # As orders show them, the commonest first. A letter's code is its index.
    codes: NDArray[np.uint8]  # Chain i is codes[starts[i]:starts[i + 1]], and repeats no letter.
    starts: NDArray[np.int64]
    weights: NDArray[np.int64]  # The total weight of the words that have each chain; may be 0.
    scale: Scale = WHOLE  # The weights are in points.

    def __len__(self) -> int:
        return len(self.weights)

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

    def parameters(self) -> dict[str, str | int]:
        """What a job's parameters say of its words. `Scale.of` reads them."""
        decimals = {"decimals": self.scale.decimals} if self.scale.decimals else {}
        return {"words_sha256": self.digest(), **decimals}

    def kept(self, order: list[int]) -> NDArray[np.bool_]:
        """Which chains an order of codes keeps. Those with a letter that it lacks are lost."""
        place_of = bytearray([_NO_CODE] * 256)
        for place, code in enumerate(order):
            place_of[code] = place
        places = np.frombuffer(self.codes.tobytes().translate(place_of), np.uint8)
        faults = np.zeros(len(places), np.bool_)
        np.less(places[1:], places[:-1], out=faults[1:])
        faults[self.starts[:-1]] = False
        faults |= places == _NO_CODE
        return ~np.logical_or.reduceat(faults, self.starts[:-1])

    def pair_losses(self) -> NDArray[np.int64]:
        """The weight that is lost when the row's code stands before the column's."""
        losses = np.zeros((len(self.letters), len(self.letters)), np.int64)
        add_pair_losses(self.codes, self.starts, self.weights, losses)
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


def build_chains(words: Packed, show: Callable[[str], str]) -> tuple[Chains, NDArray[np.int64]]:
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
    chains = Chains(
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
