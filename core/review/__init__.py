"""Reviews and battles."""
