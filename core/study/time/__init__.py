"""Study days, times of day and time zones."""
