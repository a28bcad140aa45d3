"""Bringing in decks and readings: what is new, what has changed, and the conversation."""
