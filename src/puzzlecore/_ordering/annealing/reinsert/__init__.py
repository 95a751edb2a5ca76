"""Anneal by lifting one item out, and scoring every place for it at once."""
