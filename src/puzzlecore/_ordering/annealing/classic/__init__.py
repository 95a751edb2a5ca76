"""The method that was published with the alphabet puzzle."""
