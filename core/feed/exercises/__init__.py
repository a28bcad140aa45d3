"""Hands-on exercises: how they are built, played, marked and rated."""
