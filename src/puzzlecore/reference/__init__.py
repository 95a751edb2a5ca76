"""The same methods in plain Python: to read, to test against and to time against."""
