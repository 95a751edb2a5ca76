"""Simulate estimates, by drawing from the real tallies of a finished board's pieces."""

import random

from puzzlecore.queens._counting.choice import plan_count
from puzzlecore.queens._counting.estimating import FEWEST_PIECES, error_of_total
from puzzlecore.queens._counting.question import Question


def tallies(puzzle, method, most=50_000):
    """Of all its pieces or, if it has more, of so many drawn at random."""
    (units,) = plan_count(Question.checked(**puzzle), method).units()
    pieces = random.Random(0).sample(range(units.pieces), min(most, units.pieces))
    return [units.sample(piece, bytearray(1))[0] for piece in pieces]


def miss_rate(pieces, size, runs):
    """How many runs give a figure, and the share of those that are over three errors out."""
    rng, total, figures, misses = random.Random(size), sum(pieces), 0, 0
    for _ in range(runs):
        sample = rng.sample(pieces, size)
        if sum(map(bool, sample)) >= FEWEST_PIECES:
            off = abs(sum(sample) * len(pieces) / size - total)
            figures, misses = figures + 1, misses + (off > 3 * error_of_total(sample, len(pieces)))
    return figures, misses / max(1, figures)
