"""The annealers, and the job that runs them."""
