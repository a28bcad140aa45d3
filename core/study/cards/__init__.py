"""Decks and cards: their content, how they are typed in, chosen and stored."""
