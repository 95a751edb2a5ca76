"""The colour split: count the white and the black squares apart, and multiply."""
