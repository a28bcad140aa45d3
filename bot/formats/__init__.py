"""Files become core values, and core values become files."""
