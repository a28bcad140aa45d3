"""The learner's collection: decks, cards and readings, on their way in and out."""
