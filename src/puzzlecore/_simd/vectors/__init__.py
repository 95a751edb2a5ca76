"""Primitives on whole vectors, with a version of each for every instruction set."""
