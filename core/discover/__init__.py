"""Decks that a learner does not have to make: ready ones, the operator's, and a friend's."""
