"""Bytes to text to rows, for every reader. What the rows mean is up to each puzzle."""
