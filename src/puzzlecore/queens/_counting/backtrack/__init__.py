"""Backtracking: over all solutions, or over those that a turn leaves unchanged."""
