"""What the methods for chains share: a walk from order to order, its state and its tables."""
