"""The commands of `puzzlecore queens`."""
