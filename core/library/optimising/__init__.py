"""Fitting FSRS to a learner's own reviews."""
