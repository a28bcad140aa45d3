"""A round: everybody answers every question, and each answer becomes a review."""
