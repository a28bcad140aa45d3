"""Reminders, the time zone, holidays, and the plan for coming back to a backlog."""
