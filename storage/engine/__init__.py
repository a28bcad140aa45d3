"""The stores of `core.engine`: conversations, work and media."""
