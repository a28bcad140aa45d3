"""`/stats`: a learner's progress, compared with their own past."""
