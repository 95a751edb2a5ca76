"""The same methods in plain Python: to read, to test against and to time against."""

from puzzlecore.reference import (
    annealing,
    boards,
    colours,
    counting,
    memetic,
    proof,
    solving,
    stars,
    teaching,
    words,
)

__all__ = [
    "annealing",
    "boards",
    "colours",
    "counting",
    "memetic",
    "proof",
    "solving",
    "stars",
    "teaching",
    "words",
]
