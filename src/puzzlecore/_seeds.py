"""From `rng` to one integer seed. All that a call draws follows from that integer alone.

No draw may go through a NumPy `Generator`, whose streams can change between versions.
"""

from typing import TYPE_CHECKING, Any, TypeAlias

from puzzlecore._arguments import quoted, whole_number

if TYPE_CHECKING:
    from collections.abc import Sequence

    import numpy as np

Rng: TypeAlias = (
    "int | np.integer[Any] | Sequence[int] | np.random.SeedSequence"
    " | np.random.BitGenerator | np.random.Generator | None"
)

_DRAWN_SEED_BITS = 53  # The most that every JSON reader keeps exact.


def check_shard_has_seed(shard: object, rng: Rng) -> None:
    if shard is not None and rng is None:
        raise ValueError("shard needs rng, so that all shards belong to one run")


def seed_of(rng: Rng, stored: object = None) -> int:
    """One integer that stands for `rng`: given back as `rng`, it repeats the run.

    Without `rng`, it is a checkpoint's `stored` seed. A senseless one is refused on resuming.
    """
    if rng is None and type(stored) is int and stored >= 0:
        return stored
    if rng is None:
        import random

        return random.SystemRandom().getrandbits(_DRAWN_SEED_BITS)
    if hasattr(type(rng), "__index__") and not hasattr(rng, "__len__"):
        return whole_number("the seed", rng)
    import numpy as np

    try:
        generator = np.random.default_rng(rng)
    except (TypeError, ValueError) as error:
        raise type(error)(f"rng must be a seed or a NumPy generator, not {quoted(rng)}") from None
    return int(generator.integers(1 << _DRAWN_SEED_BITS))
