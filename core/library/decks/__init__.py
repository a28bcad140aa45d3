"""`/decks`: what waits in each deck, and its name and options."""
