"""XP, levels and the streak."""
