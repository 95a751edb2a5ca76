"""A *path* names an order by the gap that each item takes as it is inserted."""

from collections.abc import Sequence
from typing import TypeVar

Item = TypeVar("Item")


def order_at(path: bytes, inserted: Sequence[Item]) -> list[Item]:
    """The order that a path leads to, if the items are inserted in this sequence."""
    order: list[Item] = []
    for gap, item in zip(path, inserted, strict=True):
        order.insert(gap, item)
    return order


def path_to(order: Sequence[Item], inserted: Sequence[Item]) -> bytes:
    places = [order.index(item) for item in inserted]
    return bytes(sum(other < place for other in places[:k]) for k, place in enumerate(places))


def first_path(node: int, depth: int, size: int) -> bytearray:
    """The first path below a node. The nodes of one depth are numbered in order of their paths."""
    path = bytearray(size)
    for level in reversed(range(depth)):
        node, path[level] = divmod(node, level + 1)
    return path
