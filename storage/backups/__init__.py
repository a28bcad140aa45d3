"""Whole copies of the database, each one SQLite file."""
