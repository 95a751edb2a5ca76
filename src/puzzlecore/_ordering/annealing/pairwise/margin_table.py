"""A matrix as the sweeps read it. The margin of a over b is cells[a, b] - cells[b, a]."""

import hashlib
import math
import threading
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzlecore._ordering.components import bitsets, strong_components

BLOCK = 32  # These two are as in sweeps.pxd.
NOISES = 4096
CACHE_LINE = 64

_building = threading.Lock()


class MarginTable:
    """The cells have zeros on the diagonal, and their sizes add up to 2**60 at most."""

    def __init__(self, cells: NDArray[np.int64]) -> None:
        self.cells, self.size, self.total = cells, len(cells), int(cells.sum())
        self._blocks: NDArray[Any] | None = None
        padded = -(-self.size // BLOCK) * BLOCK
        stakes, leads, rivals = np.zeros((3, padded), np.int64)
        after: list[int] = []
        before: list[int] = []
        for first in range(0, self.size, BLOCK):
            margins = self._margins(first)
            items = slice(first, first + len(margins))
            stakes[items], leads[items] = np.abs(margins).sum(axis=1), margins.sum(axis=1)
            rivals[items] = (margins != 0).sum(axis=1)
            after += bitsets(margins > 0)
            before += bitsets(margins < 0)
        self.top = (self.total + int(stakes.sum()) // 2) // 2  # The score if no pair were lost.
        self._longest_sum = int((stakes + np.abs(leads)).max(initial=0)) // 2
        # The sum of an item's margins wanders by about this much along a random order.
        self.scales = (stakes / np.sqrt(np.maximum(rivals, 1))).astype(np.float32)
        self.noises, self._leads = _noises(), leads

        self.components = strong_components(after, before)
        sizes = [len(component) for component in self.components]
        self.component_starts = np.cumsum([0, *sizes[:-1]]).astype(np.uint16)
        self.component_of = np.zeros(self.size, np.uint16)
        members = [item for component in self.components for item in component]
        self.component_of[members] = np.repeat(np.arange(len(sizes)), sizes)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_blocks": None}

    def _margins(self, first: int) -> NDArray[np.int64]:
        """Those of a block of items, over all items."""
        items = slice(first, first + BLOCK)
        return self.cells[items] - np.ascontiguousarray(self.cells[:, items]).T

    def score(self, order: Sequence[int]) -> int:
        places = np.argsort(order).astype(np.uint16)
        bands = (slice(first, first + 8 * BLOCK) for first in range(0, self.size, 8 * BLOCK))
        return sum(int((self.cells[band] * (places[band, None] < places)).sum()) for band in bands)

    def sorted_by_lead(self, order: Sequence[int]) -> list[int]:
        """By the sum of each item's margins: a fair order, for next to no work."""
        return sorted(order, key=(-self._leads).tolist().__getitem__)

    def sorted_by_component(self, order: Sequence[int]) -> list[int]:
        """It keeps every pair between two components, and so scores no less."""
        return sorted(order, key=self.component_of.tolist().__getitem__)

    def blocks(self) -> NDArray[Any]:
        """At [block, a, lane], the margin of a over that item. A row of zeros ends each block."""
        with _building:
            if self._blocks is None:
                self._blocks = self._laid_out()
            return self._blocks

    def _laid_out(self) -> NDArray[Any]:
        width = next(width for width in (2, 4, 8) if self._longest_sum < 1 << 8 * width - 1)
        length = len(self.scales) * (self.size + 1) * width
        memory = np.zeros(length + CACHE_LINE, np.uint8)
        aligned = memory[-memory.ctypes.data % CACHE_LINE :][:length]
        blocks = aligned.view(f"i{width}").reshape(-1, self.size + 1, BLOCK)
        for first in range(0, self.size, BLOCK):
            items = slice(first, first + BLOCK)
            margins = self.cells[:, items] - self.cells[items].T
            blocks[first // BLOCK, :-1, : margins.shape[1]] = margins
        return blocks


@cache
def _noises() -> NDArray[np.float32]:
    """The Gumbel distribution's quantiles, shuffled. Rounding hides how machines' logs differ."""
    ranks = np.frombuffer(hashlib.shake_128(b"noises").digest(8 * NOISES), "<u8")
    quantiles = [-math.log(-math.log((nth + 0.5) / NOISES)) for nth in range(NOISES)]
    return (np.rint(np.multiply(quantiles, 256)) / 256).astype(np.float32)[ranks.argsort()]
