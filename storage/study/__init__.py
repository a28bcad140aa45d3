"""The stores of `core.study`, which every feature shares."""
