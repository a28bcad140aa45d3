"""Learners, rounds, exams and reminders against a `lorebound serve` that keeps being killed."""
