"""A word list as the kernels see it: distinct chains of small integers, with weights."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Chains:
    """Equal word lists give equal chains, in whatever order their words came."""

    letters: str  # As orders show them, the commonest first. A letter's code is its index.
    codes: NDArray[np.uint8]  # Chain i is codes[starts[i]:starts[i + 1]], and repeats no letter.
    starts: NDArray[np.int64]
    weights: NDArray[np.int64]  # The total weight of the words that have each chain; may be 0.

    def __len__(self) -> int:
        return len(self.weights)

    def spell(self, codes: Iterable[int]) -> str:
        return "".join([self.letters[code] for code in codes])

    def digest(self) -> str:
        """A hash that ties a checkpoint to its word list."""
        digest = hashlib.sha256(self.letters.encode() + b"\n")
        for part in (self.starts.astype("<i8"), self.weights.astype("<i8"), self.codes):
            digest.update(part.tobytes())
        return digest.hexdigest()
