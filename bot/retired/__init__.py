"""Released names that have been replaced. `core.moved` serves them, and nothing imports them."""
