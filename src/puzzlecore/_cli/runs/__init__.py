"""The commands that read checkpoints."""
