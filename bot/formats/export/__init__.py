"""The files that `/export` writes, and the restoring of our own JSON."""
