"""Goals: studying towards a date."""
