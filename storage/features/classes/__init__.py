"""The stores of classes."""
