"""Decks in text files, spreadsheets and Markdown."""
