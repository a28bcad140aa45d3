"""Study groups: shared decks, rounds in a channel, and what happens between rounds."""
