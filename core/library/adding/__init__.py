"""`/add`: cards that are typed in."""
