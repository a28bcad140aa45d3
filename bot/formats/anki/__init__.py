"""Anki packages: `reader` opens `.apkg` and `.colpkg` files, and `writer` makes them."""
