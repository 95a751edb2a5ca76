"""Exact searches, which prove that no order is better."""
