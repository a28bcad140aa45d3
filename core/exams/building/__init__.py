"""Choosing what a paper covers, and waiting while it is set."""
