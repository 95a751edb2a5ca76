"""The alphabet puzzle: find the order of the letters that keeps the most words."""
