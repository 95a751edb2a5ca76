"""Breed a population of locally best orders."""
