"""The kernel that walks the tree of insertions, and the plan that it reads."""
