"""Joins a learner's mirror to their decks, cards, memory and reviews, in both directions."""
