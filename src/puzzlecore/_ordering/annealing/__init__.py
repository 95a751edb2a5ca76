"""Annealing as a long job, with a folder for each method. docs/annealing.md explains them."""
