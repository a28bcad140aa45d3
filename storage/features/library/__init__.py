"""The stores that look after decks, cards and readings."""
