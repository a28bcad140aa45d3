"""Learners and study groups."""
