"""`/stats`: a learner beside their own past."""
