"""The half-board join. docs/join.md explains it."""
