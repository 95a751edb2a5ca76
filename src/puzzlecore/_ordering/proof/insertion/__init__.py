"""The exact search for chains, as a long job. docs/proof.md explains it."""
