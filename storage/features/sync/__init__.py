"""The stores of sync with Anki."""
