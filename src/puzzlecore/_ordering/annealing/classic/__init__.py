"""Anneal by one long cooling, with four kinds of move."""
