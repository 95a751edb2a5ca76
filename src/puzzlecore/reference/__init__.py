"""The same methods in plain Python: to read, to test against and to time against."""

from puzzlecore.reference import (
    annealing,
    boards,
    certificates,
    colours,
    counting,
    cuts,
    memetic,
    pairwise,
    proof,
    solving,
    stars,
    teaching,
    words,
)

__all__ = [
    "annealing",
    "boards",
    "certificates",
    "colours",
    "counting",
    "cuts",
    "memetic",
    "pairwise",
    "proof",
    "solving",
    "stars",
    "teaching",
    "words",
]
