"""From a chapter or a deck to its concepts."""
