"""Finding boards: the stream, its batches, and `solve`."""
