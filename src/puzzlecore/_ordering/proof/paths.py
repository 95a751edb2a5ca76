"""A *path* names an order by the gap that each letter takes as it is inserted."""


def order_at(path: bytes, letters: str) -> str:
    """The order that a path leads to. The letters are in the order of their insertion."""
    order: list[str] = []
    for gap, letter in zip(path, letters, strict=True):
        order.insert(gap, letter)
    return "".join(order)


def path_to(order: str, letters: str) -> bytes:
    places = [order.index(letter) for letter in letters]
    return bytes(sum(other < place for other in places[:k]) for k, place in enumerate(places))


def first_path(node: int, depth: int, size: int) -> bytearray:
    """The first path below a node. The nodes of one depth are numbered in order of their paths."""
    path = bytearray(size)
    for level in reversed(range(depth)):
        node, path[level] = divmod(node, level + 1)
    return path
