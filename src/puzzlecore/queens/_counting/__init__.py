"""Counting: the methods, their units, and the jobs that run them."""
