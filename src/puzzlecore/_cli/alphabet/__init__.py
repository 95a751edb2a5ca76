"""The commands of `puzzlecore alphabet`."""
