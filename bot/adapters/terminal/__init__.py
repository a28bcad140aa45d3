"""The conversation in a terminal, by keys or through a pipe."""
