"""Quick checks, exams and drafted cards, from what the learner has read."""
