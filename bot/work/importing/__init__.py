"""Joins the file readers to the import store, inside a capped subprocess."""
