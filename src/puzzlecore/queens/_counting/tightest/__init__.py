"""Count by always filling the row or the column that has the fewest open squares."""
