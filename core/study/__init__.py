"""What the features share: learners, cards, study days, scheduling and grading."""
