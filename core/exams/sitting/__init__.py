"""Sitting a paper: answering, marking and results."""
