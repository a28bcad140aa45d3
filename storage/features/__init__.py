"""A store for each feature of `core`, under the same name."""
