"""Rank anything: find the order of a matrix's rows that has the most above the diagonal."""

from puzzlecore.ranking._certificate import Certificate
from puzzlecore.ranking._matrix import Matrix
from puzzlecore.ranking._proved import ProvedRanking, prove
from puzzlecore.ranking._ranked import Ranked, anneal

__all__ = ["Certificate", "Matrix", "ProvedRanking", "Ranked", "anneal", "prove"]
