"""Readings and their chapters, and the store that holds them."""
