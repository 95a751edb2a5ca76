"""A word list as the kernels see it: distinct chains of small integers, with weights."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from puzzlecore.alphabet import _losses
from puzzlecore.alphabet._scale import WHOLE, Scale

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
        _losses.add_pair_losses(self.codes, self.starts, self.weights, losses)
        return losses

    def place_losses(self, places: NDArray[np.uint8]) -> NDArray[np.int64]:
        """The weight that each order loses at each place. Order i has code c at places[i, c]."""
        orders, size = places.shape
        abreast = np.zeros((size, _losses.ORDERS_ABREAST), np.uint8)
        abreast[:, :orders] = places.T
        losses = np.zeros((_losses.ORDERS_ABREAST, size + 1), np.int64)
        _losses.add_place_losses(self.codes, self.starts, self.weights, abreast, losses)
        return losses[:orders, :size]

    def having(self, codes: list[int]) -> NDArray[np.bool_]:
        """Which chains have one of these letters."""
        return np.logical_or.reduceat(np.isin(self.codes, codes), self.starts[:-1])


def build_chains(
    words: Mapping[str, int], letters: str, show: Callable[[str], str]
) -> tuple[Chains, NDArray[np.intp]]:
    """The chains of words that some order keeps, and the index of each word's chain.

    `letters` has the words' letters in code-point order.
    """
    spelled = _collapsed(words, letters)
    counts = np.bincount(np.frombuffer(b"".join(set(spelled)), np.uint8))
    commonest = np.argsort(-counts, kind="stable")
    recode = bytes.maketrans(bytes(commonest.tolist()), bytes(range(len(letters))))
    spelled = [chain.translate(recode) for chain in spelled]

    by_chain = sorted(range(len(spelled)), key=spelled.__getitem__)
    ranked = np.array(spelled, dtype=object)[by_chain]
    is_first = np.append(True, ranked[1:] != ranked[:-1])
    chain_of_word = np.empty(len(spelled), np.intp)
    chain_of_word[by_chain] = np.cumsum(is_first) - 1

    distinct = ranked[is_first].tolist()
    weights = np.fromiter(words.values(), np.int64, len(words))[by_chain]
    chains = Chains(
        letters="".join(show(letters[index]) for index in commonest),
        codes=np.frombuffer(b"".join(distinct), np.uint8).copy(),
        starts=np.cumsum([0, *map(len, distinct)], dtype=np.int64),
        weights=np.add.reduceat(weights, np.flatnonzero(is_first)),
    )
    return chains, chain_of_word


def _collapsed(words: Iterable[str], letters: str) -> list[bytes]:
    """Each word's chain, as indexes into `letters`."""
    index_of = np.full(ord(letters[-1]) + 1, _NO_CODE, np.uint8)
    index_of[list(map(ord, letters))] = range(len(letters))
    indexes = index_of[np.frombuffer("\n".join(words).encode("utf-32-le"), "<u4")]
    single: NDArray[np.uint8] = indexes[np.append(True, indexes[1:] != indexes[:-1])]
    return single.tobytes().split(bytes([_NO_CODE]))
