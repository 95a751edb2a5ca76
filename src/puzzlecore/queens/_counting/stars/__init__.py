"""The colour split by stars: count the last two rows of 16 tables at once, with popcounts."""
