"""The stores of administration."""
