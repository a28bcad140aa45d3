"""The gradebook: how each member of a class is doing, and what the class does not know."""
