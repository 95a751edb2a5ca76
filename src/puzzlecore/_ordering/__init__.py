"""Searches for the best order of some items, which are numbered from 0."""
