"""The proof for a matrix: cutting planes and branching, with every bound checked exactly."""
