"""`/library` and `/read`."""
