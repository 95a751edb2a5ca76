"""Annealing on a matrix: a population of orders, bred with sweeps of reinsertion."""
