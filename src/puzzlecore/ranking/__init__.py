"""Rank anything: find the order of a matrix's rows that has the most above the diagonal."""

from puzzlecore.ranking._matrix import Matrix

__all__ = ["Matrix"]
