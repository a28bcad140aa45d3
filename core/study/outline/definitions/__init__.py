"""Reads what a sentence says that a term means. `meanings.meaning_of` is the way in."""
