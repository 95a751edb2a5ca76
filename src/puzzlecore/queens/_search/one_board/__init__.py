"""`solve`: find any one solution."""
