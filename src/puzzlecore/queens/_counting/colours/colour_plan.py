"""What the colour split knows of a board before it counts: keys, bracelets and cells.

docs/colours.md defines these. Checkpoints rely on the keys, and on the order of the bracelets.
"""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import reduce
from itertools import accumulate
from operator import or_
from typing import NamedTuple

_EVEN_COLUMNS = 0x55555555


class SlidBoard(NamedTuple):
    """One board of a bracelet. Its columns count from its first inner column."""

    white: int  # The outer set of each colour.
    black: int
    shift: int  # How many inner columns lie between the bracelet's first board and this one.
    weight: int  # How many outer sets it stands for.


class Bracelet(NamedTuple):
    key: int
    cells_below: int  # How many of a table's cells have a lesser key.
    cells_counted: int  # And how many have no greater one.
    first_board: int
    boards: int


class ColourPlan:
    """Bracelets and cells lie in flat arrays, by the number of white columns that they have."""

    def __init__(self, allowed: list[int], symmetric: bool) -> None:
        n = len(allowed)
        self.n, self.symmetric, self.allowed = n, symmetric, allowed
        self.forced, self.free = forced_and_free_rows(allowed)
        # What a solution counts for, before ties between keys share it out.
        self.full_weight = 1 if not symmetric else 2 if n % 2 else 12

        outer_bits, inner_bits = (n + 1) // 2, n // 2
        keys = set_keys(outer_bits, n % 2 == 0) if symmetric else [0] * (1 << outer_bits)
        self.keys = array("H", keys)
        cell_keys = keys if symmetric and n % 2 == 0 else [-1] * (1 << inner_bits)
        cells = [sorted(sets, key=cell_keys.__getitem__) for sets in white_sets(allowed, 1)]
        self.cells = array("H", [cell for same_size in cells for cell in same_size])
        self.first_cell = array("i", accumulate(map(len, cells), initial=0))

        self.boards, self.bracelets, self.first_bracelet = array("i"), array("i"), array("i", [0])
        for size, outer_sets in enumerate(white_sets(allowed, 0)):
            own_keys = [cell_keys[cell] for cell in cells[size - n % 2]]
            for outer_set, boards in _bracelets(outer_sets, n, symmetric):
                key = keys[outer_set]
                below, counted = bisect_left(own_keys, key), bisect_right(own_keys, key)
                first_board = len(self.boards) // len(SlidBoard._fields)
                self.bracelets.extend(Bracelet(key, below, counted, first_board, len(boards)))
                for board in boards:
                    self.boards.extend(board)
            self.first_bracelet.append(len(self.bracelets) // len(Bracelet._fields))


def forced_and_free_rows(allowed: list[int]) -> tuple[int, int]:
    """The rows that can only have label 1, and those that can have either."""
    inner = sum(bool(mask & ~_EVEN_COLUMNS) << row for row, mask in enumerate(allowed))
    outer = sum(bool(mask & _EVEN_COLUMNS) << row for row, mask in enumerate(allowed))
    return inner & ~outer, inner & outer


def oriented(allowed: list[int]) -> list[int]:
    """The board, or its mirror image if that has more rows that must be outer: they cost less."""
    n = len(allowed)
    forced, free = forced_and_free_rows(allowed)
    if n % 2 or 2 * forced.bit_count() <= n - free.bit_count():
        return allowed
    return [reversed_set(mask, n) for mask in allowed]


def columns_by_colour(allowed: list[int], parity: int) -> tuple[int, int]:
    """The even or the odd columns that have an open white square, and those with a black one."""
    white, black = (reduce(or_, allowed[first::2], 0) for first in (parity, 1 - parity))
    return white & _EVEN_COLUMNS << parity, black & _EVEN_COLUMNS << parity


def white_sets(allowed: list[int], parity: int) -> list[list[int]]:
    """The sets of even or of odd columns that white can use, by size and in ascending order."""
    n, (white, black) = len(allowed), columns_by_colour(allowed, parity)
    sets = [0]
    for bit, column in enumerate(range(parity, n, 2)):
        with_it = [members | 1 << bit for members in sets] if white >> column & 1 else []
        sets = (sets if black >> column & 1 else []) + with_it
    by_size: list[list[int]] = [[] for _ in range((n + 1 - parity) // 2 + 1)]
    for members in sets:
        by_size[members.bit_count()].append(members)
    return by_size


def reversed_set(members: int, bits: int) -> int:
    return int(f"{members:0{bits}b}"[::-1], 2)


def _rotations(members: int, bits: int) -> list[int]:
    return [(members | members << bits) >> turn & (1 << bits) - 1 for turn in range(bits)]


def set_keys(bits: int, with_complement: bool) -> list[int]:
    """For each set, the least of its rotations, their reversals and perhaps their complements."""
    everything = (1 << bits) - 1
    keys = [-1] * (1 << bits)
    for least in range(1 << bits):
        if keys[least] < 0:
            for image in _rotations(least, bits) + _rotations(reversed_set(least, bits), bits):
                keys[image] = least
                if with_complement:
                    keys[everything ^ image] = least
    return keys


def _bracelets(
    outer_sets: list[int], n: int, symmetric: bool
) -> Iterator[tuple[int, list[SlidBoard]]]:
    """The bracelets, in ascending order of their least outer sets."""
    bits = (n + 1) // 2
    everything = (1 << bits) - 1
    seen: set[int] = set()
    for least in outer_sets:
        if not symmetric:
            yield least, [SlidBoard(least, everything ^ least, 0, 1)]
        elif least not in seen:
            rotations = _rotations(least, bits)
            seen.update(rotations, _rotations(reversed_set(least, bits), bits))
            yield least, (_odd_bracelet if n % 2 else _even_bracelet)(rotations, bits)


def _even_bracelet(rotations: list[int], bits: int) -> list[SlidBoard]:
    """Slide over the columns one by one. After an odd number, the board is a mirror image."""
    everything = (1 << bits) - 1
    slides = [(rotations[(slide + 1) // 2 % bits], slide % 2) for slide in range(2 * bits)]
    images = [reversed_set(white, bits) if odd else white for white, odd in slides]
    # A set that is its own mirror image comes round twice: take the boards between two axes.
    start = next((at for at in range(len(images)) if images[at] == images[at - 1]), 1)
    boards = []
    for slide in range(start, start + len(set(images))):
        white, odd = slides[slide % len(slides)]
        boards.append(
            SlidBoard(white << odd, (everything ^ white) << odd, slide // 2 - start // 2, 1)
        )
    return boards


def _odd_bracelet(rotations: list[int], bits: int) -> list[SlidBoard]:
    """Slide over the columns two by two. Each board also stands for its mirror image."""
    everything = (1 << bits) - 1
    images = [frozenset((white, reversed_set(white, bits))) for white in rotations]
    axes = (at for at in range(bits) if images[at] == images[at - 1] or len(images[at]) == 1)
    start = next(axes, 0)
    boards = []
    for shift in range(len(set(images))):
        at = (start + shift) % bits
        boards.append(SlidBoard(rotations[at], everything ^ rotations[at], shift, len(images[at])))
    return boards
