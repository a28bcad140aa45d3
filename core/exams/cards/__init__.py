"""Cards from a text, a topic or a missed question."""
