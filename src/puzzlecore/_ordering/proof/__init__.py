"""The exact search, and the job that runs it. docs/proof.md explains it."""
