"""Two-way sync with Anki: the mirror of a learner's collection, logins, and `/sync`."""
