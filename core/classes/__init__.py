"""Classes: work with deadlines, reminders for those who are behind, and the gradebook."""
