"""The N-queens puzzle: count, list and solve."""
