"""The races behind the command `bench`."""
