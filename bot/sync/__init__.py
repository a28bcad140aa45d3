"""The server that Anki's apps sync with."""
