"""Cards that are spoken, and answers that are."""
